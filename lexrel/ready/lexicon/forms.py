"""The forms of a term: its inflections, and its other spellings.

The network's training uses this code, so a change to it makes that training out of date.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexrel.ready.packing import from_lines, pack, to_lines, unpack

# Penn Treebank tags, each with the word class that takes it.
PLURAL = "NNS"
TAG_CLASSES = {PLURAL: "n", "JJR": "a", "JJS": "a"} | dict.fromkeys(
    ("VBD", "VBN", "VBG", "VBZ"), "v"
)
# These tags add a final s. The table of inflections often lists only one of the two.
S_TAGS = (PLURAL, "VBZ")

# A word is a number with its separators, a run of letters, or a single sign such as + or #.
_WORD = re.compile(r"(?:(?<!\w)[-.])?\d+(?:[.,/:-]\d+)*|[^\W\d_]+|[^\w\s'\u2019.-]|(?<=\w)-(?!\w)")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
# A comma between thousands and a final .0 do not change a number.
_IDLE_IN_NUMBERS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))|(?<=\d)\.0(?![\d.])")
# A word with one of these endings is not taken for a plural: glass, virus, basis.
_ENDS_OF_SINGULARS = ("ss", "us", "is")


class Inflected(NamedTuple):
    """A lemma, and the Penn Treebank tag of one of its inflections."""

    lemma: str
    tag: str


def words_of(term: str) -> list[str]:
    """Split a term into lower-case words without accents. Signs count as words: C++ is not C#."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", term.lower()))
    plain = re.sub(r"(?<=[a-z])['\u2019](?=[a-z])", "", unicodedata.normalize("NFC", plain))
    plain = _IDLE_IN_NUMBERS.sub("", plain)
    return ["and" if word == "&" else word for word in _WORD.findall(plain)] or [term]


def regular_plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search("(?:[sxz]|[cs]h)$", noun) else "s")


def _rows(lines: list[str], key: str) -> list[list[str]]:
    """Return the rows for `key` from sorted lines, which load much faster than a dict would."""
    start = bisect_left(lines, f"{key}\t")
    return [line.split("\t")[2:] for line in lines[start : bisect_left(lines, f"{key}\n", start)]]


def pack_forms(inflections: Sequence[tuple[str, str, str]], american: Mapping[str, str]) -> bytes:
    """Make the file that `Forms` reads. `inflections` are (lemma, tag, form), usual forms first."""

    def lines(rows: Iterable[tuple[str, str, str]]) -> np.ndarray:
        # Each line has its rank after the key, so that sorting keeps the usual forms first.
        ranked, places = [], Counter[str]()
        for key, *cells in rows:
            ranked.append("\t".join([key, f"{places[key]:02}", *cells]))
            places[key] += 1
        return from_lines(sorted(ranked))

    return pack(
        by_lemma=lines(inflections),
        by_form=lines((form, lemma, tag) for lemma, tag, form in inflections),
        british=from_lines(american),
        american=from_lines(american.values()),
    )


class Forms:
    """The tables of inflections and of British and American spellings, from `pack_forms`."""

    def __init__(self, packed: bytes) -> None:
        lines = {name: to_lines(array) for name, array in unpack(packed).items()}
        self._by_lemma, self._by_form = lines["by_lemma"], lines["by_form"]
        self._american = dict(zip(lines["british"], lines["american"], strict=True))

    def _word_lemmas(self, word: str) -> list[Inflected]:
        """Return what a single word may be an inflection of."""
        if listed := _rows(self._by_form, word):
            return [Inflected(lemma, tag) for lemma, tag in listed if lemma != word]
        if not word.endswith("s") or word.endswith(_ENDS_OF_SINGULARS):
            return []
        # A word that the table lacks, such as a new one, can still be a regular plural.
        stems = (word[:-1], word[:-2], word[:-3] + "y")
        return [Inflected(s, PLURAL) for s in stems if len(s) > 2 and regular_plural(s) == word]

    def lemmas(self, term: str) -> list[Inflected]:
        """Return what `term` may be an inflection of. A phrase inflects its last or first word."""
        first, space, rest = term.partition(" ")
        start, last = re.split(r"(?=[^ -]*$)", term, maxsplit=1)
        found = [Inflected(start + lemma, tag) for lemma, tag in self._word_lemmas(last)]
        if space:
            found += [Inflected(f"{lemma} {rest}", tag) for lemma, tag in self._word_lemmas(first)]
        return found

    def inflect(self, lemma: str, tag: str) -> str | None:
        """Return the inflection that `tag` names, or None if the lemma has no such form.

        A verb phrase inflects its first word, and a noun phrase its head: "chests of drawers".
        """
        words = lemma.split(" ")
        at = 0 if TAG_CLASSES[tag] == "v" else -1
        if tag == PLURAL and "of" in words[1:-1]:
            at = words.index("of", 1) - 1
        form = next((form for its, form in _rows(self._by_lemma, words[at]) if its == tag), None)
        if form is None and tag == PLURAL:
            form = words[at] if self._word_lemmas(words[at]) else regular_plural(words[at])
        if form is None:
            return None
        words[at] = form
        return " ".join(words)

    def other_spellings(self, word: str) -> list[str]:
        """Return the American spelling of a British word, or the other way round."""
        pairs = (pair for pair in self._american.items() if word in pair)
        return [spelt for pair in pairs for spelt in pair if spelt != word]

    def respelt(self, term: str) -> list[str]:
        """Split a term as `words_of` does, and put its words in American spelling."""
        return [self._american.get(word, word) for word in words_of(term)]

    def spelling(self, term: str) -> str:
        """Return a key that is equal for T-shirt and tshirt, 5 kg and 5kg, or colour and color."""
        return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(self.respelt(term)))


def with_lemmas(forms: Forms, word: str) -> list[str]:
    """Return the word, followed by each lemma that it may be an inflection of."""
    return [word, *(found.lemma for found in forms.lemmas(word))]
