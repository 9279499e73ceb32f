"""Tells a vector file's format from its first bytes. Its suffix is ignored."""

import codecs
import re
from pathlib import Path
from typing import Literal

from lexrel.errors import LexrelError
from lexrel.sources.compression import read_blocks
from lexrel.vectors.formats.binary import BinaryFormat
from lexrel.vectors.formats.fasttext_model import MAGIC
from lexrel.vectors.formats.rows import MAX_LINE_BYTES, RowFormat, check_dimensions
from lexrel.vectors.formats.text import TextFormat, count_values, is_only_values

_HEADER = re.compile(rb"(\d{1,18})[ \t]+(\d{1,18})")
_FRACTION = re.compile(rb"\s*-?\d+\.\d+(e[-+]\d+)?\s")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def detect_format(path: Path) -> RowFormat | Literal["fasttext", "table"]:
    """Return the layout of a file that is read row by row, or the name of another format.

    The other formats are loaded whole: a fastText model, or a table that `Vectors.save` wrote.
    """
    if not path.is_file():
        cause = "is not a regular file" if path.exists() else "does not exist"
        raise LexrelError(f"the vector file {path} {cause}")
    head = next(read_blocks(path), b"")
    if head.startswith(MAGIC):
        return "fasttext"
    # A safetensors file starts with its header's length in 8 bytes, and then the header's JSON.
    if head[4:10] == b'\0\0\0\0{"':
        return "table"
    body = head.removeprefix(codecs.BOM_UTF8).lstrip()
    if not body:
        raise LexrelError(f"{path} is empty")
    start = len(head) - len(body)
    number = head.count(b"\n", 0, start) + 1
    line, newline, rest = body.partition(b"\n")
    where = f"{path}, line {number}"
    if header := _HEADER.fullmatch(line.rstrip()):
        rows, dimensions = map(int, header.groups())
        check_dimensions(dimensions, where)
        if not rows:
            raise LexrelError(f"{where}: the header announces no rows")
        kind = BinaryFormat if _is_binary(rest, dimensions) else TextFormat
        return kind(path, dimensions, rows, start + len(line + newline))
    # There is no header. If the first line holds only numbers and follows two blanks, then its word
    # is a space, which was stripped above. The second line tells how many numbers to expect.
    dimensions = count_values(rest.lstrip().partition(b"\n")[0])
    if re.search(rb"[ \t]{2}\Z", head[:start]) and is_only_values(line, dimensions):
        check_dimensions(dimensions, where)
        return TextFormat(path, dimensions, None, start - 2)
    dimensions = _dimensions_of(line.rstrip(), where)
    # Refuse a bare matrix. The last line is not examined, because the block may end inside it.
    if all(_FRACTION.match(row) for row in body.splitlines()[:-1] or [line] if row.strip()):
        raise LexrelError(f"{where}: the rows hold only numbers; each must start with its word")
    return TextFormat(path, dimensions, None, start)


def _is_binary(rows: bytes, dimensions: int) -> bool:
    """Whether the bytes that follow a header are word2vec's binary rows, rather than text."""
    if count_values(rows.lstrip().partition(b"\n")[0]) >= dimensions:
        return False
    # The first row does not parse as text. It is binary if it holds bytes that text would not.
    values = rows.partition(b" ")[2][: max(4 * dimensions, 64)]
    return bool(_CONTROL.search(values)) or "\ufffd" in values.decode(errors="replace")[:-1]


def _dimensions_of(line: bytes, where: str) -> int:
    """Count the values on the first line of a file with no header, or say what is wrong."""
    if b"\0" in line:
        raise LexrelError(f"{where}: neither UTF-8 text nor a binary format that lexrel reads")
    if b"\r" in line:
        raise LexrelError(f"{where}: lines end in a bare carriage return; save it with LF or CRLF")
    if len(line) > MAX_LINE_BYTES:
        raise LexrelError(f"{where}: longer than the limit of {MAX_LINE_BYTES:,} bytes")
    dimensions = count_values(line)
    # One number after some words is a title or a labelled pair far more often than a vector.
    if dimensions < 2:
        if line.lower().startswith((b"<!doctype", b"<html", b"<?xml")):
            raise LexrelError(f"{where}: this is a web page, not vectors; download the file again")
        shown = line[:40].decode(errors="replace")
        raise LexrelError(
            f"{where}: expected a word and numbers with spaces or tabs between, but found {shown!r}"
        )
    check_dimensions(dimensions, where)
    return dimensions
