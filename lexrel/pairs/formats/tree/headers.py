"""The names that people give to the columns of a tree. The patterns are for a `plain_name`."""

import re

from lexrel.pairs.formats.column_names import ID_NAME, REMARK, plain_name
from lexrel.pairs.formats.contents import FIGURE, Column
from lexrel.pairs.formats.rows import Row

_THING = "(?:(?:product)?cat(?:egory)?|term|concept|node|taxon|class|topic|item)"
_FIELD = "(?:name|label|title|text|ids?|code|slug|key|uri|guid|uuid)"
PARENT = re.compile(rf"(?:{_THING}|id)?(?:parents?|broader|hypernym){_THING}?{_FIELD}*\d?")
PATH = re.compile(f"(?:full|product|{_THING})*(?:paths?|breadcrumbs?|categor(?:y|ies)|type)")
# The headers for a term's own name. If a table has several, the earliest pattern wins.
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
# A level that is named by its rank, such as `Family`, `Main category` or `Sub-subcategory`. The
# groups are a prefix that raises it, the prefixes that lower it, and the rank.
_RANKED = re.compile(f"(main|top|root|super|parent)?((?:sub|child)*)(?:product)?({_RANKS})")
_RANK = _RANKED.pattern
# A level that has a number, such as `Level 2`, `L3` or `Category 1`.
_NUMBERED = re.compile(rf"(?:(?:{_RANK})?(?:level|lvl|tier|l)|{_RANK})(?P<n>\d\d?)(?:{_RANKS})?")
# The lowest level, below all the ranks.
_LEAF = re.compile("name|term|item|product|scientific")
# A level may have several columns, which differ in this ending: `Class` and `Class Title`.
_LEVEL_SUFFIX = re.compile("(?<=.)(?:name|title|label|description)$")


def find_levels(columns: list[Column]) -> tuple[list[Column], bool]:
    """Return the columns that are named as levels, from the top down, and if they are numbered."""
    # Of a level's several columns, the one that most likely holds its names comes last and stays.
    named = {_LEVEL_SUFFIX.sub("", c.name): c for c in sorted(columns, key=_name_priority)}
    numbered = [(int(m["n"]), c) for name, c in named.items() if (m := _NUMBERED.fullmatch(name))]
    # A column of figures under `Order` or `Item` is no level.
    words = [(name, c) for name, c in named.items() if "categ" in name or not c.mostly(FIGURE)]
    ranked = [(m, c) for name, c in words if (m := _RANKED.fullmatch(name))]
    if numbered:
        # `Category` is the level above `Subcategory 1` or `Category 2`, if its column comes first.
        start = min(c.place for _, c in numbered)
        earlier = [c for m, c in ranked if m[3] in ("department", "category") and c.place < start]
        above = sorted(earlier) if "categ" in numbered[0][1].name else []
        if len(above) + len(numbered) > 1:
            below = sorted(numbered, key=lambda one: (one[1].name.count("sub"), one[0]))
            return above + [c for _, c in below], True
    # Different ranks keep the file's order, except that a department is always above a category.
    order = {m[3]: min(c.place for other, c in ranked if other[3] == m[3]) for m, _ in ranked}
    if order.keys() == {"department", "category"}:
        order = {"department": 0, "category": 1}

    def depth(level: tuple[re.Match[str], Column]) -> tuple[int, int]:
        """Within one rank, the order is `Main category`, `Category`, `Subcategory`."""
        raised, lowered, rank = level[0].groups()
        return order[rank], len(lowered) - bool(raised)

    leaves = [c for name, c in words if _LEAF.fullmatch(name)]
    return [c for _, c in sorted(ranked, key=depth)] + leaves[:1], False


def _name_priority(column: Column) -> int:
    """Rank how likely a column holds its level's names: `Class` has codes beside `Class Title`."""
    if suffix := _LEVEL_SUFFIX.search(column.name):
        return 1 if suffix[0] == "description" else 3
    return 0 if holds_codes(column) else 2


def holds_codes(column: Column) -> bool:
    """Whether every value has a digit or is a single character, as `11a` and `B` do."""
    return all(re.search(r"\d|^.$", value) for value in column.values)


def is_metadata(name: str) -> bool:
    """Whether a header, as it is written, is that of an id, a remark or lexrel's probabilities."""
    is_remark = REMARK.fullmatch(plain_name(name))
    return bool(ID_NAME.fullmatch(name) or is_remark or name == "probability")


def is_known_name(name: str) -> bool:
    """Whether any layout of a tree uses a column with this header."""
    plain = plain_name(name)
    if is_metadata(name.strip()) or any(p.fullmatch(plain) for p in (PARENT, PATH, *NAMES)):
        return True
    return any(p.fullmatch(_LEVEL_SUFFIX.sub("", plain)) for p in (_NUMBERED, _RANKED, _LEAF))


def is_tree_header(row: Row) -> bool:
    """Whether the row is a header: it names a parent or a path, or has two other known names."""
    names = [plain_name(cell) for cell in row.cells if cell.strip()]
    named = any(PATH.fullmatch(n) or (len(names) > 1 and PARENT.fullmatch(n)) for n in names)
    return (named or sum(map(is_known_name, row.cells)) > 1) and ">" not in "".join(row.cells)
