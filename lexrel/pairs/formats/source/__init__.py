"""Opens a user's file as rows of text, whatever its format, and names it in every message."""

import re
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

import webencodings

from lexrel.errors import LexrelError
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import Rows, TableError, add_remedy
from lexrel.pairs.formats.source.binary import parquet_rows, workbook_rows
from lexrel.pairs.formats.source.text import UNDECODED, decode, text_rows
from lexrel.progress import first_few, notify

STANDARD_INPUT = Path("-")
_BLOCK = 1 << 16
_GIVE_ENCODING = "give --encoding its encoding (cp1252 for Excel's older CSV), or "
_TURTLE = r"@prefix|@base|PREFIX \S*:\s*<|BASE <|(?:<\w+:\S+>|_:\w+)\s+(?:a|<\w+:\S+>)\s"
# How each format begins that is neither a delimited table nor JSON. The patterns are matched
# against the file's first bytes, with each byte read as one character.
_SIGNATURES = {
    "an .xlsx workbook": "PK\x03\x04",
    "an .xls or password-protected workbook": "\xd0\xcf\x11\xe0",
    "Parquet": "PAR1",
    "XML": r"\s*<(?:\?xml|!DOCTYPE|!--|rdf:|html)",
    "Turtle": rf"(?:\s|#[^\r\n]*)*+(?i:{_TURTLE})",
}


@dataclass
class Source:
    """An open file, made by `open_source`. Its format is told by its content, not by its suffix."""

    path: Path
    encoding: str
    # The command-line options that messages about this file may suggest.
    options: Collection[str]
    # Whether to hand on a pipe's rows as they arrive, instead of waiting for a full sample.
    live: bool
    # What messages call a row's number.
    unit: str = "line"

    def open(self, stack: ExitStack) -> None:
        """Set `stream`, which closes with `stack`, and `format`.

        `format` is a key of `_SIGNATURES`, or None for any other text.
        """
        piped = self.path == STANDARD_INPUT
        if piped and sys.stdin is None:
            raise TableError("it is closed")
        try:
            raw = sys.stdin.buffer if piped else stack.enter_context(self.path.open("rb", _BLOCK))
        except OSError as error:
            raise TableError(f"can't be read: {error.strerror}") from error
        self.stream = raw if isinstance(raw, BufferedReader) else BufferedReader(cast(Any, raw))
        head, used = webencodings.decode(self.stream.peek(_BLOCK), "cp1252")
        self.format = next((n for n, start in _SIGNATURES.items() if re.match(start, head)), None)
        # Where a byte-order mark chose the encoding, --encoding has no effect and is not suggested.
        name, option = (used.name, "") if "utf" in used.name else (self.encoding, _GIVE_ENCODING)
        self._wrong_encoding = f"this is not {name.upper()} text; {option}save it as UTF-8"

    def _text_blocks(self) -> Iterator[str]:
        return decode(iter(lambda: self.stream.read1(_BLOCK), b""), self.encoding)

    def read_text(self) -> str:
        """Read the whole file as text, and refuse it if any of it can't be decoded."""
        text = "".join(self._text_blocks())
        if bad := UNDECODED.search(text):
            raise TableError(self._wrong_encoding, text.count("\n", 0, bad.start()) + 1)
        return text

    def rows(self, layout: Layout) -> Rows:
        """Stream the file's rows. `layout` helps to choose the separator or the sheet."""
        piped = not self.stream.seekable()
        if self.format is None:
            rows = text_rows(self._text_blocks(), self._wrong_encoding, layout, self.live and piped)
            self.unit = rows.unit
            return rows
        if self.format not in ("an .xlsx workbook", "Parquet"):
            raise TableError(f"{self.format} can't be read here; save it as .xlsx or as CSV")
        if piped or self.path == STANDARD_INPUT:
            raise TableError("xlsx and Parquet can't be read from a pipe; give the file's path")
        if self.format == "Parquet":
            return Rows(parquet_rows(self.path), has_names=True)
        return Rows(workbook_rows(self.stream, layout))

    def _location(self, *lines: int | None) -> str:
        name = "standard input" if self.path == STANDARD_INPUT else str(self.path)
        return f"{name}, {self.unit} {first_few(lines)}" if any(lines) else name

    def message(self, error: TableError) -> str:
        """Word the error for the user, with the file, the line and a remedy."""
        return f"{self._location(error.line)}: {error.with_remedy(self.options)}"

    def note(self, lines: list[int], remark: str, *remedies: str) -> None:
        """Tell the user how some lines were read. Remedies are chosen as a `TableError`'s are."""
        notify(f"note: {self._location(*lines)}: {add_remedy(remark, remedies, self.options)}")


@contextmanager
def open_source(
    path: Path, encoding: str | None, options: Collection[str] = (), live: bool = False
) -> Iterator[Source]:
    """Open a file, or standard input for `-`. A `TableError` inside gets the file's name."""
    source = Source(path, encoding or "utf-8", options, live)
    try:
        with ExitStack() as stack:
            source.open(stack)
            yield source
    except TableError as error:
        raise LexrelError(source.message(error)) from error
