"""Misspellings, acronyms and abbreviations: words that stand for another term of their list.

No dictionary lists them, so the list is searched for a term whose letters match. The match counts
less if many terms could match by accident, and only as far as the meanings agree too.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.matching import (
    ABBREVIATION,
    ACRONYM,
    LONGEST_SHORT_FORM,
    MISSPELLING,
    MOST_EDITS,
    abbreviation_chance,
    acronym_chance,
    misspelling_chance,
)
from lexrel.ready.lexicon.meanings import MAIN_SENSE, USUAL_SENSE
from lexrel.ready.lexicon.plausibility import plausibility
from lexrel.ready.lexicon.swapping import PART_NUMBER
from lexrel.ready.lexicon.thesaurus import Thesaurus

# A misspelt word has at least the first number of letters, and its whole term the second.
_SHORTEST_WORD, _SHORTEST_TERM = 4, 5
_SHORT_WORD = re.compile(f"[a-z]{{2,{LONGEST_SHORT_FORM}}}")
# A part number, or a name with a capital inside such as AirTag, is written so on purpose.
_DELIBERATE = re.compile(rf"{PART_NUMBER.pattern}|\w*[a-z][A-Z]\w*")
_LONGEST_EXPANSION = 8
# An accident is reckoned as if at least this many terms began with each letter, so that a list of
# two terms proves no more than a short one does.
_FEWEST_RIVALS = 4
_MOST_PROBABLE = 0.97
# From this probability on, a term is taken for a form or a variant of another.
LIKELY = 0.5
# Terms that lie this near, or share a base form or a main sense, are one answer and not two rivals.
_SAME_THING = 0.85

# The words before and after some words of a term, and the first letter of those.
_Slot: TypeAlias = tuple[tuple[str, ...], tuple[str, ...], str]
# The position of a term in the list, and the words with which it fills a slot.
_Filling: TypeAlias = tuple[int, list[str]]
# It gives the log odds that each pair are synonyms.
Opinions: TypeAlias = Callable[[list[tuple[str, str]]], Sequence[float]]


class Variant(NamedTuple):
    # These two are positions in the list: the misspelt or shortened term, and what it stands for.
    short: int
    full: int
    kind: str
    probability: float
    # The probability by their letters alone. Where only that is high, the pair is worth a review.
    by_letters: float


class _Suspect(NamedTuple):
    term: int
    word: str
    # Whether the word may be misspelt. If not, it may be shortened.
    misspelt: bool


class _Match(NamedTuple):
    # How likely another term with that first letter and as many words is to match as well.
    chance: float
    kind: str
    full: int
    words: list[str]


def _misspellings(thesaurus: Thesaurus, word: str, fulls: list[_Filling]) -> Iterator[_Match]:
    # A misspelt word may also be a plural, or two words run together.
    texts = ["".join(words) if len(words) <= 2 else "" for _, words in fulls]
    for spelt in (word, *(found.lemma for found in thesaurus.forms.lemmas(word))):
        near = process.extract_iter(spelt, texts, scorer=OSA.distance, score_cutoff=MOST_EDITS)
        for text, edits, at in near:
            # Two edits turn one compound into another, as fusionbomb into "fission bomb".
            is_plausible = len(fulls[at][1]) == 1 or (text and edits == 1)
            if is_plausible and (chance := misspelling_chance(spelt, text)):
                yield _Match(chance, MISSPELLING, *fulls[at])


def _shortenings(thesaurus: Thesaurus, word: str, fulls: list[_Filling]) -> Iterator[_Match]:
    texts = ["".join(words) for _, words in fulls]
    holding = process.extract_iter(word, texts, scorer=LCSseq.similarity, score_cutoff=len(word))
    for _, _, at in holding:
        words = fulls[at][1]
        if len(words) > 1:
            # The hp of "hp printer" does not stand for the start of "hp photo printer".
            if word not in words and (chance := acronym_chance(word, words)):
                yield _Match(chance, ACRONYM, *fulls[at])
        # A word that the dictionary has, such as peru, abbreviates nothing.
        elif thesaurus.senses.number(word) is None and (
            chance := abbreviation_chance(word, *words)
        ):
            yield _Match(chance, ABBREVIATION, *fulls[at])


def _doubt(thesaurus: Thesaurus, word: str, match: _Match) -> float:
    """Return a factor for the chance of an accident, which is below 1 if the vectors lie near."""
    if match.kind == MISSPELLING or not thesaurus.has_vector(word):
        return 1.0
    # An abbreviation lies fairly near to any word that begins as it does.
    neutral = 0.15 if match.kind == ACRONYM else 0.4
    return min(10 ** (5 * (neutral - thesaurus.closeness(word, " ".join(match.words)))), 1)


def _slot(words: list[str], start: int, end: int) -> _Slot:
    return tuple(words[:start]), tuple(words[end:]), words[start][0]


def _suspects(thesaurus: Thesaurus, term: str, words: list[str]) -> Iterator[tuple[int, bool]]:
    """Yield the place of each word that may be misspelt (True) or shortened (False)."""
    deliberate = {word for text in _DELIBERATE.findall(term) for word in words_of(text)}
    for at, word in enumerate(words):
        if not word.isalpha() or word in deliberate:
            continue
        long = len(word) >= _SHORTEST_WORD and sum(map(len, words)) >= _SHORTEST_TERM
        if long and not (thesaurus.is_spelt_right(word) or word in thesaurus.senses.look_alikes):
            yield at, True
        # Two letters before a noun are mostly a brand, as in "ge oven".
        may_be_short = _SHORT_WORD.fullmatch(word) and (len(word) > 2 or len(words) == 1)
        if may_be_short and not thesaurus.is_plain(word):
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
) -> dict[_Slot, list[_Filling]]:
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


def _best_matches(
    thesaurus: Thesaurus, terms: list[str], suspect: _Suspect, fulls: list[_Filling]
) -> list[tuple[_Match, float]]:
    """Return a suspect's best matches, each with how many as good to expect by accident."""
    term, word = terms[suspect.term], suspect.word
    matches = [
        match
        for match in (_misspellings if suspect.misspelt else _shortenings)(thesaurus, word, fulls)
        if not thesaurus.share_a_base(term, terms[match.full])
    ]
    # Where the lexicon lists the two as synonyms, that is better evidence.
    if not matches or any(
        thesaurus.share_a_sense(term, terms[m.full], USUAL_SENSE) for m in matches
    ):
        return []
    best = min(matches)
    rivals = max(sum(len(words) == len(best.words) for _, words in fulls), _FEWEST_RIVALS)
    tied = {match.full: match for match in matches if match.chance == best.chance}.values()
    return [(match, rivals * match.chance * _doubt(thesaurus, word, match)) for match in tied]


