"""A synonyms file in Solr's format, which people give by mistake for the terms to group."""

import re

from lexrel.pairs.formats.rows import Row, TableError
from lexrel.pairs.formats.word_list.cell_kinds import is_wording

# A mapping such as `a => b`, or a group in which a term's own comma is escaped.
RULE = re.compile(r'^[^"]*[^\s\\]\s*=>\s*[^\s,]|\\,.*, |, .*\\,')
# A query in a table may hold `=>` too, but then a count stands beside it.
COUNTED = re.compile(r"^\d+[,;\t]\S|(?<!\\)[,;\t]\d[\d.%]*(?:[,;\t]|\s*$)")
NOT_A_LIST = "this is a synonyms file, not a list of terms"
WHAT_TO_GIVE = "give the terms one a line, and such a file to `lexrel synonyms --existing`"


def refuse_rules(lines: list[Row]) -> None:
    """Refuse what only a synonyms file holds, unless it stands among mostly plain lines."""
    uncounted = [row for row in lines if not COUNTED.search(row.cells[0])]
    rules = [row for row in uncounted if RULE.search(row.cells[0])]
    groups = [row for row in uncounted if "," in row.cells[0] and not RULE.search(row.cells[0])]
    if rules and 2 * (len(rules) + len(groups)) >= len(lines):
        cause = f"{NOT_A_LIST}: it has rules such as {rules[0].cells[0].strip()[:60]!r}"
        raise TableError(cause, rules[0].line, WHAT_TO_GIVE)


def refuse_groups(header: Row, body: list[Row], has_figures: bool) -> None:
    """Refuse lines of words between commas, which are more likely synonyms than a table."""
    rows = [row for row in body if row.filled() > 1]
    if not rows or any(row.text.count(",") < len(row.cells) - 1 for row in rows):
        return
    longer = [row for row in rows if len(row.cells) > len(header.cells)]
    if any(header.cells):
        groups = not has_figures and 4 * len(longer) > len(rows)
    else:
        # A number can be a synonym, as in `2, two`, so a few such lines make no table.
        doubtful = len(rows) < 3 or any(is_wording(row.cells[-1]) for row in longer)
        groups = not has_figures or (rows[0].spaced and doubtful)
    if groups:
        table = (
            "" if len({len(row.cells) for row in rows}) > 1 else "if it is a table, give --column; "
        )
        raise TableError(
            f"{NOT_A_LIST}, to judge by lines such as {rows[0].text.strip()[:60]!r}",
            rows[0].line,
            f"{WHAT_TO_GIVE}; {table}if each line is one term, put it in quotation marks",
        )
