"""Solr's synonyms format, which Elasticsearch and OpenSearch read too.

These engines pass each rule through an analyser, which usually has Lucene's standard tokenizer.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from lexrel.files import output_stream

_MEANINGFUL = re.compile(r"[\\,#]|=(?=>)")
# Lucene's English stop words, which are every one of these engines' default.
_STOP_WORDS = (
    "a an and are as at be but by for if in into is it no not of on or such that the their then "
    "there these they this to was will with"
)
# The tokenizer keeps a dot between two letters, so the a of "a.m." is no stop word.
_STOP_WORD = re.compile(
    rf"(?<![a-z0-9\u00df-\u00f6\u00f8-\u024f])(?<![a-z]\.)(?:{_STOP_WORDS.replace(' ', '|')})"
    r"(?![a-z0-9\u00df-\u00f6\u00f8-\u024f])(?!\.[a-z])"
)
# One word or number, with a sign that belongs to its meaning: c++, .net, 5%, $20 or 12".
_SIGNED_TOKEN = re.compile(
    r"[-+#@$€£¥.]+ ?[\w.,]+|[\w.,]+ ?[-+#*%°$€£¥]+|[\d.,]+ ?['\"\u2019\u201d\u2032\u2033]+"
)


def is_erased(term: str) -> bool:
    """Whether the tokenizer leaves nothing of the term, or only a token that means something else.

    The first makes an engine reject the whole file. By the second, a rule for c++ would fire on
    "vitamin c".
    """
    has_token = any(sign.isalpha() or sign.isdecimal() for sign in term)
    return not has_token or bool(_SIGNED_TOKEN.fullmatch(term))


def has_stop_word(term: str) -> bool:
    """Whether the term holds a stop word, for which a stop filter would reject the file."""
    return bool(_STOP_WORD.search(term.lower()))


def write_synonyms(path: Path | None, groups: Iterable[Sequence[str]]) -> None:
    """Write each group on a line of its own. With no path, they go to standard output."""
    with output_stream(path) as stream:
        for group in groups:
            line = ", ".join(_MEANINGFUL.sub(r"\\\g<0>", term) for term in group)
            stream.write(f"{line}\n".encode())
