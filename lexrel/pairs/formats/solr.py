"""Reads and writes Solr's synonyms format, which Elasticsearch and OpenSearch read too."""

import codecs
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.files import output_stream
from lexrel.pairs.formats.rows import SAMPLE_ROWS, TableError
from lexrel.pairs.formats.source import open_source
from lexrel.pairs.formats.source.text import MAX_LINE_LENGTH
from lexrel.pairs.formats.word_list import MAX_TERMS

# Inside a term, these characters must be escaped with a backslash.
_SPECIAL = re.compile(r"[\\,#]|=(?=>)")
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
# Java trims these from the ends of a term.
_BLANK = "".join(map(chr, range(33)))

_NOT_SOLR = (
    "this is not a Solr file, whose lines are rules such as `sofa, couch`; it seems to be {}"
)
# How a line of each other format begins. The first that most lines match names the file.
_OTHER_FORMATS = {
    "JSON": r"""\s*(?:[\[{]\s*(?:["\[{\]}]|$)|[\]}],?\s*$|"[^"]*"\s*(?::|,\s*$)|"[^"]*,[^"]*"$)""",
    "YAML": r"\s*(?:-(?:\s|--|$)|[^,=]+:(?!\s*=>)(?:\s|$))",
    "XML": r"\s*<.*>\s*$",
    "WordNet's Prolog format": r"\w+\(\d+,.*\)\.",
    "a table with tabs, semicolons or bars": r"(?!.*=>)[^,]*\w[^\w,]*[\t;|]\W*\w",
    "a table of pairs or figures": r".*,(?:\d+,\d+|\d*\.\d+|(?i:antonym|synonym|other))(?:,|$)",
    "CSV in quotation marks": r'"[^"]*","',
    "a program's code": r".*=>? *(?:\[\s*[\"']|array\()",
    "a tree, or Sphinx's word forms": r"(?!.*=>)[^,]*>",
}
# A header has one of these names. Words such as `term` and `left` alone may well be a rule.
_HEADER = re.compile(
    r'(?i)(?:.*,)?"?(?: ?synonyms?[ _]?\d*|canonical|word1|source_\w+|parent_id'
    r'|right,(?:label|relation)|(?:term|keyword|query),(?:count|clicks|parent))"?(?:,|$)'
)


class Rule(NamedTuple):
    """One line of a synonyms file: `inputs => outputs`, or a group of equivalent `inputs`."""

    inputs: list[str]
    outputs: list[str] | None = None
    # The number of its line, if it was read from a file.
    line: int = 0

    @property
    def terms(self) -> list[str]:
        """The terms on both sides of the rule."""
        return self.inputs + (self.outputs or [])


class SynonymsFile(NamedTuple):
    """A synonyms file's rules, and its exact text, to which new rules can be appended."""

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


def _parse_terms(side: str) -> list[str]:
    """Parse the terms on one side of a rule."""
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
    return Rule(_parse_terms(inputs), _parse_terms(*outputs) if outputs else None, number)


def _refuse_other_formats(lines: list[tuple[int, str]]) -> None:
    """Refuse a file that is probably in another format, given its first numbered lines.

    Lucene takes nearly any line for a rule, so no single line is proof, and the majority decides.
    """
    for name, pattern in _OTHER_FORMATS.items():
        found = [(number, line) for number, line in lines if re.match(pattern, line)]
        if 2 * len(found) > len(lines):
            number, line = found[0]
            raise TableError(_NOT_SOLR.format(f"{name}, to judge by {line[:60]!r}"), number)
    number, line = lines[0] if lines else (0, "")
    # A rule of one term is valid, though it does nothing, so a few of them make no list.
    if sum(not re.search(r"=>|,\s*[^\s,]", line) for _, line in lines) > max(2, len(lines) * 3 / 4):
        raise TableError(_NOT_SOLR.format("a list of terms, one a line"), number)
    if _HEADER.match(line):
        raise TableError(_NOT_SOLR.format(f"a table with the header {line[:60]!r}"), number)


def read_synonyms(path: Path, encoding: str | None = None) -> SynonymsFile:
    """Read a file of rules, and keep its text exactly. `-` is standard input."""
    with open_source(path, encoding) as source:
        if source.format:
            raise TableError(_NOT_SOLR.format(source.format))
        # Decoding drops a byte-order mark, but the text must be written back with it.
        mark = "\ufeff" if source.stream.peek(3).startswith(codecs.BOM_UTF8) else ""
        text, rules, terms = source.read_text(), [], set[str]()
        numbered = enumerate(re.split(r"\r\n?|\n", text), 1)
        # Elasticsearch trims each line first, so a comment may be indented.
        lines = [(n, line) for n, line in numbered if line.strip(_BLANK)[:1] not in ("", "#")]
        _refuse_other_formats(lines[:SAMPLE_ROWS])
        for number, line in lines:
            try:
                rules.append(parse_rule(line, number))
            except LexrelError as error:
                raise TableError(f"{error}: {line[:60]!r}", number) from None
            terms.update(map(str.lower, rules[-1].terms))
            if max(len(terms), len(rules)) > MAX_TERMS:
                cause = f"it has more than {MAX_TERMS:,} terms or rules, which is the limit"
                raise TableError(cause)
    return SynonymsFile(mark + text, rules)


def _format_rule(rule: Rule) -> str:
    sides = filter(None, (rule.inputs, rule.outputs))
    escaped = ([_SPECIAL.sub(r"\\\g<0>", term) for term in side] for side in sides)
    return " => ".join(map(", ".join, escaped))


def write_synonyms(path: Path | None, rules: Iterable[Rule], existing: str = "") -> None:
    """Write the `existing` text, and then a line for each rule. None is standard output."""
    lines = list(map(_format_rule, rules))
    line_end = "\r\n" if "\r\n" in existing else "\n"
    if existing and lines:
        existing += "" if existing.endswith(("\n", "\r")) else line_end
        lines = ["", "# Added by lexrel", *lines]
    with output_stream(path) as stream:
        stream.write((existing + "".join(line + line_end for line in lines)).encode())
