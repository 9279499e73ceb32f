"""Each term's likely parents, guessed in rounds. A round sees the tree that the last one guessed.

Two rounds weigh many candidates by cheap clues. The judge, which is slow, is then asked about the
best few, and two more rounds weigh those.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from lexrel.progress import track
from lexrel.ready.neighbours import best_matches
from lexrel.uses.answers import Answerer
from lexrel.uses.taxonomy.clues import TermList
from lexrel.uses.taxonomy.guess import Guess

ROUNDS = 4
# A term has this many candidates at first, and the judge is asked about that many at most.
_WIDE, _JUDGED = 48, 16
# The judge is not asked about a candidate that has less than this share of the best's probability.
_HOPELESS = 0.002
# A term's candidates include this many neighbours, and that many near and general terms. Among the
# latter, a unit of generality is worth this much cosine.
_NEAR, _GENERAL, _GENERALITY = 8, 32, 0.15
# Only this many of a term's guessed parents give clues to the next round.
_HEEDED = 5
_HEARD = ("hypernym", "hyponym", "synonym", "sibling", "holonym")
_SYNONYMS = 0.5
# How far these clues can be trusted depends on how many of the list's terms have them.
_TYPICAL = ("ends in parent", "direct path, term to parent")
# These clues of a guessed tree are also taken from the judge's answers alone.
_AMONG_ANSWERS = (
    "guessed grandparent",
    "guessed sibling",
    "votes of neighbours",
    "cosine with children",
)


class Rounds:
    """Holds the `candidates` and `clues` of the coming round, until it is `weighed`.

    `known` gives the parents that are settled. A term that is its own parent there has none.
    """

    def __init__(
        self, answerer: Answerer, listed: TermList, root: int | None, known: Mapping[int, int]
    ) -> None:
        self._answerer, self._listed, self._root, self._known = answerer, listed, root, known
        self._own = np.arange(len(listed.terms))[:, None]
        self._settled = np.isin(self._own, list(known))
        self._number = 0
        near = np.hstack([listed.neighbours[:, :_NEAR], self._general(listed.breadth)]).tolist()
        self._propose(map(list.__add__, listed.suggested(), near), _WIDE)
        self.clues = self._lasting

    @property
    def asked(self) -> np.ndarray:
        """Which of the candidates are to be weighed."""
        return (self.candidates != self._own) & ~self._settled

    def weighed(self, probabilities: np.ndarray) -> Guess:
        """Take the candidates' probabilities, prepare the next round, and return the guess."""
        guess = self._guess(probabilities)
        best, chances = guess.best(_JUDGED)
        self._number += 1
        if self._number == 1:
            # The neighbours' parents join, and so do the grandparents and the new general terms.
            general = self._general(np.log(guess.children()[:, 0] + 0.3))
            wider = [best, best[self._listed.neighbours, 0], best[best[:, 0], :2], general]
            self._propose(np.hstack(wider).tolist(), _WIDE)
        elif self._number == 2:
            hopeless = chances < _HOPELESS * chances[:, :1]
            self._propose(np.where(hopeless, self._own, best).tolist(), _JUDGED)
            self._ask_the_judge()
        self.clues = self._lasting | guess.best(_HEEDED).clues(self._listed, self.candidates)
        return guess

    def _guess(self, probabilities: np.ndarray) -> Guess:
        given = self._settled & (self.candidates != self._own)
        return Guess(self.candidates, np.where(given, np.float32(1), probabilities * self.asked))

    def _general(self, generality: np.ndarray) -> np.ndarray:
        return best_matches(self._listed.centred, _GENERAL, _GENERALITY * generality)[0]

    def _propose(self, proposed: Iterable[list[int]], width: int) -> None:
        rooted = [] if self._root is None else [self._root]
        self.clues = self._lasting = {}  # The old ones are freed first, since they are large.
        self.candidates = self._own.repeat(width, axis=1)
        for term, row in enumerate(proposed):
            offered = [self._known[term]] if term in self._known else rooted + row
            kept = [other for other in dict.fromkeys(offered) if other != term][:width]
            self.candidates[term, : len(kept)] = kept
        self._lasting = self._listed.clues(np.where(self.asked, self.candidates, self._own)) | {
            "root given": np.array(self._root is not None),
            "parent: root": self.candidates == self._root,
            "share settled": self._settled.mean(),
            "parent: settled": self._settled[self.candidates, 0],
        }
        for clue in filter(self._lasting.__contains__, _TYPICAL):
            share = self._lasting[clue].max(axis=1).sum() / np.float32(np.sum(~self._settled) + 5)
            self._lasting[f"{clue}, as is typical"] = share * self._lasting[clue]

    def _ask_the_judge(self) -> None:
        terms, (rows, columns) = self._listed.terms, np.nonzero(self.asked)
        parents = self.candidates[rows, columns]
        pairs = (
            (terms[term], terms[parent])
            for term, parent in zip(rows.tolist(), parents, strict=True)
        )
        answers = self._answerer.answers(pairs, bool(self._answerer.judge.fine_labels), warn=False)
        heard = np.zeros((len(_HEARD), *self.candidates.shape), np.float32)
        for at, answer in enumerate(track(answers, "judging parents", len(rows))):
            said, term, column = answer.probabilities, rows[at], columns[at]
            heard[:, term, column] = [said.get(label, 0) for label in _HEARD]
            # A synonym is no parent. But "Sofas" may well stand under "Sofas & Couches".
            alike = said.get("synonym", 0) + said.get("form", 0) >= _SYNONYMS
            if alike and len(self._listed.names[parents[at]].phrases) == 1:
                self.candidates[term, column] = term
        for label, values in zip(_HEARD, heard, strict=True):
            self._lasting |= {label: values, f"log {label}": np.log(values + 0.002) / 3}
        among = self._guess(heard[0]).best(_JUDGED // 2).clues(self._listed, self.candidates)
        self._lasting |= {f"judged: {clue}": np.minimum(among[clue], 2) for clue in _AMONG_ANSWERS}
        # A model that was trained on the list's subject shows by its decided answers.
        hypernym = heard[0, rows, columns]
        decided = (np.sum(hypernym**2) + 0.5) / (np.sum(hypernym) + 1)
        self._lasting |= {"decided": 4 * decided - 2, "decided hypernym": 4 * decided**3 * heard[0]}
