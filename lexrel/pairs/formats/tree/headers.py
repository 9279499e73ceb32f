"""The names that people give to the columns of a tree. The patterns are for plain names."""

import re

from lexrel.pairs.formats.column_names import ID_NAME, REMARK, plain
from lexrel.pairs.formats.contents import Column
from lexrel.pairs.formats.rows import Row

_THING = "(?:(?:product)?cat(?:egory)?|term|concept|node|taxon|class|topic|item)"
_FIELD = "(?:name|label|title|text|ids?|code|slug|key|uri|guid|uuid)"
PARENT = re.compile(rf"(?:{_THING}|id)?(?:parents?|broader|hypernym){_THING}?{_FIELD}*\d?")
PATH = re.compile(f"(?:full|product|{_THING})*(?:paths?|breadcrumbs?|categor(?:y|ies)|type)")
# The headers for a term's own name. Of several in one row, the earliest here counts.
NAMES = [
    re.compile(f"(?:term|child|narrower|hyponym){_THING}?(?:name|label|title)?"),
    re.compile(rf"(?:{_THING}|display|pref|preferred)?(?:name|label|title)(?:[a-z]{{2}}){{0,2}}"),
    re.compile(f"sub{_THING}(?:name|label|title)?"),
    re.compile(_THING),
]
_RANKS = (
    "cat|category|department|section|division|group|segment|sector|industry|industrygroup|family"
    "|class|commodity|type|topic|theme|domain|kingdom|phylum|order|genus|species"
)
_RANKED = re.compile(f"(main|top|root|super|parent)?((?:sub|child)*)(?:product)?({_RANKS})")
_SUB = _RANKED.pattern
_NUMBERED = re.compile(rf"(?:(?:{_SUB})?(?:level|lvl|tier|l)|{_SUB})(?P<number>\d\d?)(?:{_RANKS})?")
_LEAF = re.compile("name|term|item|product|scientific")
_FIELD_OF_LEVEL = re.compile("(?<=.)(?:name|title|label|description)$")


def levels(columns: list[Column]) -> tuple[list[Column], bool]:
    """The columns that are named as levels, from the top down, and whether they are numbered."""
    named = {_FIELD_OF_LEVEL.sub("", c.name): c for c in sorted(columns, key=_as_names)}
    numbered = [(int(m["number"]), c) for n, c in named.items() if (m := _NUMBERED.fullmatch(n))]
    # Figures under `Order` or `Item` are no names.
    words = [(name, c) for name, c in named.items() if "categ" in name or not c.figures]
    ranked = [(m, c) for name, c in words if (m := _RANKED.fullmatch(name))]
    if numbered:
        # `Category` stands above `Subcategory 1` and `Category 2`, where it stands before them.
        start = min(c.place for _, c in numbered)
        shop = [c for m, c in ranked if m[3] in ("department", "category") and c.place < start]
        above = [c for c in shop if "categ" in numbered[0][1].name]
        if len(above) + len(numbered) > 1:
            below = sorted(numbered, key=lambda one: (one[1].name.count("sub"), one[0]))
            return sorted(above) + [c for _, c in below], True
    # Ranks keep the file's order, but `Subcategory` is below `Category` wherever it stands.
    first = {m[3]: min(c.place for other, c in ranked if other[3] == m[3]) for m, _ in ranked}
    if first.keys() == {"department", "category"}:
        first = {"department": 0, "category": 1}
    ranked.sort(key=lambda one: (first[one[0][3]], len(one[0][2]) - bool(one[0][1])))
    return [c for _, c in ranked] + [c for name, c in words if _LEAF.fullmatch(name)][:1], False


def _as_names(column: Column) -> int:
    """How likely a column has its level's names: `Class` has codes beside `Class Title`."""
    if field := _FIELD_OF_LEVEL.search(column.name):
        return 1 if field[0] == "description" else 3
    return 0 if holds_codes(column) else 2


def holds_codes(column: Column) -> bool:
    return all(re.search(r"\d|^.$", value) for value in column.values)


def is_beside(name: str) -> bool:
    """Whether a header, as it is written, is that of an id, a remark or our probabilities."""
    return bool(ID_NAME.fullmatch(name) or REMARK.fullmatch(plain(name)) or name == "probability")


def is_known(name: str) -> bool:
    bare = _FIELD_OF_LEVEL.sub("", plain(name))
    whole = any(pattern.fullmatch(plain(name)) for pattern in (PARENT, PATH, *NAMES))
    return (
        whole
        or is_beside(name.strip())
        or any(p.fullmatch(bare) for p in (_NUMBERED, _RANKED, _LEAF))
    )


def names_columns(row: Row) -> bool:
    """Whether the row is a header: it names a parent or a path, or has two other known names."""
    names = [plain(cell) for cell in row.cells if cell.strip()]
    named = any(PATH.fullmatch(n) or (len(names) > 1 and PARENT.fullmatch(n)) for n in names)
    return (named or sum(map(is_known, row.cells)) > 1) and ">" not in "".join(row.cells)
