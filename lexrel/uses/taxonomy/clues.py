"""The clues to a term's parent that can be read off the list, before any tree is guessed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from math import log
from typing import TypeAlias

import numpy as np

from lexrel.ready.neighbours import best_matches, embed_many
from lexrel.uses.judge import Judge
from lexrel.uses.taxonomy.names import Phrase, read_name, wording
from lexrel.uses.taxonomy.paths import Paths
from lexrel.vectors.table import Matrix, unit_length

# Each clue's values, in an array with a row for each term and a column for each of its candidates.
Clues: TypeAlias = dict[str, np.ndarray]

_NEIGHBOURS = 12
# This share of the list's mean vector, which is its common subject, is taken out of each vector.
_CENTRING = 0.7
# Of the terms that hold a word, only this many of the shortest are tried as parents.
_MOST_TERMS_PER_WORD = 40
# A term's words suggest this many candidates, and so does the lexicon.
_SUGGESTED = 8
# Two terms are also compared word by word: by the head word, and this many of the rarest.
_RAREST_WORDS = 3


def saturated(counts: np.ndarray) -> np.ndarray:
    """Map counts to values below 3, so that a list with huge groups is not misjudged."""
    return 3 * counts / (counts + 4)


def cosines(rows: Matrix, others: Matrix, candidates: np.ndarray) -> np.ndarray:
    return np.column_stack([(rows * others[column]).sum(axis=1) for column in candidates.T])


class TermList:
    """Two terms or more, which are known by their positions."""

    def __init__(self, judge: Judge, terms: Sequence[str]) -> None:
        thesaurus, source = judge.thesaurus, judge.vectors_for_closeness()
        self.terms = terms
        self.names = names = [read_name(thesaurus, term) for term in terms]

        def embedded(texts: Sequence[str]) -> Matrix:
            texts = [text.lower() if judge.ignores_case else text for text in texts]
            return unit_length(embed_many(source, texts).rows(texts))

        self._vectors = embedded(terms)
        centre = self._vectors.mean(axis=0)
        self.centred = unit_length(self._vectors - _CENTRING * centre)
        self.neighbours, self.nearness = best_matches(self.centred, _NEIGHBOURS)
        counts = Counter(word for name in names for word in name.words)
        self._rarity = {word: 1 / (1 + log(count) / 2) for word, count in counts.items()}
        named = {phrase for name in names for phrase in name.phrases}
        self._longest_ending = [
            max(named & name.endings - {*name.phrases}, key=lambda end: (len(end), end), default=())
            for name in names
        ]
        rarest = [sorted(name.words, key=lambda word: (counts[word], word)) for name in names]
        compared = [
            word
            for name, words in zip(names, rarest, strict=True)
            for word in (name.phrases[-1][-1], *islice(cycle(words), _RAREST_WORDS))
        ]
        self._words = embedded(compared).reshape(len(terms), 1 + _RAREST_WORDS, -1)
        central = self._vectors @ unit_length(centre)
        own = {
            "words": [min(len(name.phrases[0]), 4) / 2 for name in names],
            "is one word": [len(name.key) == 1 for name in names],
            "is plural": [name.is_plural for name in names],
            "has conjunction": [len(name.phrases) > 1 for name in names],
            "ends in a term": list(map(bool, self._longest_ending)),
            "central": (central - central.mean()) / (central.std() + 0.01),
            "neighbour of many": saturated(
                np.bincount(self.neighbours.flat, minlength=len(terms)) / 4
            ),
            "nearest cosine": self.nearness[:, 0],
        }
        self._linked: list[dict[int, dict[str, float]]] = [{} for _ in terms]
        self._defined, below = None, np.zeros(len(terms))
        if thesaurus and judge.consults_lexicon:
            paths = Paths(thesaurus, terms, names)
            defined = embedded([paths.definition(n) or term for n, term in enumerate(terms)])
            self._defined = unit_length(defined - defined.mean(axis=0))
            self._linked, below = paths.clues, saturated(paths.terms_below())
            familiarities = ([thesaurus.meanings(w).familiarity for w in ws] for ws in rarest)
            own |= {
                "in lexicon": paths.whole,
                "terms below it in lexicon": below,
                "familiar": list(map(np.mean, familiarities)),
            }
        self._own = {clue: np.asarray(values, np.float32) for clue, values in own.items()}
        sharing = saturated(np.array([counts[words[0]] - 1 for words in rarest]))
        # This first guess at how general each term is only serves to pick candidates.
        self.breadth = (sharing + below) / 2 + self._own["central"]

    def suggested(self) -> Iterator[list[int]]:
        """Yield for each term the others that its words and the lexicon point to."""
        holding: dict[str, list[int]] = defaultdict(list)
        naming: dict[Phrase, list[int]] = defaultdict(list)
        for number, name in sorted(enumerate(self.names), key=lambda each: len(each[1].words)):
            for word in name.words:
                holding[word].append(number)
            for phrase in name.phrases:
                naming[phrase].append(number)
        for number, (name, linked) in enumerate(zip(self.names, self._linked, strict=True)):
            endings = sorted(name.endings, key=lambda ending: (-len(ending), ending))
            sharing = sorted({n for w in name.words for n in holding[w][:_MOST_TERMS_PER_WORD]})
            promise = self.centred[sharing] @ self.centred[number] + 0.1 * self.breadth[sharing]
            yield [
                *islice((other for end in endings for other in naming[end][:3]), _SUGGESTED),
                *sorted(linked, key=lambda other: -sum(linked[other].values()))[:_SUGGESTED],
                *(sharing[at] for at in np.argsort(-promise, kind="stable")[:_SUGGESTED]),
            ]

    def clues(self, candidates: np.ndarray) -> Clues:
        """A clue that is zero for all the candidates may be left out."""
        found: Clues = defaultdict(lambda: np.zeros(candidates.shape, np.float32))
        for term, row in enumerate(candidates.tolist()):
            for column, parent in enumerate(row):
                for clue, value in self._of_pair(term, parent).items() if parent != term else ():
                    if value:
                        found[clue][term, column] = value
        for clue, values in self._own.items():
            found[f"term: {clue}"], found[f"parent: {clue}"] = values[:, None], values[candidates]
        if self._defined is not None:
            found["cosine with definition"] = cosines(self._defined, self.centred, candidates)
            found["cosine of definitions"] = cosines(self._defined, self._defined, candidates)
        return self._closeness(candidates) | found

    def _of_pair(self, term: int, parent: int) -> dict[str, float]:
        ending = self._longest_ending[term]
        return {
            **wording(self.names[term], self.names[parent], self._rarity),
            "longest ending": ending in self.names[parent].phrases,
            "same ending": bool(ending) and ending == self._longest_ending[parent],
            **self._linked[term].get(parent, {}),
            "path back": self._linked[parent].get(term, {}).get("path, term to parent", 0),
        }

    def _closeness(self, candidates: np.ndarray) -> Clues:
        centred = cosines(self.centred, self.centred, candidates)
        nearer = self.nearness[:, None, :] > centred[:, :, None] + 1e-4
        # The last two axes are the term's compared words and the parent's, the head word first.
        near = np.stack([self._words @ self._words[column].mT for column in candidates.T], axis=1)
        return {
            "cosine": cosines(self._vectors, self._vectors, candidates),
            "centred cosine": centred,
            "nearer terms": np.log1p(nearer.sum(axis=2), dtype=np.float32),
            "cosine of heads": near[:, :, 0, 0],
            "cosine of head and rarest word": near[:, :, 0, 1],
            "cosine of rarest word and head": near[:, :, 1, 0],
            "nearest to parent's head": near[:, :, :, 0].max(axis=2),
            "nearest to term's head": near[:, :, 0].max(axis=2),
            "worst match of parent's words": near.max(axis=2).min(axis=2),
            "best match of other words": near.max(axis=(2, 3), where=near < 0.999, initial=0),
        }
