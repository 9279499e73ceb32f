"""The one way in: a file opened as rows, whatever its format, with its name on every message."""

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
from lexrel.pairs.formats.binary import parquet_rows, workbook_rows
from lexrel.pairs.formats.layout import Layout
from lexrel.pairs.formats.rows import Rows, TableError, advised
from lexrel.pairs.formats.text import UNDECODED, decoded, text_rows
from lexrel.progress import first_few, notify

STANDARD_INPUT = Path("-")
_BLOCK = 1 << 16
_GIVE_ENCODING = "give --encoding its encoding (cp1252 for Excel's older CSV), or "
_TURTLE = r"@prefix|@base|PREFIX \S*:\s*<|BASE <|(?:<\w+:\S+>|_:\w+)\s+(?:a|<\w+:\S+>)\s"
# How the formats begin that are not lines of text, with each byte read as one character.
_SIGNATURES = {
    "an .xlsx workbook": "PK\x03\x04",
    "an .xls or password-protected workbook": "\xd0\xcf\x11\xe0",
    "Parquet": "PAR1",
    "XML": r"\s*<(?:\?xml|!DOCTYPE|!--|rdf:|html)",
    "Turtle": rf"(?:\s|#[^\r\n]*)*+(?i:{_TURTLE})",
}


@dataclass
class Source:
    """An open file. Messages suggest only the command-line `options` that apply to it."""

    path: Path
    encoding: str
    options: Collection[str]
    # Whether a pipe's rows come as they arrive.
    live: bool
    unit: str = "line"

    def open(self, stack: ExitStack) -> None:
        piped = self.path == STANDARD_INPUT
        if piped and sys.stdin is None:
            raise TableError("it is closed")
        try:
            raw = sys.stdin.buffer if piped else stack.enter_context(self.path.open("rb", _BLOCK))
        except OSError as error:
            raise TableError(f"can't be read: {error.strerror}") from error
        self.stream = raw if isinstance(raw, BufferedReader) else BufferedReader(cast(Any, raw))
        head, used = webencodings.decode(self.stream.peek(_BLOCK), "cp1252")
        # The option cannot help where a byte-order mark chose the encoding.
        name, option = (used.name, "") if "utf" in used.name else (self.encoding, _GIVE_ENCODING)
        self._undecoded = f"this is not {name.upper()} text; {option}save it as UTF-8"
        # It is a key of `_SIGNATURES`, or None for any other text.
        self.format = next((n for n, start in _SIGNATURES.items() if re.match(start, head)), None)

    def text(self) -> Iterator[str]:
        return decoded(iter(lambda: self.stream.read1(_BLOCK), b""), self.encoding)

    def whole_text(self) -> str:
        text = "".join(self.text())
        if bad := UNDECODED.search(text):
            raise TableError(self._undecoded, text.count("\n", 0, bad.start()) + 1)
        return text

    def rows(self, layout: Layout) -> Rows:
        piped = not self.stream.seekable()
        if self.format is None:
            rows = text_rows(self.text(), self._undecoded, layout, self.live and piped)
        elif self.format not in ("an .xlsx workbook", "Parquet"):
            raise TableError(f"{self.format} can't be read here; save it as .xlsx or as CSV")
        elif piped or self.path == STANDARD_INPUT:
            raise TableError("xlsx and Parquet can't be read from a pipe; give the file's path")
        elif self.format == "Parquet":
            rows = parquet_rows(self.path)
        else:
            rows = workbook_rows(self.stream, layout)
        self.unit = rows.unit
        return rows

    def _where(self, *lines: int | None) -> str:
        name = "standard input" if self.path == STANDARD_INPUT else str(self.path)
        return f"{name}, {self.unit} {first_few(lines)}" if any(lines) else name

    def explained(self, error: TableError) -> str:
        return f"{self._where(error.line)}: {error.with_remedy(self.options)}"

    def note(self, lines: list[int], remark: str, *remedies: str) -> None:
        """Tell the user how some lines were read. Remedies are chosen as a `TableError`'s are."""
        notify(f"note: {self._where(*lines)}: {advised(remark, remedies, self.options)}")


@contextmanager
def open_source(
    path: Path, encoding: str | None, options: Collection[str] = (), live: bool = False
) -> Iterator[Source]:
    """Open a file, or standard input for `-`."""
    source = Source(path, encoding or "utf-8", options, live)
    try:
        with ExitStack() as stack:
            source.open(stack)
            yield source
    except TableError as error:
        raise LexrelError(source.explained(error)) from error
