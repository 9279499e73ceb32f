"""Pairs from Fallows' Complete Dictionary of Synonyms and Antonyms, as HTML or as text."""

import re
import unicodedata
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

import webencodings
from bs4 import BeautifulSoup, ParserRejectedMarkup

from lexrel.errors import LexrelError
from lexrel.pairs.fallows.entries import WordList, split_entries, word_lists
from lexrel.pairs.table import Pairs, make_pairs
from lexrel.pairs.terms import MAX_TERM_LENGTH

HTML_TAG = re.compile(r"<(?:html|body|p)[\s>]", re.IGNORECASE)
TERM = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+)*")
# What is left of a word that the scan broke: a bare affix or a stray letter.
FRAGMENT = re.compile(
    r"[b-z]|co|de|dis|pre|re|un|al|ce|ent|er|ful|ian|ing|ish|ive|ment|ness|ous|[rt]y"
)
MAX_WORDS = 5


class FallowsParse(NamedTuple):
    pairs: Pairs
    entries: int
    dropped: dict[str, int]


def read_fallows(path: Path) -> FallowsParse:
    entries = split_entries(_read_book(path))
    if not entries:
        raise LexrelError(f"{path}: no 'KEY:' entries, so this is not Fallows' dictionary")
    dropped: Counter[str] = Counter()
    lists = [_lower(found) for entry in entries for found in word_lists(entry, dropped)]
    uses = Counter(term for found in lists for term in (*found.headwords, *found.terms))
    listings: dict[frozenset[str], list[tuple[str, str, str]]] = defaultdict(list)
    for headwords, label, terms in lists:
        mended = _mend(terms, uses)
        for left, right in product(_legible(headwords, dropped), _legible(mended, dropped)):
            listings[frozenset((left, right))].append((left, right, label))
    rows = []
    for words, listed in listings.items():
        if len(words) == 1:
            dropped["word paired with itself"] += 1
        elif len({label for _, _, label in listed}) > 1:
            dropped["pair listed as both synonyms and antonyms"] += 1
        else:
            rows.append(listed[0])
            dropped["pair listed again, reversed"] += len(set(listed)) - 1
            dropped["pair listed again, in the same order"] += len(listed) - len(set(listed))
    return FallowsParse(make_pairs(rows), len(entries), dict((+dropped).most_common()))


def _read_book(path: Path) -> str:
    text, _ = webencodings.decode(path.read_bytes(), "utf-8")
    if HTML_TAG.search(text):
        try:
            text = BeautifulSoup(text, "html.parser").get_text(" ")
        except ParserRejectedMarkup as error:
            raise LexrelError(f"{path}: the HTML is damaged") from error
    return unicodedata.normalize("NFKC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def _lower(found: WordList) -> WordList:
    return WordList(
        [headword.lower() for headword in found.headwords],
        found.label,
        [term.lower().replace("- ", "-") for term in found.terms],
    )


def _mend(terms: list[str], uses: Counter[str]) -> list[str]:
    """Join words broken by a comma, space or hyphen, where the book itself attests the whole."""
    mended: list[str] = []
    for term in terms:
        solid = re.sub("[ -]", "", term)
        if mended and _are_halves(mended[-1], term, uses):
            mended[-1] += term
        else:
            mended.append(solid if uses[solid] > uses[term] else term)
    return mended


def _are_halves(start: str, end: str, uses: Counter[str]) -> bool:
    whole = uses[start + end]
    if FRAGMENT.fullmatch(start) or FRAGMENT.fullmatch(end):
        return whole > 0
    return whole > 0 and whole >= min(uses[start], uses[end])


def _legible(terms: list[str], dropped: Counter[str]) -> list[str]:
    kept = []
    for term in terms:
        words = term.split()
        if len(words) > MAX_WORDS or len(term) > MAX_TERM_LENGTH:
            dropped["sentence in place of a term"] += 1
        elif not TERM.fullmatch(term) or any(map(FRAGMENT.fullmatch, words)):
            dropped["scanning debris"] += 1
        else:
            kept.append(term)
    return kept
