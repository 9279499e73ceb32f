"""What the thesaurus has to say about a pair."""

from difflib import SequenceMatcher
from typing import NamedTuple

from lexrel.lexicons.thesaurus.meanings import Meanings, overlap
from lexrel.lexicons.thesaurus.thesaurus import Thesaurus

# Each kind of link, and the label that it speaks for.
LINKS = {
    "same_sense": "synonym",
    "alike": "synonym",
    "opposite": "antonym",
    "opposed": "antonym",
    "kind_of": "hypernym",
    "has_kind": "hyponym",
    "same_parent": "sibling",
    "part_of": "holonym",
    "has_part": "meronym",
}
# Synonyms that share this much of their letters are spellings, such as adviser and advisor.
_SAME_LETTERS = 0.83
_MAIN_SENSE = 0.5


class Evidence(NamedTuple):
    # For each of `LINKS`, how common the senses are that it joins, from 0 to 1.
    links: tuple[float, ...] = (0.0,) * len(LINKS)
    familiarity: float = 0.0
    # Whether both terms have an entry, so that the lack of a link means something.
    known: bool = False
    # Whether the links join only the words in which two phrases differ.
    partial: bool = False
    # A label that the terms' very letters settle, and how surely.
    settled: tuple[str, float] | None = None
    # Whether they hold different numbers, and so cannot name one thing.
    numbers_differ: bool = False


def _opposite(one: Meanings, other: Meanings) -> float:
    weights = (
        weight * synsets.get(synset, 0)
        for (wanted, synset), weight in one.opposites.items()
        for entry, _, synsets in other.readings
        if entry == wanted
    )
    return max(weights, default=0.0)


def _links(left: Meanings, right: Meanings) -> tuple[float, ...]:
    same = overlap(left.own, right.own)
    return (
        same,
        max(overlap(left.alike, right.own), overlap(right.alike, left.own)),
        _opposite(left, right),
        max(overlap(left.opposed, right.cluster), overlap(right.opposed, left.cluster)),
        overlap(left.ancestors, right.own),
        overlap(right.ancestors, left.own),
        # Two names of one thing have one parent too.
        0.0 if same else overlap(left.families, right.families),
        overlap(left.wholes, right.own),
        overlap(right.wholes, left.own),
    )


def _differing(left: list[str], right: list[str]) -> tuple[str, str]:
    """What is left of two phrases without the words that both begin or end with."""
    for _ in range(2):
        while left and right and left[0] == right[0]:
            left, right = left[1:], right[1:]
        left, right = left[::-1], right[::-1]
    return " ".join(left), " ".join(right)


def _spelt_alike(one: str, other: str) -> bool:
    return one[0] == other[0] and SequenceMatcher(None, one, other).ratio() >= _SAME_LETTERS


def _is_number(word: str) -> bool:
    return word[-1].isdigit()


def evidence(
    thesaurus: Thesaurus, left: str, right: str, word_class: str | None = None
) -> Evidence:
    one, other = thesaurus.bases(left), thesaurus.bases(right)
    if shared := one.keys() & other.keys():
        return Evidence(settled=("form", max(one[base] * other[base] for base in shared)))
    meanings = [thesaurus.meanings_as(term, word_class) for term in (left, right)]
    known = all(each.own for each in meanings)
    words = [thesaurus.forms.respelt(term) for term in (left, right)]
    numbers = [sorted(filter(_is_number, each)) for each in words]
    numbers_differ = all(numbers) and numbers[0] != numbers[1]
    if numbers_differ:
        rests = [" ".join("0" if _is_number(w) else w for w in each) for each in words]
        if thesaurus.bases(rests[0]).keys() & thesaurus.bases(rests[1]).keys():
            return Evidence(settled=("sibling", 1.0))
    if not known and max(map(len, words)) > 1 and all(parts := _differing(*words)):
        meanings = [thesaurus.meanings(part) for part in parts]
    links = _links(*meanings)
    if known and links[0] >= _MAIN_SENSE and _spelt_alike(*sorted((left, right))):
        return Evidence(settled=("form", 1.0))
    familiarity = (meanings[0].familiarity + meanings[1].familiarity) / 2
    return Evidence(links, familiarity, known, not known, None, numbers_differ)
