"""Rows from JSON Lines, or from one JSON array."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile, tee
from typing import Any

from lexrel.pairs.formats.rows import PAUSE, SAMPLE_ROWS, Row, Rows, TableError, cell_text
from lexrel.progress import notify

NO_RECORD = re.compile(r"\s*(?:$|#|//|```)")


def json_array_rows(text: str) -> Rows:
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
    return _rows(records, "each item must be one JSON object")._replace(unit="item")


def json_lines_rows(lines: Iterator[Row]) -> Rows:
    def parsed(row: Row) -> Any:
        try:
            record = json.loads("".join(row.cells))
        except (ValueError, RecursionError):
            return None
        return {"term": record} if isinstance(record, str) else record

    wanted = (
        row for row in lines if row is PAUSE or row.fault or not NO_RECORD.match(row.cells[0])
    )
    records = ((row, parsed(row)) for row in wanted)
    return _rows(
        records, "JSON Lines needs one whole object on each line, and other JSON one array"
    )


def _rows(records: Iterator[tuple[Row, Any]], fault: str) -> Rows:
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
                nested = any(isinstance(cell, list | dict) for cell in record)
                yield Row(row.line, list(map(cell_text, record)), row.fault or fault * nested)
            else:
                for name in record.keys() - known:
                    notify(f"note: the field {name!r} first appears at {row.line}; it is left out")
                    known.add(name)
                yield Row(row.line, [cell_text(record.get(name)) for name in names], row.fault)

    return Rows(rows(), has_names=kind is dict)
