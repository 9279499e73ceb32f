"""Misspellings, acronyms and abbreviations: words that stand for another term of their list.

No dictionary lists them, so the list is the evidence. A word joins the term that it matches, unless
so many terms could match by accident that this one probably does.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq, Prefix

from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.ready.lexicon.meanings import MAIN_SENSE, USUAL_SENSE
from lexrel.ready.lexicon.swapping import PART_NUMBER, is_spread_over
from lexrel.ready.lexicon.thesaurus import Thesaurus

MISSPELLING, ACRONYM, ABBREVIATION = "misspelling", "acronym", "abbreviation"
# A misspelt word has at least the first number of letters, and its whole term the second. From the
# third on, it may be two edits from the right word.
_SHORTEST_WORD, _SHORTEST_TERM, _TWO_EDITS = 4, 5, 8
_SHORT_WORD = re.compile("[a-z]{2,6}")
_LONGEST_EXPANSION = 8
# A word plus one of these endings is a word of its own, as a sanitiser is beside sanitise.
_DERIVED = re.compile("[rdy]|[a-z]{2,}")
# An accident is reckoned as if at least this many terms began with each letter, so that a list of
# two terms proves no more than a short one does.
_FEWEST_RIVALS = 4
_MOST_PROBABLE = 0.97
# Terms that lie this near, or share a base form or a main sense, are one answer and not two rivals.
_SAME_THING = 0.85

# The words before and after some words of a term, and the first letter of those.
_Slot: TypeAlias = tuple[tuple[str, ...], tuple[str, ...], str]


class Variant(NamedTuple):
    # These two are positions in the list: the misspelt or shortened term, and what it stands for.
    short: int
    full: int
    kind: str
    probability: float


class _Match(NamedTuple):
    # How likely another term with that first letter and as many words is to match as well.
    chance: float
    kind: str
    full: int
    words: list[str]


def _sound(word: str) -> str:
    """Return a key that is equal for words that differ in double letters, vowels or a silent e."""
    return re.sub(r"(.)\1+", r"\1", re.sub("[aeiouy]", "a", word.removesuffix("e")))


def _as_misspelling(word: str, full: str) -> float | None:
    edits = OSA.distance(word, full)
    if edits > 1 and _sound(word) == _sound(full):
        edits -= 1
    derived = word.startswith(full) and _DERIVED.fullmatch(word, len(full))
    if derived or edits > 1 + (max(len(word), len(full)) >= _TWO_EDITS):
        return None
    # Each letter that agrees makes an accident about eight times rarer.
    return 8 ** (1.5 * edits - len(word))


def _as_acronym(word: str, full: list[str]) -> float | None:
    initials = "".join(each[0] for each in full if each not in FUNCTION_WORDS)
    if FUNCTION_WORDS & {full[0], full[-1]}:
        return None
    if word in (initials, "".join(each[0] for each in full)):
        return 12.0 ** (1 - len(word))
    # One more letter may come from inside a word, as the v of hpv does.
    if len(word) == len(initials) + 1 and is_spread_over(initials, word):
        return 12.0 ** (1 - len(initials)) / 3
    return None


def _as_abbreviation(word: str, full: str) -> float | None:
    """Match a word's start (approx), or a start and some later consonants (govt, bldg)."""
    rest = word[Prefix.similarity(word, full) :]
    if len(full) < len(word) + 2 or re.search("[aeiou]", rest):
        return None
    if not rest:
        return 8.0 ** (1 - len(word))
    return 4.0 ** (1 - len(word)) / (6 if word[-1] == full[-1] else 1)


def _misspellings(word: str, fulls: list[tuple[int, list[str]]]) -> Iterator[_Match]:
    texts = [words[0] if len(words) == 1 else None for _, words in fulls]
    near = process.extract_iter(word, texts, scorer=OSA.distance, score_cutoff=3)
    for _, _, at in near:
        if chance := _as_misspelling(word, fulls[at][1][0]):
            yield _Match(chance, MISSPELLING, *fulls[at])


def _shortenings(
    thesaurus: Thesaurus, word: str, fulls: list[tuple[int, list[str]]]
) -> Iterator[_Match]:
    texts = ["".join(words) for _, words in fulls]
    holding = process.extract_iter(word, texts, scorer=LCSseq.similarity, score_cutoff=len(word))
    for _, _, at in holding:
        words = fulls[at][1]
        if len(words) > 1:
            if chance := _as_acronym(word, words):
                yield _Match(chance, ACRONYM, *fulls[at])
        # A word that the dictionary has, such as peru, abbreviates nothing.
        elif thesaurus.senses.number(word) is None and (chance := _as_abbreviation(word, *words)):
            yield _Match(chance, ABBREVIATION, *fulls[at])


def _doubt(thesaurus: Thesaurus, word: str, match: _Match) -> float:
    """Return a factor for the chance of an accident, from the word's own vector if it has one."""
    if match.kind == MISSPELLING or not thesaurus.has_vector(word):
        return 1.0
    # An abbreviation lies fairly near to any word that begins as it does.
    neutral = 0.15 if match.kind == ACRONYM else 0.4
    doubt = 10 ** (5 * (neutral - thesaurus.closeness(word, " ".join(match.words))))
    # An acronym's vector is that of its best known meaning, and most have several.
    return min(doubt, 2) if match.kind == ACRONYM and len(word) > 2 else doubt


