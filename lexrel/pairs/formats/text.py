"""Lines of text, as they arrive, and the choice between JSON and a delimited table."""

import codecs
import io
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any, cast

import webencodings

from lexrel.pairs.formats.records import NO_RECORD, json_array_rows, json_lines_rows
from lexrel.pairs.formats.rows import PAUSE, Row, Rows, TableError, arrived, peekable

STANDARD_INPUT = Path("-")
MAX_LINE_LENGTH = 100_000
JSON_ARRAY = re.compile(r"\s*\[\s*[{\[]")
# An array of strings, unless a second array follows on the next line, as in JSON Lines.
FLAT_JSON_ARRAY = re.compile(r'\s*\[\s*(?:"(?!.*\]\s*\n\s*\[)|\]\s*$)')
JSON_LINES = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:["{\[]|$))')


def opened(path: Path, stack: ExitStack) -> "io.BufferedReader[Any]":
    if path == STANDARD_INPUT and sys.stdin is None:
        raise TableError("it is closed")
    try:
        raw = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
    except OSError as error:
        raise TableError(f"can't be read: {error.strerror}") from error
    return raw if isinstance(raw, io.BufferedReader) else io.BufferedReader(cast(Any, raw))


def decoded(stream: "io.BufferedReader[Any]", encoding: str | None) -> tuple[Iterator[str], str]:
    """The text in pieces, and what to say of a line that holds U+FFFD."""
    start = stream.peek(3)[:3]
    # One --encoding holds for all of a command's files, but not for one that declares itself UTF-8.
    named = None if start == codecs.BOM_UTF8 else encoding
    name = named or webencodings.decode(start, "utf-8")[1].codec_info.name
    fault = (
        f"this is not {name.upper()} text; give --encoding its encoding (cp1252 for Excel's "
        "older CSV), or save it as UTF-8"
    )

    def pieces() -> Iterator[str]:
        try:
            "".encode(name)
            decoder = io.IncrementalNewlineDecoder(
                codecs.getincrementaldecoder(name)("replace"), translate=False
            )
            yield from map(decoder.decode, iter(lambda: stream.read1(1 << 16), b""))
            yield decoder.decode(b"", final=True)
        except LookupError:
            raise TableError(f"--encoding: there is no text encoding {name!r}") from None
        except UnicodeError:
            raise TableError(fault) from None

    return pieces(), fault


def text_rows(
    stream: "io.BufferedReader[Any]",
    encoding: str | None,
    live: bool,
    split_lines: Callable[[Iterator[Row]], Iterator[Row]],
    flat_arrays: bool,
) -> Rows:
    pieces, fault = decoded(stream, encoding)
    start = next(pieces).removeprefix("\ufeff")
    while start.strip() in ("", "[") and (more := next(pieces, None)) is not None:
        start += more
    if JSON_ARRAY.match(start) or (flat_arrays and FLAT_JSON_ARRAY.match(start)):
        text = "".join(chain([start], pieces))
        if "\ufffd" in text:
            raise TableError(fault)
        return json_array_rows(text, flat_arrays)
    lines = peekable(numbered_lines(chain([start], pieces), fault, live))
    first = next((row.cells[0] for row in arrived(lines) if not NO_RECORD.match(row.cells[0])), "")
    return json_lines_rows(lines) if JSON_LINES.match(first) else Rows(split_lines(lines))


def numbered_lines(pieces: Iterator[str], fault: str, live: bool = False) -> Iterator[Row]:
    """Each line as a row of one cell, with its line end."""
    number, rest, overlong = 1, "", False
    for piece in chain(pieces, ["\n"]):
        lines = io.StringIO(rest + piece, newline="").readlines()
        rest = lines.pop() if lines and not lines[-1].endswith(("\r", "\n")) else ""
        for line in (*lines, rest):
            if not overlong and len(line.rstrip("\r\n")) > MAX_LINE_LENGTH:
                overlong = True
                yield Row(number, [""], f"the line is over {MAX_LINE_LENGTH:,} characters long")
            if line is not rest:
                if not overlong:
                    # Files joined end to end carry a byte-order mark at each join.
                    unread = "\ufffd" in line or "\0" in line
                    yield Row(number, [line.removeprefix("\ufeff")], fault * unread)
                number, overlong = number + 1, False
        rest = "" if overlong else rest
        if live:
            yield PAUSE
