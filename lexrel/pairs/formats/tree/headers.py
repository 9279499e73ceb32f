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
    re.compile(f"(?:term|child|narrower|hyponym|sub{_THING}){_THING}?(?:name|label|title)?"),
    re.compile(rf"(?:{_THING}|display|pref|preferred)?(?:name|label|title)(?:[a-z]{{2}}){{0,2}}"),
    re.compile(_THING),
]
_RANKS = (
    "cat|category|department|section|division|group|segment|sector|industry|industrygroup|family"
    "|class|commodity|type|topic|theme|domain|kingdom|phylum|order|genus|species"
)
_NUMBERED = re.compile(
    f"(?:product)?(?:{_RANKS})?(?:level|lvl|tier|l|{_RANKS})(\\d\\d?)(?:{_RANKS})?"
)
_RANKED = re.compile(f"(main|top|root|super|parent)?((?:sub|child)*)(?:product)?({_RANKS})")
_LEAF = re.compile("name|term|item|product|scientific")


def levels(columns: list[Column]) -> tuple[list[Column], bool]:
    """The columns that are named as levels, from the top down, and whether they are numbered."""
    # Of `Family` and `Family Title`, the first holds codes.
    by_length = sorted(columns, key=lambda column: len(column.name))
    named = {re.sub("(?<=.)(?:name|title|label)$", "", c.name): c for c in by_length}
    numbered = {int(m[1]): c for name, c in named.items() if (m := _NUMBERED.fullmatch(name))}
    if len(numbered) > 1:
        return [numbered[number] for number in sorted(numbered)], True
    # Figures under `Order` or `Item` are no names.
    words = [(name, c) for name, c in named.items() if "categ" in name or not c.figures]
    ranked = [(m, c) for name, c in words if (m := _RANKED.fullmatch(name))]
    # Ranks keep the file's order, but `Subcategory` is below `Category` wherever it stands.
    first = {m[3]: min(c.place for other, c in ranked if other[3] == m[3]) for m, _ in ranked}
    if first.keys() == {"department", "category"}:
        first = {"department": 0, "category": 1}
    ranked.sort(key=lambda one: (first[one[0][3]], len(one[0][2]) - bool(one[0][1])))
    return [c for _, c in ranked] + [c for name, c in words if _LEAF.fullmatch(name)][:1], False


def is_beside_the_tree(name: str) -> bool:
    """Whether a header, as it is written, is that of an id, a remark or our probabilities."""
    return bool(
        ID_NAME.fullmatch(name.strip()) or REMARK.fullmatch(plain(name)) or name == "probability"
    )


def names_columns(row: Row) -> bool:
    """Whether the row is a header: it names a parent or a path, or has two other known names."""
    columns = [Column(n, plain(cell), []) for n, cell in enumerate(row.cells) if cell.strip()]
    known = {c.place for c in levels(columns)[0]}
    known |= {c.place for c in columns if any(name.fullmatch(c.name) for name in NAMES)}
    known |= {c.place for c in columns if is_beside_the_tree(row.cells[c.place])}
    named = (
        PATH.fullmatch(c.name) or (len(columns) > 1 and PARENT.fullmatch(c.name)) for c in columns
    )
    return (len(known) > 1 or any(named)) and not any(">" in cell for cell in row.cells)
