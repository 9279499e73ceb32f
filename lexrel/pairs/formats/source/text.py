"""Decodes bytes into lines as they arrive, and tells JSON from a delimited table."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import webencodings

from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import PAUSE, Row, Rows, TableError, peek_sample, peekable
from lexrel.pairs.formats.source.delimited import delimited_rows
from lexrel.pairs.formats.source.json_rows import BLANK_OR_COMMENT, json_array_rows, json_lines_rows

MAX_LINE_LENGTH = 100_000
# A byte that can't be decoded becomes a lone surrogate. NUL shows UTF-16 with no byte-order mark.
UNDECODED = re.compile("[\0\udc80-\udcff]")
# The start of an array of objects or of arrays.
_JSON_ARRAY = re.compile(r"\s*\[\s*[{\[]")
# The start of an array of strings, unless another array is on the next line, as in JSON Lines.
_FLAT_JSON_ARRAY = re.compile(r'\s*\[\s*(?:"(?!.*\]\s*\n\s*\[)|\]\s*$)')
_JSON_LINE = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:["{\[]|$))')
# Only its backslash escapes tell a JSON string from a quoted cell of CSV.
_JSON_STRING = re.compile(r'"[^"]*\\(?:u[0-9a-f]{4}|"[^",;\t]).*"\s*')


def decode(blocks: Iterable[bytes], encoding: str) -> Iterator[str]:
    """Decode the blocks one by one. A byte-order mark overrides `encoding`."""
    try:
        "".encode(encoding)  # This refuses codecs such as hex, which `lookup` would accept.
        fallback = webencodings.Encoding(encoding, codecs.lookup(encoding))
        yield from webencodings.iter_decode(blocks, fallback, "surrogateescape")[0]
    except LookupError:
        raise TableError(f"--encoding: there is no text encoding {encoding!r}") from None
    except UnicodeError as error:
        raise TableError(f"this is not readable text ({error}); save it as UTF-8") from None


def text_rows(blocks: Iterator[str], fault: str, layout: Layout, live: bool) -> Rows:
    """Read text as a JSON array, as JSON Lines or as a delimited table, as its start suggests.

    `fault` is the message for text that could not be decoded.
    """
    start = ""
    while start.strip() in ("", "[") and (more := next(blocks, None)) is not None:
        start += more
    if _JSON_ARRAY.match(start) or (layout.min_columns == 1 and _FLAT_JSON_ARRAY.match(start)):
        if UNDECODED.search(text := "".join(chain([start], blocks))):
            raise TableError(fault)
        return json_array_rows(text)
    lines = peekable(numbered_lines(chain([start], blocks), fault, live))
    sample = [row.cells[0] for row in peek_sample(lines)]
    data = [text for text in sample if not BLANK_OR_COMMENT.match(text)]
    strings = all(text.startswith('"') for text in data) and any(map(_JSON_STRING.fullmatch, data))
    if strings or (data and _JSON_LINE.match(data[0])):
        return json_lines_rows(lines)
    return Rows(delimited_rows(lines, data or sample or [""], layout))


def numbered_lines(blocks: Iterator[str], fault: str, live: bool) -> Iterator[Row]:
    """Yield each line, with its line end, as a row of one cell.

    A line that could not be decoded has `fault`. An overlong line is reported as soon as it passes
    the limit, and the rest of it is not kept. With `live`, a `PAUSE` follows each block.
    """
    number, rest, overlong = 1, "", False
    for block in chain(blocks, ["\n"]):
        lines = io.StringIO(rest + block, newline="").readlines()
        # The last line waits for the next block unless it ends in a line feed. Even a carriage
        # return may be only the first half of its line end.
        rest = lines.pop() if lines and not lines[-1].endswith("\n") else ""
        for position, line in enumerate((*lines, rest)):
            if not overlong and len(line.rstrip("\r\n")) > MAX_LINE_LENGTH:
                overlong = True
                yield Row(number, [""], f"the line is over {MAX_LINE_LENGTH:,} characters long")
            if position < len(lines):
                if not overlong:
                    # Files joined end to end carry a byte-order mark at each join.
                    text = line.removeprefix("\ufeff")
                    yield Row(number, [text], fault if UNDECODED.search(text) else "")
                number, overlong = number + 1, False
        rest = rest[-1:] if overlong else rest
        if live:
            yield PAUSE
