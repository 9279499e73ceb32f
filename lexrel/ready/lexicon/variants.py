"""Finds the misspellings, acronyms and abbreviations that stand for another term of their list.

No dictionary lists them. So for each suspect word, the list is searched for a term that is the same
but for that word, and whose letters match it there. The match counts less if many terms could match
by accident, and only as far as the meanings agree too.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from lexrel.ready.lexicon import matching
from lexrel.ready.lexicon.forms import with_lemmas, words_of
from lexrel.ready.lexicon.matching import ABBREVIATION, ACRONYM, MISSPELLING, MOST_EDITS
from lexrel.ready.lexicon.meanings import MAIN_SENSE
from lexrel.ready.lexicon.swapping import PART_NUMBER
from lexrel.ready.lexicon.thesaurus import Thesaurus

# A misspelt word has at least the first number of letters, and its whole term the second.
_MIN_WORD_LETTERS, _MIN_TERM_LETTERS = 4, 5
_SHORT_WORD = re.compile(f"[a-z]{{2,{matching.LONGEST_SHORT_FORM}}}")
# A part number, or a name with a capital inside such as AirTag, is written so on purpose.
_DELIBERATE = re.compile(rf"{PART_NUMBER.pattern}|\w*[a-z][A-Z]\w*")
_MAX_EXPANSION_WORDS = 8
# Accidental matches are estimated as if at least this many terms began with each letter. Otherwise
# any match in a list of two terms would look certain.
_MIN_RIVALS = 4
_MAX_PROBABILITY = 0.97
# From this probability on, a term is taken for a form or a variant of another.
LIKELY = 0.5
# Two matching terms with this cosine name one thing, so they do not compete for a variant.
_SAME_THING_COSINE = 0.85

# A function that returns the network's log odds that each of some pairs are synonyms.
SynonymLogOdds: TypeAlias = Callable[[list[tuple[str, str]]], Sequence[float]]
# A gap in a term: the words before it, the words after it, and the first letter inside it.
_Slot: TypeAlias = tuple[tuple[str, ...], tuple[str, ...], str]
# The position of a term in the list, and the words that it has in a slot.
_Filler: TypeAlias = tuple[int, list[str]]


class Variant(NamedTuple):
    """A term of a list that is another one misspelt or shortened."""

    # These two are positions in the list: the misspelt or shortened term, and what it stands for.
    short: int
    full: int
    kind: str
    probability: float
    # The probability by their letters alone. Where only that is high, the pair is worth a review.
    by_letters: float


class _Suspect(NamedTuple):
    """A word that may be a variant, with the position of its term in the list."""

    term: int
    word: str
    # Whether it is tried as a misspelling. If not, it is tried as an acronym or an abbreviation.
    misspelt: bool


class _Match(NamedTuple):
    """A term whose letters match a suspect word."""

    # How likely such a match is to be an accident. The best match has the lowest chance.
    chance: float
    kind: str
    # The position of the term, and those of its words that the suspect word would stand for.
    full: int
    words: list[str]


def _slot(words: list[str], start: int, end: int) -> _Slot:
    return tuple(words[:start]), tuple(words[end:]), words[start][0]


def _suspects(thesaurus: Thesaurus, number: int, term: str) -> Iterator[tuple[_Suspect, _Slot]]:
    """Yield each word of a term that may be misspelt or shortened, with the slot that it fills."""
    words = words_of(term)
    deliberate = {word for text in _DELIBERATE.findall(term) for word in words_of(text)}
    for at, word in enumerate(words):
        if not word.isalpha() or word in deliberate:
            continue
        is_long = len(word) >= _MIN_WORD_LETTERS and sum(map(len, words)) >= _MIN_TERM_LETTERS
        if is_long and thesaurus.may_be_misspelt(word):
            yield _Suspect(number, word, misspelt=True), _slot(words, at, at + 1)
        # Two letters before a noun are mostly a brand, as in "ge oven".
        is_short = _SHORT_WORD.fullmatch(word) and (len(word) > 2 or len(words) == 1)
        if is_short and not thesaurus.is_dictionary_word(word):
            yield _Suspect(number, word, misspelt=False), _slot(words, at, at + 1)


def _fillers(
    thesaurus: Thesaurus, terms: Sequence[str], slots: set[_Slot]
) -> dict[_Slot, list[_Filler]]:
    """Return, for each of the slots, the terms that fill it with correctly spelt words."""
    found = defaultdict(list)
    for number, words in enumerate(map(words_of, terms)):
        for start in range(len(words)):
            for end in range(start + 1, min(len(words), start + _MAX_EXPANSION_WORDS) + 1):
                if not thesaurus.passes_spell_check(words[end - 1]):
                    break
                if (slot := _slot(words, start, end)) in slots:
                    found[slot].append((number, words[start:end]))
    return found


def _match_misspelling(thesaurus: Thesaurus, word: str, fillers: list[_Filler]) -> Iterator[_Match]:
    """Yield the fillers that the word may misspell, also as a plural or two words run together."""
    texts = ["".join(words) if len(words) <= 2 else "" for _, words in fillers]
    for spelling in with_lemmas(thesaurus.forms, word):
        near = process.extract_iter(spelling, texts, scorer=OSA.distance, score_cutoff=MOST_EDITS)
        for text, edits, at in near:
            # A compound may be only one edit away, since two turn fusionbomb into "fission bomb".
            is_near = len(fillers[at][1]) == 1 or (text and edits == 1)
            if is_near and (chance := matching.misspelling_chance(spelling, text)):
                yield _Match(chance, MISSPELLING, *fillers[at])


def _match_short_form(thesaurus: Thesaurus, word: str, fillers: list[_Filler]) -> Iterator[_Match]:
    """Yield the fillers that the word may be an acronym or an abbreviation of."""
    texts = ["".join(words) for _, words in fillers]
    # Only a text that has all of the word's letters, in their order, can match.
    holding = process.extract_iter(word, texts, scorer=LCSseq.similarity, score_cutoff=len(word))
    for full, words in (fillers[at] for _, _, at in holding):
        # The hp of "hp printer" does not stand for the start of "hp photo printer".
        may_be_acronym = len(words) > 1 and word not in words
        if may_be_acronym and (chance := matching.acronym_chance(word, words)):
            yield _Match(chance, ACRONYM, full, words)
        # A word that WordNet has, such as peru, abbreviates nothing.
        may_abbreviate = len(words) == 1 and thesaurus.senses.number(word) is None
        if may_abbreviate and (chance := matching.abbreviation_chance(word, *words)):
            yield _Match(chance, ABBREVIATION, full, words)


def _vector_factor(thesaurus: Thesaurus, word: str, match: _Match) -> float:
    """Return a factor for the chance of an accident, which is below 1 if the vectors lie near."""
    if match.kind == MISSPELLING or not thesaurus.has_vector(word):
        return 1.0
    # An abbreviation lies fairly near to any word that begins as it does, so it needs more.
    neutral_cosine = 0.15 if match.kind == ACRONYM else 0.4
    return min(10 ** (5 * (neutral_cosine - thesaurus.closeness(word, " ".join(match.words)))), 1)


def _best_matches(
    thesaurus: Thesaurus, terms: Sequence[str], suspect: _Suspect, fillers: list[_Filler]
) -> list[_Match]:
    """Return a suspect's best match, and any that tie with it.

    Their `chance` is now the number of equally good matches to expect by accident in this list.
    """
    term, word = terms[suspect.term].lower(), suspect.word
    find = _match_misspelling if suspect.misspelt else _match_short_form
    found = find(thesaurus, word, fillers)
    matches = [each for each in found if not thesaurus.share_a_base(term, terms[each.full].lower())]
    # If WordNet lists the two as synonyms, that is better evidence than their letters.
    if not matches or any(thesaurus.share_a_sense(term, terms[m.full].lower()) for m in matches):
        return []
    best = min(matches)
    rivals = max(sum(len(words) == len(best.words) for _, words in fillers), _MIN_RIVALS)
    tied = {match.full: match for match in matches if match.chance == best.chance}.values()
    return [m._replace(chance=rivals * m.chance * _vector_factor(thesaurus, word, m)) for m in tied]


def _posterior(prior: float, match: _Match) -> float:
    """Return the probability that a match from `_best_matches` is no accident."""
    return prior / (prior + (1 - prior) * match.chance)


def _estimate_prior(matches_of_suspects: list[list[_Match]]) -> float:
    """Estimate the share of the suspects whose full term is in the list, by rounds of EM."""
    best, prior = [min(matches) for matches in matches_of_suspects if matches], 0.5
    for _ in range(10):
        prior = (1 + sum(_posterior(prior, m) for m in best)) / (2 + len(matches_of_suspects))
    return prior


def _is_written_as_name(word: str, term: str, full: str) -> bool:
    """Whether `word` has a capital in its `term`, as a name does, while `full` has none."""
    return full.islower() and any(w.istitle() and word in words_of(w) for w in term.split())


def _split_among_rivals(
    thesaurus: Thesaurus, terms: Sequence[str], tied: list[Variant]
) -> list[Variant]:
    """Divide the probability among a term's likely matches, unless they all name one thing."""
    likely = [terms[each.full].lower() for each in tied if each.probability >= LIKELY]
    if all(
        thesaurus.are_forms_or_synonyms(likely[0], other, MAIN_SENSE)
        or thesaurus.closeness(likely[0], other) >= _SAME_THING_COSINE
        for other in likely[1:]
    ):
        return tied
    return [each._replace(probability=each.probability / len(likely)) for each in tied]


