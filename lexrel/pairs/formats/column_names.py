"""The names that people give to the columns of a pair table, and to its labels."""

import re

# Earlier names win: a file may hold both the true label and a model's answer.
LABEL_NAMES = (
    "label",
    "labels",
    "gold",
    "goldlabel",
    "relation",
    "relationtype",
    "relationship",
    "rel",
    "prediction",
    "predicted",
    "class",
    "type",
    "category",
)
PREDICTION_NAMES = ("prediction", "predicted", "pred", "relation", *LABEL_NAMES)

SIDE_NAMES = [
    ("left", "right"),
    ("lhs", "rhs"),
    ("source", "target"),
    ("query", "candidate"),
    ("first", "second"),
    ("head", "tail"),
    ("x", "y"),
    ("a", "b"),
]
TERM_NAME = re.compile("word|term|text|lemma|token|phrase|concept|entity|item")
# Names of a column that are not enough to tell which side it is.
VAGUE_NAME = re.compile(r"(?:word|term|query|candidate|keyword|headword|phrase|id|index)s?|\w+\d")
RELATION_LABEL = re.compile(
    "(?:ant|syn|hyper|hypo|co-?hypo|mero|holo)(?:o?nym[sy]?)?|other|random|unrelated"
)
BINARY_LABEL = re.compile(r"true|false|yes|no|(?:-1|0|1)(?:\.0+)?")


def plain(name: str) -> str:
    """The same for `Word 1`, `word_1` and `WORD1`."""
    return re.sub(r"[\W_]+", "", name).casefold()


def find_label(cells: list[str], label_names: tuple[str, ...]) -> list[int]:
    """The positions of the best name present: several if it is repeated."""
    names = [plain(cell) for cell in cells]
    best = next((name for name in label_names if name in names), None)
    return [position for position, name in enumerate(names) if name == best]


def find_sides(cells: list[str]) -> tuple[int, int] | None:
    """The positions of two names that go together, such as word1 and word2."""
    names = [plain(cell) for cell in cells]
    numbered = [name[:-1] for name in names if re.fullmatch(r"\D+1", name)]
    stems = [stem for stem in numbered if stem + "2" in names and stem + "3" not in names]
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
