"""Rows from TSV, CSV and JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import median_low
from typing import Any

import webencodings

from lexrel.pairs.formats.rows import SAMPLE_ROWS, Row, Rows, TableError, cell_text
from lexrel.progress import notify

MAX_LINE_LENGTH = 100_000
SEPARATORS = "\t;|,"  # the least likely to be part of a cell first

DECLARED_SEPARATOR = re.compile(r'"?sep=([^"\r\n])"?[\t,;]*\s*', re.IGNORECASE)
NO_RECORD = re.compile(r"\s*(?:$|#|//|```)")
JSON_START = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:["{\[]|$))')
MARKDOWN_RULE = re.compile(r"[\s|:]*---[\s|:-]*")
# The two ways in which a CSV file keeps a spreadsheet from computing a cell: '=1+1 and ="007".
GUARDED = re.compile(r"""'('*[=+\-@].*)|="([^"]*)\"""", re.DOTALL)


def text_rows(stream: "io.BufferedReader[Any]") -> Rows:
    lines = _lines(stream)
    sample = list(islice(lines, SAMPLE_ROWS))
    first = next((line for line in sample if not NO_RECORD.match(line)), "")
    if JSON_START.match(first):
        return _json_rows(chain(sample, lines))
    if declared := DECLARED_SEPARATOR.fullmatch(first):
        sample[sample.index(first)] = "\n"
    return Rows(_delimited(chain(sample, lines), declared[1] if declared else _separator(sample)))


def _lines(stream: "io.BufferedReader[Any]") -> Iterator[str]:
    _, encoding = webencodings.decode(stream.peek(3)[:3], "utf-8")
    with io.TextIOWrapper(stream, encoding.codec_info.name, errors="replace", newline="") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 2), ""), 1):
            if "\ufffd" in line or "\0" in line:
                raise TableError("this is not UTF-8 text; save the file as UTF-8", number)
            if len(line.rstrip("\r\n")) > MAX_LINE_LENGTH:
                raise TableError(f"the line is over {MAX_LINE_LENGTH:,} characters long", number)
            # Files joined end to end carry a byte-order mark at each join.
            yield line.removeprefix("\ufeff")


def _separator(sample: list[str]) -> str:
    lines = [line for line in sample if line.strip()]
    if sum("\t" in line.strip() for line in lines) * 2 >= len(lines):
        return "\t"

    def fit(separator: str) -> tuple[int, int]:
        widths = [len(next(csv.reader([line], delimiter=separator))) for line in lines]
        return sum(width > 1 for width in widths), median_low(widths)

    return max(SEPARATORS, key=fit)


def _delimited(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == "|":
        lines = ("\n" if MARKDOWN_RULE.fullmatch(line) else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield Row(start, cells if separator == "\t" else [_unguard(cell) for cell in cells])
            start = reader.line_num + 1
    except csv.Error as error:
        raise TableError(
            "a cell opens with a quotation mark but does not end with one; "
            "put the whole cell in quotation marks and double those inside it",
            start,
        ) from error


def _unguard(cell: str) -> str:
    guarded = GUARDED.fullmatch(cell)
    return (guarded[1] or guarded[2]) if guarded else cell


def _json_rows(lines: Iterable[str]) -> Rows:
    records = _json_records(lines)
    sample = list(islice(records, SAMPLE_ROWS))
    records = chain(sample, records)
    if isinstance(sample[0][1], list):
        return Rows(Row(line, list(map(cell_text, record))) for line, record in records)
    names = list(dict.fromkeys(name for _, record in sample for name in record))

    def rows() -> Iterator[Row]:
        yield Row(sample[0][0], names)
        known = set(names)
        for line, record in records:
            for name in record.keys() - known:
                notify(f"note: the field {name!r} first appears on line {line}; it is left out")
                known.add(name)
            yield Row(line, [cell_text(record.get(name)) for name in names])

    return Rows(rows(), has_names=True)


def _json_records(lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    kind = None
    for number, line in enumerate(lines, 1):
        if NO_RECORD.match(line):
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        kind = kind or (list if isinstance(record, list) else dict)
        nested = isinstance(record, list) and any(isinstance(cell, list | dict) for cell in record)
        if not isinstance(record, kind) or nested:
            raise TableError("JSON Lines needs one whole JSON object on each line", number)
        yield number, record
