"""Reads rows from JSON Lines, or from one JSON array.

A record is an object, whose keys name the columns, or an array of cells. A bare string is read as
an object with the one key `term`.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile, tee
from typing import Any

from lexrel.pairs.formats.rows import PAUSE, SAMPLE_ROWS, Row, Rows, TableError, cell_text
from lexrel.progress import notify

BLANK_OR_COMMENT = re.compile(r"\s*(?:$|#|//|```)")


def json_array_rows(text: str) -> Rows:
    """Read a file that is one JSON array. Its rows are numbered by item, not by line."""
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", "nested too deeply"), getattr(error, "lineno", 1)
        raise TableError(f"this is not one JSON array: {cause}", line) from None
    if not items:
        raise TableError("the file is empty")
    if not any(isinstance(item, list | dict) for item in items):
        items = [{"term": item} for item in items]
    records = ((Row(number, []), item) for number, item in enumerate(items, 1))
    return _record_rows(records, "each item must be one JSON object")._replace(unit="item")


def json_lines_rows(lines: Iterator[Row]) -> Rows:
    """Read one record from each line. Blank lines and comments are left out."""
    kept = (n for n in lines if n is PAUSE or n.fault or not BLANK_OR_COMMENT.match(n.cells[0]))
    fault = "JSON Lines needs one whole object on each line, and other JSON one array"
    return _record_rows(((line, _parse_record(line)) for line in kept), fault)


def _parse_record(line: Row) -> Any:
    """Parse a line of JSON Lines, or return None if it is not JSON."""
    try:
        record = json.loads("".join(line.cells))
    except (ValueError, RecursionError):
        return None
    return {"term": record} if isinstance(record, str) else record


def _record_rows(records: Iterator[tuple[Row, Any]], fault: str) -> Rows:
    """Turn records, each given with the line that it came from, into rows.

    The first records settle the columns, and whether the file holds objects or arrays. A record of
    any other type becomes a row with `fault`.
    """
    first = next(record for record in records if record[0] is not PAUSE)
    records, coming = tee(chain([first], records))
    sample = [*takewhile(lambda record: record[0] is not PAUSE, islice(coming, SAMPLE_ROWS))]
    names = list(dict.fromkeys(name for _, one in sample if isinstance(one, dict) for name in one))
    kind = next((type(one) for _, one in sample if isinstance(one, list | dict)), dict)

    def rows() -> Iterator[Row]:
        known = set(names)
        if kind is dict:
            yield Row(first[0].line, names, "" if names else fault)
        for row, record in records:
            if row is PAUSE:
                yield row
            elif not isinstance(record, kind):
                yield Row(row.line, [], row.fault or fault)
            elif isinstance(record, list):
                nesting = fault if any(isinstance(cell, list | dict) for cell in record) else ""
                yield Row(row.line, list(map(cell_text, record)), row.fault or nesting)
            else:
                for name in record.keys() - known:
                    notify(f"note: the field {name!r} first appears at {row.line}; it is left out")
                    known.add(name)
                yield Row(row.line, [cell_text(record.get(name)) for name in names], row.fault)

    return Rows(rows(), has_names=kind is dict)
