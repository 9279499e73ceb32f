"""The names that people give to the columns of a pair table.

Unless a comment says otherwise, the names and patterns here are compared with a `plain_name`.
"""

import re

# These often name the label, but may also name something else, such as a part of speech.
LOOSE_LABEL_NAMES = ("class", "type", "category")
_SURE_LABEL_NAMES = "label labels gold goldlabel relation relationtype relationship rel"
# Earlier names win, because a file may hold both the true label and a model's answer.
LABEL_NAMES = (*_SURE_LABEL_NAMES.split(), "prediction", "predicted", *LOOSE_LABEL_NAMES)
PREDICTION = re.compile(r"(?!input|.*(?:prob|score|conf|logit|predicate)).*(?:pred|guess|yhat).*")
# What `lexrel predict` prints for a model that was trained on ratings.
SCORE_COLUMNS = ["left", "right", "score"]

# Names for the two terms' columns. The loose ones have other meanings too.
_LOOSE_SIDES = "source/target query/candidate first/second head/tail x/y a/b"
LOOSE_SIDES = [tuple(names.split("/")) for names in _LOOSE_SIDES.split()]
_SIDES = [("left", "right"), ("lhs", "rhs"), *LOOSE_SIDES]
_TERM_NAME = re.compile("word|term|text|lemma|token|phrase|concept|entity|item")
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


def plain_name(name: str) -> str:
    """Drop a name's case and punctuation, so that `Word 1`, `word_1` and `WORD1` are equal."""
    return (name if name.isalnum() else _PUNCTUATION.sub("", name)).casefold()


def find_label(cells: list[str], predictions: bool = False) -> list[int]:
    """Return the indices of the header's best name for the label. A name may occur twice.

    With `predictions`, the label that is wanted is a system's answer, and not the true one.
    """
    names, known = [plain_name(cell) for cell in cells], list(LABEL_NAMES)
    if predictions:
        if found := [n for n, name in enumerate(names) if PREDICTION.fullmatch(name)]:
            # In lexrel's own output the answer is in the third column, and a later column of
            # predictions was copied from the input.
            own_output = names[2:4] == ["relation", "probability"] and found[0] > 4
            return [2, *found] if own_output else found
        known = ["relation", *known, *(["score"] if names[:3] == SCORE_COLUMNS else [])]
    best = next((name for name in known if name in names), None)
    return [place for place, name in enumerate(names) if name == best]


def find_sides(cells: list[str]) -> tuple[int, int] | None:
    """Return the indices of two names for a pair's terms, such as word1 and word2, or None."""
    names = [plain_name(cell) for cell in cells]
    numbered = [name[:-1] for name in names if re.fullmatch(r"\D+1", name)]
    # Any stem will do if it is numbered just 1 and 2. Polars' column_0, column_1, ... are not.
    stems = [s for s in numbered if s + "2" in names and {s + "0", s + "3"}.isdisjoint(names)]
    known = [match[0] for name in names for match in _TERM_NAME.finditer(name)]
    # The surest names come first: left, then word1 or word_left, then left_word, then lhs or x.
    candidates = [
        _SIDES[0],
        *((stem + one, stem + two) for stem in known for one, two in [("1", "2"), *_SIDES]),
        *((one + stem, two + stem) for stem in known for one, two in _SIDES),
        *_SIDES,
        *((stem + "1", stem + "2") for stem in stems if len(stems) == 1),
    ]
    for left, right in candidates:
        if names.count(left) == names.count(right) == 1:
            return names.index(left), names.index(right)
    return None
