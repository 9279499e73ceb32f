"""Lines of text, as they arrive, and the choice between JSON and a delimited table."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeAlias

import webencodings

from lexrel.pairs.formats.records import NO_RECORD, json_array_rows, json_lines_rows
from lexrel.pairs.formats.rows import PAUSE, Row, Rows, TableError, arrived, peekable

# Turns lines, each a row of one cell, into the rows of a table.
SplitLines: TypeAlias = Callable[[Iterator[Row]], Iterator[Row]]

MAX_LINE_LENGTH = 100_000
JSON_ARRAY = re.compile(r"\s*\[\s*[{\[]")
# An array of strings, unless a second array follows on the next line, as in JSON Lines.
FLAT_JSON_ARRAY = re.compile(r'\s*\[\s*(?:"(?!.*\]\s*\n\s*\[)|\]\s*$)')
JSON_LINES = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:["{\[]|$))')


def text_rows(
    blocks: Iterator[bytes], encoding: str, live: bool, split_lines: SplitLines, flat_arrays: bool
) -> Rows:
    """The rows of a text file. A byte-order mark overrides `encoding`."""
    try:
        "".encode(encoding)  # This refuses codecs such as hex, which `lookup` would accept.
        named = webencodings.Encoding(encoding, codecs.lookup(encoding))
        pieces, used = webencodings.iter_decode(blocks, named)
        start = next(pieces, "")
    except LookupError:
        raise TableError(f"--encoding: there is no text encoding {encoding!r}") from None
    except UnicodeError as error:
        raise TableError(f"this is not {encoding.upper()} text: {error}") from None
    # The option cannot help where a byte-order mark chose the encoding.
    option = "give --encoding its encoding (cp1252 for Excel's older CSV), or " * (used is named)
    fault = f"this is not {used.name.upper()} text; {option}save it as UTF-8"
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


def numbered_lines(pieces: Iterator[str], fault: str, live: bool) -> Iterator[Row]:
    """Each line as a row of one cell, with its line end."""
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
                    unread = "\ufffd" in line or "\0" in line
                    yield Row(number, [line.removeprefix("\ufeff")], fault * unread)
                number, overlong = number + 1, False
        rest = rest[-1:] if overlong else rest
        if live:
            yield PAUSE
