"""Gives each term of a list its parent, keeping to the user's tree, root and corrections."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.pairs.formats.tree import MAX_TERMS, PATH_SIGN, Tree
from lexrel.pairs.terms import MAX_TERM_LENGTH
from lexrel.progress import first_few
from lexrel.uses.answers import Answerer
from lexrel.uses.review import ReviewRow, other_label
from lexrel.uses.taxonomy.clues import TermList
from lexrel.uses.taxonomy.forest import best_forest
from lexrel.uses.taxonomy.guess import Chances
from lexrel.uses.taxonomy.names import singular_words
from lexrel.uses.taxonomy.rounds import Rounds
from lexrel.uses.taxonomy.weights import Scorer, kind_of, shipped_weights

# The review lists a parent that was not chosen if it has this probability.
_NEAR_MISS = 0.1


class Placement(NamedTuple):
    term: str
    parent: str | None
    # The probability that this is the term's parent, or 0 if it has none.
    probability: float


class Taxonomy(NamedTuple):
    rows: list[Placement]
    # Each new edge, the least probable first, and then the near misses, the likeliest first.
    review: list[ReviewRow]


def _weigh(
    answerer: Answerer,
    terms: list[str],
    root: int | None,
    known: Mapping[int, int],
    scorers: Sequence[Scorer],
) -> Chances:
    if len(terms) < 2 or len(known) == len(terms):
        return {t: {p: 1.0} if (p := known.get(t, t)) != t else {} for t in range(len(terms))}
    answerer.warn_if_foreign(terms)
    # Corrections come in afterwards, so that mending one edge does not move others.
    uncorrected = copy.copy(answerer)
    uncorrected.corrections = {}
    rounds = Rounds(uncorrected, TermList(answerer.judge, terms), root, known)
    for scorer in scorers:
        guess = rounds.weighed(scorer.probabilities(rounds.clues, rounds.asked))
    return guess.chances()


def _choose(
    terms: list[str],
    chances: Chances,
    known: Mapping[int, int],
    corrected: Mapping[tuple[int, int], str],
) -> dict[int, int]:
    """Return the best forest that keeps to the corrections, which are written into `chances`."""
    demanded = defaultdict(list)
    for (term, parent), label in corrected.items():
        if term in known or term == parent:
            continue
        if label == "hypernym":
            demanded[term].append(parent)
        else:
            chances[term].pop(parent, None)
    # No sum of probabilities outweighs an edge that the user gave. Of several such parents, the
    # likeliest is the nearest.
    options = chances | {
        term: {parent: len(terms) + chances[term].get(parent, 0) for parent in parents}
        for term, parents in demanded.items()
    }
    # The known edges are all kept, since they lead only to known terms and so close no cycle.
    parents = best_forest(options)
    if lost := [terms[term] for term in demanded if term not in parents]:
        raise LexrelError(
            f"the corrections make a cycle, which puts {first_few(lost)} below itself"
        )
    chances |= {term: {parents[term]: 1.0} for term in demanded}
    return parents


def _above(parents: Mapping[int, int], term: int) -> Iterator[int]:
    while term in parents:
        yield (term := parents[term])


def _in_line(parents: Mapping[int, int], one: int, other: int) -> bool:
    return one in _above(parents, other) or other in _above(parents, one)


def _review(
    labels: Sequence[str], terms: list[str], chances: Chances, parents: Mapping[int, int]
) -> list[ReviewRow]:
    apart = other_label(labels, "hypernym", "hyponym")
    edges, misses = [], []
    for term, found in chances.items():
        for parent, p in found.items():
            if parents.get(term) == parent:
                edges.append(ReviewRow(terms[term], terms[parent], "hypernym", p, ""))
            # Given back as a correction, a near miss must not contradict the tree.
            elif apart and p >= _NEAR_MISS and not _in_line(parents, term, parent):
                misses.append(ReviewRow(terms[term], terms[parent], apart, p, "near miss"))
    edges.sort(key=lambda row: row.probability)
    return edges + sorted(misses, key=lambda row: -row.probability)


def find_taxonomy(
    answerer: Answerer,
    given: Iterable[str],
    root: str | None,
    least: float | None,
    existing: Tree,
) -> Taxonomy:
    """Place the terms that `existing` lacks, under parents whose probability is `least` or more."""
    answerer.need_label("hypernym", "taxonomy")
    judge, weights = answerer.judge, shipped_weights(kind_of(answerer.judge))
    least = weights.least if least is None else least
    if not 0 <= least <= 1:
        raise LexrelError(f"the least probability must be from 0 to 1, not {least}")
    spellings: dict[str, None] = {}
    for term in chain(existing, given):
        spellings[term] = None
        if len(spellings) > MAX_TERMS:
            raise LexrelError(f"there are more than {MAX_TERMS:,} terms, which is the limit")

    def key(term: str) -> tuple[str, ...]:
        return singular_words(judge.thesaurus, term) if judge.ignores_case else (term,)

    # The forms of a term share one place, which goes by the first of them.
    first = {key(term): term for term in reversed(spellings)}
    stands_for = {term: term if term in existing else first[key(term)] for term in spellings}
    # The terms are sorted, so that the order of the list decides no tie.
    shown = sorted(set(stands_for.values()), key=lambda term: (key(term), term))
    numbers = {term: number for number, term in enumerate(shown)}
    known = {numbers[term]: numbers[parent or term] for term, parent in existing.items()}
    top = None
    if root is not None:
        if not (name := stands_for.get(root) or first.get(key(answerer.as_read(root)))):
            raise LexrelError(f"the root {root!r} is not in the list; add it, or name another")
        top = numbers[name]
        if known.setdefault(top, top) != top:
            raise LexrelError(
                f"the root {name!r} stands under {existing[name]!r} in the given tree"
            )
    # A term that is named by its path, such as "Men > Shoes", is read as a phrase.
    terms = [" ".join(term.split(PATH_SIGN)[-2:])[-MAX_TERM_LENGTH:] for term in shown]
    places = [numbers[stands_for[term]] for term in spellings]
    labelled = answerer.corrected_pairs([t.lower() if judge.ignores_case else t for t in spellings])
    corrected = {(places[term], places[parent]): said for (term, parent), said in labelled.items()}
    chances = _weigh(answerer, terms, top, known, weights.rounds)
    chosen = _choose(shown, chances, known, corrected)
    parents = {term: parent for term, parent in chosen.items() if chances[term][parent] >= least}

    def placed(term: str) -> Placement:
        if (parent := parents.get(number := numbers[stands_for[term]])) is None:
            return Placement(term, None, 0.0)
        return Placement(term, shown[parent], chances[number][parent])

    new = {term: found for term, found in chances.items() if term not in known}
    return Taxonomy(list(map(placed, spellings)), _review(answerer.relations, shown, new, parents))
