"""Derives pairs from Samuel Fallows' Complete Dictionary of Synonyms and Antonyms.

Project Gutenberg has the book as HTML and as text. Both are scans with many errors, so `entries`
parses them leniently, and this module mends broken words and drops what is left illegible.
"""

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
    """The book's pairs, its number of entries, and how often each reason dropped something."""

    pairs: Pairs
    entries: int
    dropped: dict[str, int]


def read_fallows(path: Path) -> FallowsParse:
    """Pair each headword with its synonyms and its antonyms. Each unordered pair is kept once."""
    entries = split_entries(_read_book(path))
    if not entries:
        raise LexrelError(f"{path}: no 'KEY:' entries, so this is not Fallows' dictionary")
    dropped: Counter[str] = Counter()
    lists = [_normalise(found) for entry in entries for found in word_lists(entry, dropped)]
    # How often the book uses each term tells a whole word from the pieces of a broken one.
    uses = Counter(term for found in lists for term in (*found.headwords, *found.terms))
    listings: dict[frozenset[str], list[tuple[str, str, str]]] = defaultdict(list)
    for headwords, label, terms in lists:
        lefts = _keep_legible(headwords, dropped)
        for left, right in product(lefts, _keep_legible(_join_broken_words(terms, uses), dropped)):
            listings[frozenset((left, right))].append((left, right, label))
    rows = []
    for words, mentions in listings.items():
        if len(words) == 1:
            dropped["word paired with itself"] += 1
        elif len({label for _, _, label in mentions}) > 1:
            dropped["pair listed as both synonyms and antonyms"] += 1
        else:
            rows.append(mentions[0])
            dropped["pair listed again, reversed"] += len(set(mentions)) - 1
            dropped["pair listed again, in the same order"] += len(mentions) - len(set(mentions))
    return FallowsParse(make_pairs(rows), len(entries), dict((+dropped).most_common()))


def _read_book(path: Path) -> str:
    """Return the book's text without markup, with its Unicode and its apostrophes normalised."""
    text, _ = webencodings.decode(path.read_bytes(), "utf-8")
    if HTML_TAG.search(text):
        try:
            text = BeautifulSoup(text, "html.parser").get_text(" ")
        except ParserRejectedMarkup as error:
            raise LexrelError(f"{path}: the HTML is damaged") from error
    return unicodedata.normalize("NFKC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def _normalise(found: WordList) -> WordList:
    """Put the words in lower case, and close the gap after a hyphen at the end of a line."""
    terms = [term.lower().replace("- ", "-") for term in found.terms]
    return WordList([headword.lower() for headword in found.headwords], found.label, terms)


def _join_broken_words(terms: list[str], uses: Counter[str]) -> list[str]:
    """Join words broken by a comma, space or hyphen, where the book itself attests the whole."""
    mended: list[str] = []
    for term in terms:
        joined = re.sub("[ -]", "", term)
        if mended and _are_halves(mended[-1], term, uses):
            mended[-1] += term
        else:
            mended.append(joined if uses[joined] > uses[term] else term)
    return mended


def _are_halves(start: str, end: str, uses: Counter[str]) -> bool:
    """Whether two neighbouring terms are more likely one word that a stray comma has cut."""
    whole = uses[start + end]
    if FRAGMENT.fullmatch(start) or FRAGMENT.fullmatch(end):
        return whole > 0
    return whole > 0 and whole >= min(uses[start], uses[end])


def _keep_legible(terms: list[str], dropped: Counter[str]) -> list[str]:
    """Keep the items that look like terms, and count the others in `dropped`."""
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
