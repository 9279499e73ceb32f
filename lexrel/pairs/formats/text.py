"""Bytes as lines of text, as they arrive, and the choice between JSON and a delimited table."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import webencodings

from lexrel.pairs.formats.delimited import delimited_rows
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.records import NO_RECORD, json_array_rows, json_lines_rows
from lexrel.pairs.formats.rows import PAUSE, Row, Rows, TableError, arrived, peekable

MAX_LINE_LENGTH = 100_000
JSON_ARRAY = re.compile(r"\s*\[\s*[{\[]")
# An array of strings, unless a second array follows on the next line, as in JSON Lines.
FLAT_JSON_ARRAY = re.compile(r'\s*\[\s*(?:"(?!.*\]\s*\n\s*\[)|\]\s*$)')
JSON_LINES = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:["{\[]|$))')
# Only its escapes tell a string in JSON from a cell of CSV in quotation marks.
JSON_STRING = re.compile(r'"[^"]*\\(?:u[0-9a-f]{4}|"[^",;\t]).*"\s*')
# A byte that can't be decoded becomes a lone surrogate. NUL shows UTF-16 with no byte-order mark.
UNDECODED = re.compile("[\0\udc80-\udcff]")


def decoded(blocks: Iterable[bytes], encoding: str) -> Iterator[str]:
    """The text of the bytes. A byte-order mark overrides `encoding`."""
    try:
        "".encode(encoding)  # This refuses codecs such as hex, which `lookup` would accept.
        named = webencodings.Encoding(encoding, codecs.lookup(encoding))
        yield from webencodings.iter_decode(blocks, named, "surrogateescape")[0]
    except LookupError:
        raise TableError(f"--encoding: there is no text encoding {encoding!r}") from None
    except UnicodeError as error:
        raise TableError(f"this is not readable text ({error}); save it as UTF-8") from None


def text_rows(pieces: Iterator[str], fault: str, layout: Layout, live: bool) -> Rows:
    start = ""
    while start.strip() in ("", "[") and (more := next(pieces, None)) is not None:
        start += more
    if JSON_ARRAY.match(start) or (layout.least_columns == 1 and FLAT_JSON_ARRAY.match(start)):
        if UNDECODED.search(text := "".join(chain([start], pieces))):
            raise TableError(fault)
        return json_array_rows(text)
    lines = peekable(numbered_lines(chain([start], pieces), fault, live))
    texts = [row.cells[0] for row in arrived(lines) if not NO_RECORD.match(row.cells[0])] or [""]
    strings = all(text.startswith('"') for text in texts) and any(map(JSON_STRING.fullmatch, texts))
    if strings or JSON_LINES.match(texts[0]):
        return json_lines_rows(lines)
    return Rows(delimited_rows(lines, layout))


def numbered_lines(pieces: Iterator[str], fault: str, live: bool) -> Iterator[Row]:
    """Each line as a row of one cell, with its line end. One that was not decoded has `fault`."""
    number, rest, overlong = 1, "", False
    for piece in chain(pieces, ["\n"]):
        lines = io.StringIO(rest + piece, newline="").readlines()
        # A piece that ends in a carriage return may have been cut before its line feed.
        rest = lines.pop() if lines and not lines[-1].endswith("\n") else ""
        for line in (*lines, rest):
            if not overlong and len(line.rstrip("\r\n")) > MAX_LINE_LENGTH:
                overlong = True
                yield Row(number, [""], f"the line is over {MAX_LINE_LENGTH:,} characters long")
            if line is not rest:
                if not overlong:
                    # Files joined end to end carry a byte-order mark at each join.
                    text = line.removeprefix("\ufeff")
                    yield Row(number, [text], fault if UNDECODED.search(text) else "")
                number, overlong = number + 1, False
        rest = rest[-1:] if overlong else rest
        if live:
            yield PAUSE
