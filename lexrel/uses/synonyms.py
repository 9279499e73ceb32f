"""The groups of a list's terms that a search engine may treat as one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from string import punctuation
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.pairs.formats.solr import has_stop_word, is_erased
from lexrel.pairs.formats.word_list import MAX_TERMS
from lexrel.progress import first_few, notify, track
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.uses.answers import Answerer
from lexrel.uses.corrections import corrected_as, is_alike
from lexrel.uses.grouping import Grouping, Pair, ordered


class Synonyms(NamedTuple):
    groups: list[list[str]]
    # Each merged pair with its probability, the least probable first.
    links: list[tuple[str, str, float]]


def _note(terms: Sequence[str], said: str) -> None:
    if terms:
        notify(f"note: {said}: {first_few(terms)}")


def _fit_for_rules(spelt: dict[str, str], keep_stop_words: bool) -> dict[str, str]:
    """Drop the terms that would spoil a search engine's synonyms file, and name them in a note."""
    erased = {
        term
        for term in spelt
        if is_erased(term) or term.lower().strip(punctuation) in FUNCTION_WORDS
    }
    stopped = {term for term in spelt if has_stop_word(term) and not keep_stop_words} - erased
    _note(
        [shown for term, shown in spelt.items() if term in erased],
        "left out, since a search engine would erase them or take them for common words",
    )
    _note(
        [shown for term, shown in spelt.items() if term in stopped],
        "left out for their stop words, which only an engine with no stop filter takes "
        "(--keep-stop-words)",
    )
    return {term: spelt[term] for term in spelt if term not in erased and term not in stopped}


def _corrected_pairs(answerer: Answerer, terms: Sequence[str]) -> dict[Pair, bool]:
    """Return each pair that a correction covers, with whether the user has called it alike."""
    covered = defaultdict(list)
    for number, term in enumerate(terms) if answerer.corrections else ():
        for name in corrected_as(answerer.corrections, answerer.judge.thesaurus, term):
            covered[name].append(number)
    named = dict.fromkeys(name for pair in answerer.corrections for name in pair)
    _note(
        [name for name in named if name not in covered],
        "corrections have no effect for terms that are not in the list, or were left out",
    )
    return {
        ordered(one, other): is_alike(label)
        for left, right in answerer.corrections
        for one, other in product(covered.get(left, ()), covered.get(right, ()))
        if one != other and (label := answerer.correction(terms[one], terms[other]))
    }


def _distinct_terms(answerer: Answerer, given: Iterable[str]) -> dict[str, str]:
    """Map each term, as the model reads it, to its first spelling in the list."""
    spelt: dict[str, str] = {}
    for term in given:
        spelt.setdefault(answerer.as_read(term), term)
        if len(spelt) > MAX_TERMS:
            raise LexrelError(f"there are more than {MAX_TERMS:,} terms, which is the limit")
    return spelt


def find_synonyms(
    answerer: Answerer, given: Iterable[str], least: float | None, keep_stop_words: bool
) -> Synonyms:
    """Group the terms whose probability of being synonyms is `least` or more."""
    answerer.need_relations("synonyms")
    if "synonym" not in answerer.relations:
        raise LexrelError(f"the model has no label synonym, only {', '.join(answerer.relations)}")
    if least is None:
        least = answerer.judge.merge_probability
    if not 0 < least <= 1:
        raise LexrelError(f"the least probability must be above 0 and at most 1, not {least}")
    spelt = _fit_for_rules(_distinct_terms(answerer, given), keep_stop_words)
    # The terms are sorted, so that the order of the list decides no tie.
    terms = sorted(spelt)
    shown, corrected = [spelt[term] for term in terms], _corrected_pairs(answerer, terms)
    if len(terms) < 2:
        return Synonyms([], [])
    answerer.warn_if_foreign(terms)

    def alikeness(pairs: list[Pair]) -> Iterator[float]:
        answers = answerer.answers(((shown[a], shown[b]) for a, b in pairs), warn=False)
        for answer in track(answers, "judging pairs", len(pairs)):
            probability = answer.probabilities["synonym"]
            # A pair below half of the limit can't be merged anyway, so it needs no closer look.
            if probability >= least / 2 and answer.source != "correction":
                probability *= answerer.judge.interchangeability(answer.left, answer.right)
            yield probability

    grouping = Grouping(alikeness, {p for p, alike in corrected.items() if not alike}, least)
    refused = grouping.bind(sorted(pair for pair, alike in corrected.items() if alike))
    for (left, right), (one, other) in refused.items():
        notify(
            f"warning: the corrections contradict each other: {shown[left]!r} and "
            f"{shown[right]!r} are not merged, since that would join {shown[one]!r} and "
            f"{shown[other]!r}, which they set apart"
        )
    grouping.merge(answerer.judge.candidate_pairs(terms))
    place = {written: place for place, written in enumerate(spelt.values())}
    groups = (
        sorted((shown[n] for n in group), key=place.__getitem__) for group in grouping.groups()
    )
    return Synonyms(
        sorted(groups, key=lambda group: place[group[0]]),
        [(shown[a], shown[b], probability) for probability, a, b in grouping.links()],
    )
