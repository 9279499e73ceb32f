"""What counts as a term. Light enough to import before a command has parsed its arguments."""

import re
import unicodedata

from lexrel.errors import LexrelError

MAX_TERM_LENGTH = 100

# Web pages and word processors leave these behind: soft hyphen, zero-width space, joiner, BOM.
INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
SPACES = re.compile("[ \u00a0\u2000-\u200a\u202f\u3000]+")
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
UNDECODED = re.compile("[\ud800-\udfff]")
IDLE_ENDING = re.compile(r"(?<=\d)\.0+$|(?<=\w)\.$")


def check_term(term: str, limit: int = MAX_TERM_LENGTH) -> str:
    """The term in NFC, trimmed, with single plain spaces inside; its letter case is kept."""
    term = unicodedata.normalize("NFC", SPACES.sub(" ", INVISIBLE.sub("", term)).strip())
    if not term:
        raise LexrelError("a term is empty")
    if len(term) > limit:
        raise LexrelError(
            f"the term {term[:20]!r}... has {len(term):,} characters; the limit is {limit:,}"
        )
    if CONTROL.search(term):
        raise LexrelError(f"the term {term!r} holds a tab, line break or control character")
    if UNDECODED.search(term):
        raise LexrelError(f"the term {term!r} holds bytes that are not UTF-8")
    return term


def tidy_label(label: str) -> str:
    """One class, whether it was typed as `antonym.` or `antonym`, or saved as 1.0 or 1."""
    return IDLE_ENDING.sub("", unicodedata.normalize("NFKC", label))