def _is_same_thing(thesaurus: Thesaurus, one: str, other: str) -> bool:
    listed = thesaurus.share_a_base(one, other) or thesaurus.share_a_sense(one, other, MAIN_SENSE)
    return listed or thesaurus.closeness(one, other) >= _SAME_THING


def _matched(
    thesaurus: Thesaurus, terms: Sequence[str]
) -> dict[_Suspect, list[tuple[_Match, float]]]:
    """Return the best matches of every suspect for which the list has something to try."""
    split, lowered = [words_of(term) for term in terms], [term.lower() for term in terms]
    slots = {
        _Suspect(number, words[at], misspelt): _slot(words, at, at + 1)
        for number, words in enumerate(split)
        for at, misspelt in _suspects(thesaurus, terms[number], words)
    }
    fillings = _fillings(thesaurus, split, set(slots.values())) if slots else {}
    return {
        each: _best_matches(thesaurus, lowered, each, fillings[slot])
        for each, slot in slots.items()
        if slot in fillings
    }


def _is_capitalised(word: str, term: str, full: str) -> bool:
    """Whether `word` has a capital in its `term`, as a name does, while `full` has none."""
    return full.islower() and any(w.istitle() and word in words_of(w) for w in term.split())


def find_variants(thesaurus: Thesaurus, terms: Sequence[str], opinions: Opinions) -> list[Variant]:
    """Return each misspelt or shortened term with its best matches, which share the probability."""
    matched, found = _matched(thesaurus, terms), dict[int, list[Variant]]()
    asked = sorted(
        {
            (suspect.word, " ".join(match.words))
            for suspect, best in matched.items()
            for match, _ in best
            if match.kind == ACRONYM
        }
    )
    heard = dict(zip(asked, opinions(asked), strict=True)) if asked else {}

    def weighed(suspect: _Suspect, match: _Match, by_letters: float) -> Variant:
        word, full = suspect.word, " ".join(match.words)
        capitalised = _is_capitalised(word, terms[suspect.term], terms[match.full])
        opinion = heard.get((word, full), 0.0)
        by_meaning = plausibility(thesaurus, match.kind, word, full, capitalised, opinion)
        return Variant(
            suspect.term, match.full, match.kind, min(by_letters, by_meaning), by_letters
        )

    for misspelt in (True, False):
        tried = {each: best for each, best in matched.items() if each.misspelt == misspelt and best}
        fewest = [min(accidents for _, accidents in best) for best in tried.values()]
        share = _share_of_variants(fewest, sum(each.misspelt == misspelt for each in matched))
        for suspect, best in tried.items():
            variants = [weighed(suspect, m, _MOST_PROBABLE * _posterior(share, a)) for m, a in best]
            shared = _shared(thesaurus, terms, variants)
            found[suspect.term] = max(found.get(suspect.term, []), shared, key=_surest)
    return [variant for variants in found.values() for variant in variants]


def _shared(thesaurus: Thesaurus, terms: Sequence[str], tied: list[Variant]) -> list[Variant]:
    """Divide the probability among the likely matches, unless they all name one thing."""
    likely = [terms[each.full].lower() for each in tied if each.probability >= LIKELY]
    if all(_is_same_thing(thesaurus, likely[0], other) for other in likely[1:]):
        return tied
    return [each._replace(probability=each.probability / len(likely)) for each in tied]


def _surest(variants: list[Variant]) -> tuple[float, float]:
    return max(((each.probability, each.by_letters) for each in variants), default=(0.0, 0.0))
