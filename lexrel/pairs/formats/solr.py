"""Solr's synonyms format, which Elasticsearch and OpenSearch read too."""

import io
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.files import output_stream
from lexrel.pairs.formats.source import STANDARD_INPUT
from lexrel.pairs.formats.text import MAX_LINE_LENGTH
from lexrel.pairs.formats.word_list import MAX_TERMS

_MEANINGFUL = re.compile(r"[\\,#]|=(?=>)")
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
# Java trims these from the ends of a term.
_BLANK = "".join(map(chr, range(33)))


class Rule(NamedTuple):
    """`inputs => outputs`, or without outputs a group in which each term stands for all."""

    inputs: list[str]
    outputs: list[str] | None = None
    # Its number in the file, if it was read from one.
    line: int = 0

    @property
    def terms(self) -> list[str]:
        return self.inputs + (self.outputs or [])


class SynonymsFile(NamedTuple):
    text: str = ""
    rules: Sequence[Rule] = ()


def _split(text: str, separator: str) -> list[str]:
    """Split at each separator that no backslash escapes. Empty parts are kept."""
    if "\\" not in text:
        return text.split(separator)
    parts = [""]
    for piece in re.findall(rf"\\.?|{separator}|.", text, re.DOTALL):
        if piece == separator:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def _terms(side: str) -> list[str]:
    # Lucene passes over two commas in a row, but not over a space between them.
    terms = [_ESCAPED.sub(r"\1", part).strip(_BLANK) for part in _split(side, ",") if part]
    if not terms or not all(terms):
        raise LexrelError("a term is missing before or after a comma or =>")
    return terms


def parse_rule(line: str, number: int = 0) -> Rule:
    """Read one rule as Lucene's SolrSynonymParser does, but refuse => with an empty side."""
    if len(line) > MAX_LINE_LENGTH or "\0" in line:
        raise LexrelError(f"a rule is plain text of at most {MAX_LINE_LENGTH:,} characters")
    inputs, *outputs = _split(line, "=>")
    if outputs[1:]:
        raise LexrelError("the rule has more than one =>")
    return Rule(_terms(inputs), _terms(*outputs) if outputs else None, number)


def _text(path: Path, encoding: str) -> str:
    content = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
    try:
        text = content.decode(encoding)
    except LookupError:
        raise LexrelError(f"--encoding: there is no text encoding {encoding!r}") from None
    except UnicodeError as error:
        line = content[: getattr(error, "start", 0)].count(b"\n") + 1
        raise LexrelError(
            f"{path}, line {line}: this is not {encoding.upper()} text; save it as UTF-8"
        ) from None
    return text


def read_synonyms(path: Path, encoding: str | None = None) -> SynonymsFile:
    """Read a file of rules, and keep its text exactly. `-` is standard input."""
    text, rules, terms = _text(path, encoding or "utf-8"), [], set[str]()
    for number, ended in enumerate(io.StringIO(text.removeprefix("\ufeff"), newline=None), 1):
        line = ended.removesuffix("\n")
        try:
            # Elasticsearch trims each line first, so a comment may be indented.
            if line.strip(_BLANK)[:1] not in ("", "#"):
                rules.append(parse_rule(line, number))
                terms.update(map(str.lower, rules[-1].terms))
        except LexrelError as error:
            raise LexrelError(f"{path}, line {number}: {error}: {line[:60]!r}") from None
        if max(len(terms), len(rules)) > MAX_TERMS:
            raise LexrelError(
                f"{path} has more than {MAX_TERMS:,} terms or rules, which is the limit"
            )
    return SynonymsFile(text, rules)


def write_synonyms(path: Path | None, rules: Iterable[Rule], existing: str = "") -> None:
    """Write the `existing` text, and then a line for each rule. None is standard output."""
    lines = [
        " => ".join(
            ", ".join(_MEANINGFUL.sub(r"\\\g<0>", term) for term in side)
            for side in filter(None, (rule.inputs, rule.outputs))
        )
        for rule in rules
    ]
    if existing and lines:
        lines = [*[""] * (not existing.endswith(("\n", "\r"))), "", "# Added by lexrel", *lines]
    line_end = "\r\n" if "\r\n" in existing else "\n"
    with output_stream(path) as stream:
        stream.write((existing + "".join(line + line_end for line in lines)).encode())
