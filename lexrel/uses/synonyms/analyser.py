"""What a search engine's analyser makes of a term: Lucene's standard tokenizer, then lower case."""

import re
import unicodedata
from functools import cache
from string import punctuation
from typing import TypeAlias

from lexrel.ready.lexicon.language import FUNCTION_WORDS

Tokens: TypeAlias = tuple[str, ...]

# Lucene's English stop words, which a stop filter drops unless it is given others.
_STOP_WORDS = (
    "a an and are as at be but by for if in into is it no not of on or such that the their then "
    "there these they this to was will with"
)
# The tokenizer follows Unicode's word boundaries (UAX 29). They are matched here on a string that
# has, for each character, one of the kinds that `_kind` gives.
_RUN = "(?:(?:a~*(?:[.:]~*(?=a))?|0~*(?:[.,]~*(?=0))?)+|k[k~]*)"
_TOKEN = re.compile(rf"(?:_[_~]*)?{_RUN}(?:_[_~]*{_RUN}?)*|\*~*")
# A sign of the kind . joins letters or digits, one of the kind : letters, and a comma digits.
_JOINERS = dict.fromkeys(".'\u2018\u2019", ".") | dict.fromkeys(":\u00b7", ":")
_JOINERS |= dict.fromkeys(",;", ",")
# The kinds of the other characters, by their Unicode category or its first letter.
_KINDS = {"L": "a", "Nl": "a", "Nd": "0", "Pc": "_", "M": "~", "Cf": "~"}
# The tokenizer drops these signs, though they belong to the meaning: 20%, <5, .net, c++, A- or 12".
_MEANINGFUL_SIGN = re.compile(
    r"[%\u2030°$£¥\u20a0-\u20cf\u00a2<>\u2264\u2265]"
    r"|(?<![^\s(])[-+#@.]+\w|\w[+#*]+(?!\w)|\w ?[-+]$|^[-+#@.]+ \S+$"
    r"|\d ?['\"\u2019\u201d\u2032\u2033](?!s\b)"
)


@cache
def _kind(character: str) -> str:
    """Return the character's kind for `_TOKEN`.

    That is a for a letter, 0 for a digit, ~ for an accent, k for katakana, * for a character that
    is a token by itself, and a sign for what may join two parts of a word or a number.
    """
    name, category = unicodedata.name(character, ""), unicodedata.category(character)
    is_emoji = category == "So" and (character in "©®™" or character >= "\u2600")
    if is_emoji or name.startswith(("CJK", "HIRAGANA")):
        return "*"
    if "KATAKANA" in name and category[0] == "L":
        return "k"
    return _JOINERS.get(character) or _KINDS.get(category) or _KINDS.get(category[0], " ")


def tokens(term: str) -> Tokens:
    """Split a term into the lower-case tokens that a search engine would index."""
    kinds = "".join(map(_kind, term))
    return tuple(term[slice(*token.span())].lower() for token in _TOKEN.finditer(kinds))


def is_erased(term: str) -> bool:
    """Whether the tokenizer leaves nothing of the term, or drops a sign that its meaning needs.

    A term without tokens can make an engine reject the whole file. Without its sign, a rule for c++
    would fire on "vitamin c", and one for "20% off" on "$20 off".
    """
    has_token = any(sign.isalpha() or sign.isdecimal() for sign in term)
    # The tokenizer also drops the small digits of CO₂, m² and ½.
    has_small_digits = any(unicodedata.category(sign) == "No" for sign in term)
    return not has_token or has_small_digits or bool(_MEANINGFUL_SIGN.search(term))


def is_function_word(term: str) -> bool:
    """Whether an engine would take the term for an English function word, as it does IT for it."""
    return term.lower().strip(punctuation) in FUNCTION_WORDS


def has_stop_word(term: str) -> bool:
    """Whether the term holds an English stop word, for which a stop filter rejects a file."""
    return not set(tokens(term)).isdisjoint(_STOP_WORDS.split())