def _slot(words: list[str], start: int, end: int) -> _Slot:
    return tuple(words[:start]), tuple(words[end:]), words[start][0]


def _suspects(thesaurus: Thesaurus, words: list[str]) -> Iterator[tuple[int, bool]]:
    """Yield the place of each word that may be misspelt (True) or shortened (False)."""
    for at, word in enumerate(words):
        long = len(word) >= _SHORTEST_WORD and sum(map(len, words)) >= _SHORTEST_TERM
        if long and word.isalpha() and not thesaurus.is_spelt_right(word):
            yield at, True
        if _SHORT_WORD.fullmatch(word) and not thesaurus.is_plain(word):
            yield at, False


def _share_of_variants(accidents: list[float], suspects: int) -> float:
    """Estimate the share of the suspects whose full term is in the list, by rounds of EM.

    `accidents` has, for each one that found a match, how many matches to expect by accident.
    """
    share = 0.5
    for _ in range(10):
        share = (1 + sum(_posterior(share, each) for each in accidents)) / (2 + suspects)
    return share


def _posterior(share: float, accidents: float) -> float:
    return share / (share + (1 - share) * accidents)


def _fillings(
    thesaurus: Thesaurus, split: list[list[str]], wanted: set[_Slot]
) -> dict[_Slot, list[tuple[int, list[str]]]]:
    """Return, for each slot, the terms that fill it with known words, and those words."""
    found = defaultdict(list)
    for number, words in enumerate(split):
        for start in range(len(words)):
            for end in range(start + 1, min(len(words), start + _LONGEST_EXPANSION) + 1):
                if not thesaurus.is_spelt_right(words[end - 1]):
                    break
                if (slot := _slot(words, start, end)) in wanted:
                    found[slot].append((number, words[start:end]))
    return found


def find_variants(thesaurus: Thesaurus, terms: Sequence[str]) -> list[Variant]:
    """Return each misspelt or shortened term with its best matches, which share the probability."""
    split = [[] if PART_NUMBER.search(term) else words_of(term) for term in terms]
    suspects = [
        (n, *found) for n, words in enumerate(split) for found in _suspects(thesaurus, words)
    ]
    if not suspects:
        return []
    lowered = [term.lower() for term in terms]
    fillings = _fillings(thesaurus, split, {_slot(split[n], at, at + 1) for n, at, _ in suspects})
    # A term such as counciltax is only another way to write one of these.
    known = {"".join(words) for words in split if all(map(thesaurus.is_spelt_right, words))}
    tried, matched = Counter[bool](), []
    for number, at, misspelt in suspects:
        word, term = split[number][at], lowered[number]
        fulls = fillings.get(_slot(split[number], at, at + 1), [])
        if not fulls or (misspelt and "".join(split[number]) in known):
            continue
        tried[misspelt] += 1
        matches = [
            match
            for match in (
                _misspellings(word, fulls) if misspelt else _shortenings(thesaurus, word, fulls)
            )
            if not thesaurus.share_a_base(term, lowered[match.full])
        ]
        # Where the lexicon lists the two as synonyms, that is better evidence.
        listed = any(thesaurus.share_a_sense(term, lowered[m.full], USUAL_SENSE) for m in matches)
        if matches and not listed:
            best = [match for match in matches if match.chance == min(matches).chance]
            rivals = max(
                sum(len(words) == len(best[0].words) for _, words in fulls), _FEWEST_RIVALS
            )
            accidents = [rivals * match.chance * _doubt(thesaurus, word, match) for match in best]
            matched.append((number, misspelt, best, accidents))

    shares = {
        misspelt: _share_of_variants([min(a) for _, m, _, a in matched if m == misspelt], count)
        for misspelt, count in tried.items()
    }
    found: dict[int, list[Variant]] = {}
    for number, misspelt, best, accidents in matched:
        fulls_named = [lowered[match.full] for match in best]
        one_thing = all(
            _is_same_thing(thesaurus, fulls_named[0], other) for other in fulls_named[1:]
        )
        most = _MOST_PROBABLE / (1 if one_thing else len(best))
        variants = [
            Variant(number, match.full, match.kind, most * _posterior(shares[misspelt], each))
            for match, each in zip(best, accidents, strict=True)
        ]
        found[number] = max(found.get(number, []), variants, key=_surest)
    return [variant for variants in found.values() for variant in variants]


def _is_same_thing(thesaurus: Thesaurus, one: str, other: str) -> bool:
    listed = thesaurus.share_a_base(one, other) or thesaurus.share_a_sense(one, other, MAIN_SENSE)
    return listed or thesaurus.closeness(one, other) >= _SAME_THING


def _surest(variants: list[Variant]) -> float:
    return max((variant.probability for variant in variants), default=0.0)
