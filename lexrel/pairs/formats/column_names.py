"""The names that people give to the columns of a pair table."""

import re

# Earlier names win: a file may hold both the true label and a model's answer.
_SURE_LABELS = "label labels gold goldlabel relation relationtype relationship rel"
LOOSE_LABEL_NAMES = ("class", "type", "category")
LABEL_NAMES = (*_SURE_LABELS.split(), "prediction", "predicted", *LOOSE_LABEL_NAMES)
PREDICTION = re.compile(r"(?!input|.*(?:prob|score|conf|logit|predicate)).*(?:pred|guess|yhat).*")
# What `lexrel predict` prints for a model that was trained on ratings.
SCORE_COLUMNS = ["left", "right", "score"]

_LOOSE_SIDES = "source/target query/candidate first/second head/tail x/y a/b"
LOOSE_SIDES = [tuple(names.split("/")) for names in _LOOSE_SIDES.split()]
SIDE_NAMES = [("left", "right"), ("lhs", "rhs"), *LOOSE_SIDES]
TERM_NAME = re.compile("word|term|text|lemma|token|phrase|concept|entity|item")
# Columns that say something about a pair, and are no part of it.
REMARK = re.compile(
    r"\w*pos\d?|wordclass|partofspeech|(?:note|comment|remark|example)s?|gloss|definition"
    "|description|dataset|fold|split|checked|reviewed|verified|done|date|author|annotator"
)
# Unlike the other patterns, this is for a name as it is written, since "acid" ends in "id" too.
ID_NAME = re.compile(
    r"(?:.*[ _/.-])?(?i:u?uid|guid|id|index|sku|url|uri|slug|code|key)|.*[a-z]I[dD]"
)
# The name of a yes-or-no column that says whether a relation holds, such as `is_synonym`.
RELATION_FLAG = re.compile(
    "(?:is|are)?(?:(?:ant|syn|hyper|hyp|cohyp|mer|hol)o?nym(?:s|y|ous)?|entail(?:s|ed|ment)?)"
)
RATING = re.compile(r"score|rating|sim(?!p)|relatedness|mean(?!ing)|avg|average|grade")
_PUNCTUATION = re.compile(r"[\W_]+")


def plain(name: str) -> str:
    """The name without case or punctuation, so that `Word 1`, `word_1` and `WORD1` are equal."""
    return (name if name.isalnum() else _PUNCTUATION.sub("", name)).casefold()


def find_label(cells: list[str], predictions: bool = False) -> list[int]:
    """The positions of the header's best name for a label. There are several if it repeats."""
    names = [plain(cell) for cell in cells]
    if predictions and (said := [n for n, name in enumerate(names) if PREDICTION.fullmatch(name)]):
        # In lexrel's own output, a later column of predictions was copied from the input.
        return [2, *said] if names[2:4] == ["relation", "probability"] and said[0] > 4 else said
    own_score = ["score"] * (names[:3] == SCORE_COLUMNS)
    known = ("relation", *LABEL_NAMES, *own_score) if predictions else LABEL_NAMES
    best = next((name for name in known if name in names), None)
    return [position for position, name in enumerate(names) if name == best]


def find_sides(cells: list[str]) -> tuple[int, int] | None:
    """The positions of two names that go together, such as word1 and word2."""
    names = [plain(cell) for cell in cells]
    numbered = [name[:-1] for name in names if re.fullmatch(r"\D+1", name)]
    stems = [stem for stem in numbered if stem + "2" in names and stem + "3" not in names]
    # Polars numbers unnamed columns from column_0.
    stems = [stem for stem in stems if stem + "0" not in names]
    known = [match[0] for name in names for match in TERM_NAME.finditer(name)]
    candidates = [
        SIDE_NAMES[0],
        *((stem + one, stem + two) for stem in known for one, two in [("1", "2"), *SIDE_NAMES]),
        *((one + stem, two + stem) for stem in known for one, two in SIDE_NAMES),
        *SIDE_NAMES,
        *((stem + "1", stem + "2") for stem in stems if len(stems) == 1),
    ]
    for left, right in candidates:
        if names.count(left) == names.count(right) == 1:
            return names.index(left), names.index(right)
    return None
