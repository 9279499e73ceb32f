"""Each term's likely parents, guessed in rounds. A round knows the tree that the last one guessed."""

from collections.abc import Generator, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from lexrel.progress import track
from lexrel.uses.answers import Answerer
from lexrel.uses.taxonomy.clues import Clues, TermList, best_matches, cosines, saturated
from lexrel.vectors.table import unit_length

ROUNDS = 4
# A term has this many candidates until the judge is asked, and from then on that many.
_WIDE, _JUDGED = 48, 16
_FIRST_JUDGED_ROUND = 2
_GENERAL = 32


class Guess(NamedTuple):
    """A row for each term. Where it has too few candidates, its own number fills the row."""

    candidates: np.ndarray
    probabilities: np.ndarray

    def of(self, terms: np.ndarray, parents: np.ndarray) -> np.ndarray:
        """Return the probability of each of these edges."""
        total = np.zeros(np.broadcast_shapes(terms.shape, parents.shape), np.float32)
        for column, probabilities in zip(self.candidates.T, self.probabilities.T, strict=True):
            total += (column[terms] == parents) * probabilities[terms]
        return total

    def best(self, count: int) -> "Guess":
        order = np.argsort(-self.probabilities, axis=1, kind="stable")[:, :count]
        return Guess(*(np.take_along_axis(array, order, 1) for array in self))

    def handed_up(self, amounts: np.ndarray) -> np.ndarray:
        """Return for each term the expected sum of its children's rows of `amounts`."""
        total = np.zeros_like(amounts)
        for column, probabilities in zip(self.candidates.T, self.probabilities.T, strict=True):
            np.add.at(total, column, amounts * probabilities[:, None])
        return total


def _table(rows: Iterable[Iterable[int]], width: int) -> np.ndarray:
    kept = ([n for n in dict.fromkeys(row) if n != term][:width] for term, row in enumerate(rows))
    return np.array([row + [term] * (width - len(row)) for term, row in enumerate(kept)])


def _from_guess(listed: TermList, guess: Guess, candidates: np.ndarray) -> Clues:
    """Return the clues in the guessed tree, above all how general each term is in this list."""
    terms = np.arange(len(candidates))[:, None]
    own, ones = guess.of(terms, candidates), np.ones((len(terms), 1), np.float32)
    children = guess.handed_up(ones)
    descendants = guess.handed_up(1 + guess.handed_up(1 + children))[:, 0]
    # The term's own vote is taken out, so that a guess does not confirm itself.
    others = np.maximum(children[candidates, 0] - own, 0)
    family = guess.handed_up(listed.centred)
    towards = cosines(listed.centred, family, candidates)
    squared = (family**2).sum(axis=1)[candidates] - 2 * own * towards + own**2
    votes = np.stack([guess.of(n[:, None], candidates) for n in listed.neighbours.T], axis=2)
    steps = list(zip(guess.candidates.T[:, :, None], guess.probabilities.T[:, :, None], strict=True))
    placed = guess.probabilities.sum(axis=1)
    return {
        "last guess": own,
        "last guess, reversed": guess.of(candidates, terms),
        "parent: children": saturated(others),
        "parent: has children": np.minimum(others, 1),
        "parent: descendants": saturated(descendants[candidates] / 3),
        "parent: placed": placed[candidates],
        "term: children": saturated(children),
        "term: descendants": saturated(descendants[:, None] / 3),
        "mean cosine with children": (towards - own) / (others + 0.5),
        "cosine with children": (towards - own) / np.sqrt(np.maximum(squared, 0) + 0.1),
        "votes of neighbours": votes.mean(axis=2) ** 0.5,
        "votes of nearest": (votes * np.maximum(listed.nearness[:, None], 0) ** 2).max(axis=2),
        "grandparent": sum(chance * guess.of(step, candidates) for step, chance in steps),
        "sibling": sum(chance * guess.of(candidates, step) for step, chance in steps),
    }


def _from_judge(answerer: Answerer, terms: list[str], candidates: np.ndarray, asked: np.ndarray) -> Clues:
    rows, columns = np.nonzero(asked)
    pairs = ((terms[term], terms[parent]) for term, parent in zip(rows, candidates[asked], strict=True))
    found = {label: np.zeros(candidates.shape, np.float32) for label in ("hypernym", "hyponym", "synonym", "sibling", "holonym")}
    answers = track(answerer.answers(pairs, bool(answerer.judge.fine_labels), warn=False), "judging parents", len(rows))
    for answer, row, column in zip(answers, rows, columns, strict=True):
        for label, values in found.items():
            values[row, column] = answer.probabilities.get(label, 0)
    times = np.bincount(candidates[asked], minlength=len(terms))
    general = {}
    for label in ("hypernym", "sibling", "hyponym"):
        total = np.bincount(candidates[asked], found[label][asked], len(terms))
        general[f"parent: mean {label}"] = 2 * (total / (times + 2))[candidates]
        general[f"parent: total {label}"] = saturated(total)[candidates]
        general[f"parent: own {label}"] = 2 * found[label].mean(axis=1)[candidates]
    return general | found | {f"log {label}": np.log(values + 0.002) / 3 for label, values in found.items()}


def rounds(
    answerer: Answerer, listed: TermList, root: int | None, known: Mapping[int, int]
) -> Generator[tuple[np.ndarray, Clues], np.ndarray, Guess]:
    """Yield each round's candidates with their clues, and be sent the candidates' probabilities.

    `known` gives the parents that are settled. A term that is its own parent there has none.
    """
    count = len(listed.terms)
    own = np.arange(count)[:, None]
    rooted = [] if root is None else [root]
    general = best_matches(listed.centred, _GENERAL, 0.15 * listed.breadth)
    proposed = [
        [*rooted, *suggested, *near[:8], *wide]
        for suggested, wide, near in zip(listed.suggested(), general.tolist(), listed.neighbours.tolist(), strict=True)
    ]
    guess, fixed = None, {}
    for number in range(ROUNDS):
        width = _WIDE if number < _FIRST_JUDGED_ROUND else _JUDGED
        if number <= _FIRST_JUDGED_ROUND:
            candidates = _table(([known[n]] if n in known else row for n, row in enumerate(proposed)), width)
            settled = np.isin(own, list(known))
            asked = (candidates != own) & ~settled
            fixed = listed.clues(np.where(asked, candidates, own))
            fixed |= {"parent: root": candidates == root, "root given": np.array(root is not None)}
            fixed["size"] = np.array(np.log(min(max(count, 20), 1000)) / 3)
            fixed["share known"] = np.array(len(known) / count)
            fixed["parent: known"] = settled[candidates, 0]
        if number == _FIRST_JUDGED_ROUND:
            fixed |= _from_judge(answerer, listed.terms, candidates, asked)
        clues = fixed | (_from_guess(listed, guess.best(5), candidates) if guess else {})
        probabilities = yield np.where(asked, candidates, own), clues
        guess = Guess(candidates, np.where(settled, candidates != own, probabilities).astype(np.float32))
        best = guess.best(_JUDGED).candidates
        if number == 0:
            children = guess.handed_up(np.ones((count, 1)))[:, 0]
            general = best_matches(listed.centred, _GENERAL, 0.15 * np.log(children + 0.3))
            best = np.hstack([best, best[listed.neighbours, 0], best[best[:, 0], :2], general])
        proposed = [[*rooted, *row] if number == 0 else row for row in best.tolist()]
    return guess