def _best_score(variants: list[Variant]) -> tuple[float, float]:
    return max(((each.probability, each.by_letters) for each in variants), default=(0.0, 0.0))


def find_variants(
    thesaurus: Thesaurus, terms: Sequence[str], log_odds: SynonymLogOdds
) -> list[Variant]:
    """Return each misspelt or shortened term with its best matches. Letter case counts."""
    slots = dict(each for numbered in enumerate(terms) for each in _suspects(thesaurus, *numbered))
    fillers = _fillers(thesaurus, terms, set(slots.values())) if slots else {}
    if not fillers:
        return []
    matches = {
        suspect: _best_matches(thesaurus, terms, suspect, fillers[slot])
        for suspect, slot in slots.items()
        if slot in fillers
    }
    # The network is asked about all the acronyms in one batch.
    every_match = ((suspect.word, m) for suspect in matches for m in matches[suspect])
    acronyms = sorted({(word, " ".join(m.words)) for word, m in every_match if m.kind == ACRONYM})
    acronym_log_odds = dict(zip(acronyms, log_odds(acronyms), strict=True)) if acronyms else {}

    def as_variant(suspect: _Suspect, match: _Match, prior: float) -> Variant:
        pair = suspect.word, " ".join(match.words)
        is_name = _is_written_as_name(suspect.word, terms[suspect.term], terms[match.full])
        odds = acronym_log_odds.get(pair, 0.0)
        by_meaning = matching.plausibility(thesaurus, match.kind, *pair, is_name, odds)
        by_letters = _MAX_PROBABILITY * _posterior(prior, match)
        probability = min(by_letters, by_meaning)
        return Variant(suspect.term, match.full, match.kind, probability, by_letters)

    found: dict[int, list[Variant]] = {}
    # A list may be full of typos and have no acronyms, so the two kinds get a prior each.
    for misspelt in (True, False):
        suspects = [suspect for suspect in matches if suspect.misspelt == misspelt]
        prior = _estimate_prior([matches[suspect] for suspect in suspects])
        for suspect in filter(matches.get, suspects):
            tied = [as_variant(suspect, match, prior) for match in matches[suspect]]
            variants = _split_among_rivals(thesaurus, terms, tied)
            # Of a term's suspect words, only the one with the best match counts.
            found[suspect.term] = max(found.get(suspect.term, []), variants, key=_best_score)
    return [variant for variants in found.values() for variant in variants]
