"""Checks and normalises terms and labels.

This module imports nothing heavy, so a command can use it before it has parsed its arguments.
"""

import re
import unicodedata

from lexrel.errors import LexrelError

MAX_TERM_LENGTH = 100

# Web pages and word processors leave these behind: soft hyphen, zero-width space, joiner, BOM.
INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_SPACES = re.compile("[ \u00a0\u2000-\u200a\u202f\u3000]+")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# Python stands a lone surrogate in for each byte that it could not decode.
_UNDECODED = re.compile("[\ud800-\udfff]")
# The zeros of `1.0` and the full stop of `antonym.` do not make another label.
_LABEL_ENDING = re.compile(r"(?<=\d)\.0+$|(?<=\w)\.$")


def check_term(term: str, limit: int = MAX_TERM_LENGTH) -> str:
    """Return the term in NFC, trimmed, with single plain spaces inside, and in its own case.

    An empty or overlong term is refused, and so is one with control characters or undecoded bytes.
    """
    term = unicodedata.normalize("NFC", _SPACES.sub(" ", INVISIBLE.sub("", term)).strip())
    if not term:
        raise LexrelError("a term is empty")
    if len(term) > limit:
        raise LexrelError(
            f"the term {term[:20]!r}... has {len(term):,} characters; the limit is {limit:,}"
        )
    if _CONTROL.search(term):
        raise LexrelError(f"the term {term!r} holds a tab, line break or control character")
    if _UNDECODED.search(term):
        raise LexrelError(f"the term {term!r} holds bytes that are not UTF-8")
    return term


def tidy_label(label: str) -> str:
    """Normalise a label, so that `antonym.` is `antonym`, and `1.0` is `1`."""
    return _LABEL_ENDING.sub("", unicodedata.normalize("NFKC", label))
