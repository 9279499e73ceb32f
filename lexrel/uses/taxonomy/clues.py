"""The clues to a term's parent that can be read off the list, before any tree is guessed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import Any, TypeAlias

import numpy as np

from lexrel.ready.neighbours import embed_many
from lexrel.uses.judge import Judge
from lexrel.uses.taxonomy.names import Name, Phrase, wording
from lexrel.uses.taxonomy.paths import Paths
from lexrel.vectors.table import Matrix, unit_length

# Each clue's values, in an array with a row for each term and a column for each of its candidates.
Clues: TypeAlias = dict[str, np.ndarray]

NEIGHBOURS = 12
_CELLS_AT_ONCE = 4_000_000
# Of the terms that share a word, the shortest are tried.
_MOST_TERMS_PER_WORD = 40
_WORDED, _LINKED = 8, 8
_GROUPING = ("accessory", "equipment", "activity", "policy", "science", "category")


def best_matches(rows: Matrix, count: int, bonus: np.ndarray | float = 0) -> np.ndarray:
    """For each row, return the others with the highest cosine plus `bonus`, the best first."""
    count, size = min(count, len(rows) - 1), max(1, _CELLS_AT_ONCE // len(rows))
    found = []
    for start in range(0, len(rows), size):
        block = -(rows[start : start + size] @ rows.T) - bonus
        np.fill_diagonal(block[:, start:], np.inf)
        best = np.argpartition(block, count - 1)[:, :count]
        found.append(np.take_along_axis(best, np.take_along_axis(block, best, 1).argsort(), 1))
    return np.concatenate(found)


def saturated(count: Any) -> Any:
    """Map a count to a value below 3, so that a list with huge groups is not misjudged."""
    return 3 * count / (count + 4)


def cosines(rows: Matrix, others: Matrix, candidates: np.ndarray) -> np.ndarray:
    return np.column_stack([(rows * others[column]).sum(axis=1) for column in candidates.T])


class TermList:
    """Two terms or more, which are known by their positions."""

    def __init__(self, judge: Judge, terms: Sequence[str], names: Sequence[Name]) -> None:
        self.terms, self.names = terms, names
        self._vectors = unit_length(embed_many(judge.word_vectors, terms).rows(terms))
        # Centring takes out the subject that all the terms share.
        centre = self._vectors.mean(axis=0)
        self.centred = unit_length(self._vectors - 0.7 * centre)
        self.neighbours = best_matches(self.centred, NEIGHBOURS)
        self.nearness = cosines(self.centred, self.centred, self.neighbours)
        counts = Counter(word for name in names for word in name.words)
        self._rarity = {word: 1 / (1 + log(count) / 2) for word, count in counts.items()}
        endings = Counter(ending for name in names for ending in name.endings)
        central = self._vectors @ unit_length(centre)
        named = {phrase for name in names for phrase in name.phrases}
        # The longest ending of each term that is another term of the list.
        self._listed_ending = [
            max(named & name.endings - {*name.phrases}, key=lambda e: (len(e), e), default=())
            for name in names
        ]
        vocabulary = embed_many(judge.word_vectors, [*counts, *_GROUPING, *(p[-1] for p in named)])
        self._word_vectors = unit_length(vocabulary.matrix)
        self._words = np.array([[vocabulary.index[w] for w in ([n.phrases[-1][-1], *sorted(n.words, key=lambda w: (counts[w], w))] * 4)[:4]] for n in names])
        grouping = self._word_vectors[self._words[:, 0]] @ unit_length(vocabulary.rows(_GROUPING)).T
        own = {
            **{f"head like {word}": 2 * column for word, column in zip(_GROUPING, grouping.T, strict=True)},
            "ends in a term": list(map(bool, self._listed_ending)),
            "is plural": [name.key[-1] != judge.thesaurus.forms.respelt(term)[-1] for term, name in zip(terms, names, strict=True)],
            "has digit": [any(map(str.isdigit, term)) for term in terms],
            "words": [min(len(name.phrases[0]), 4) / 2 for name in names],
            "is one word": [len(name.key) == 1 for name in names],
            "has conjunction": [len(name.phrases) > 1 for name in names],
            "terms that end in it": [saturated(max(endings[p] for p in n.phrases) - 1) for n in names],
            "terms with its head": [saturated(max(endings[h,] for h in n.heads) - 1) for n in names],
            "terms with its words": [saturated(min(counts[w] for w in n.words) - 1) for n in names],
            "central": (central - central.mean()) / (central.std() + 0.01),
            "neighbour of many": saturated(np.bincount(self.neighbours.flat, minlength=len(terms)) / 4),
            "nearest cosine": self.nearness[:, 0],
        }
        self._paths = Paths(judge.thesaurus, terms, names) if judge.consults_lexicon else None
        self._linked = self._paths.clues if self._paths else [{} for _ in terms]
        if self._paths:
            definitions = [self._paths.definition(n) or term for n, term in enumerate(terms)]
            defined = embed_many(judge.word_vectors, definitions).rows(definitions)
            self._defined = unit_length(defined - defined.mean(axis=0))
            below = np.zeros(len(terms))
            for linked in self._linked:
                for other, clues in linked.items():
                    below[other] += clues.get("path, term to parent", 0)
                    below[other] += clues.get("path, head to parent", 0)
            own |= {
                "in lexicon": self._paths.whole,
                "terms below it in lexicon": saturated(below),
                "familiar": [
                    np.mean([judge.thesaurus.meanings(word).familiarity for word in name.words])
                    for name in names
                ],
            }
        self._own = {clue: np.asarray(values, np.float32) for clue, values in own.items()}
        # A first guess at how general each term is.
        self.breadth = (
            self._own["terms with its words"] + self._own.get("terms below it in lexicon", 0)
        ) / 2 + self._own["central"]

    def suggested(self) -> Iterator[list[int]]:
        """Yield for each term the others that its words and the lexicon point to."""
        holding: dict[str, list[int]] = defaultdict(list)
        naming: dict[Phrase, list[int]] = defaultdict(list)
        for number, name in sorted(enumerate(self.names), key=lambda n: len(n[1].phrases[0])):
            for word in name.words:
                holding[word].append(number)
            for phrase in name.phrases:
                naming[phrase].append(number)
        for number, name in enumerate(self.names):
            ended = (n for end in sorted(name.endings, key=lambda e: (-len(e), e)) for n in naming[end][:3])
            sharing = sorted({n for w in name.words for n in holding[w][:_MOST_TERMS_PER_WORD]})
            promise = self.centred[sharing] @ self.centred[number] + 0.1 * self.breadth[sharing]
            linked = self._linked[number]
            yield [
                *ended,
                *sorted(linked, key=lambda other: -sum(linked[other].values()))[:_LINKED],
                *(sharing[at] for at in np.argsort(-promise)[:_WORDED]),
            ]

    def clues(self, candidates: np.ndarray) -> Clues:
        found: Clues = defaultdict(lambda: np.zeros(candidates.shape, np.float32))
        for term, row in enumerate(candidates.tolist()):
            for column, parent in enumerate(row):
                for clue, value in self._of_pair(term, parent) if parent != term else ():
                    if value:
                        found[clue][term, column] = value
        found["cosine"] = cosines(self._vectors, self._vectors, candidates)
        found["centred cosine"] = cosines(self.centred, self.centred, candidates)
        nearer = self.nearness[:, None, :] > found["centred cosine"][:, :, None] + 1e-4
        found["nearer terms"] = np.log1p(nearer.sum(axis=2))
        mine = self._word_vectors[self._words]
        near = np.stack([mine @ mine[column].transpose(0, 2, 1) for column in candidates.T], 1)
        found["cosine of heads"] = near[:, :, 0, 0]
        found["cosine of head and rarest word"] = near[:, :, 0, 1]
        found["cosine of rarest word and head"] = near[:, :, 1, 0]
        found["nearest to parent's head"] = near[:, :, :, 0].max(axis=2)
        found["nearest to term's head"] = near[:, :, 0].max(axis=2)
        found["worst match of parent's words"] = near.max(axis=2).min(axis=2)
        found["best match of other words"] = np.where(near > 0.999, 0, near).max(axis=(2, 3))
        if self._paths:
            found["cosine with definition"] = cosines(self._defined, self.centred, candidates)
            found["cosine of definitions"] = cosines(self._defined, self._defined, candidates)
        for clue, values in self._own.items():
            found[f"term: {clue}"], found[f"parent: {clue}"] = values[:, None], values[candidates]
        return dict(found)

    def _of_pair(self, term: int, parent: int) -> Iterable[tuple[str, float]]:
        yield from wording(self.names[term], self.names[parent], self._rarity).items()
        yield from self._linked[term].get(parent, {}).items()
        ending = self._listed_ending[term]
        yield "longest ending", ending in self.names[parent].phrases
        yield "same ending", bool(ending) and ending == self._listed_ending[parent]
        back = self._linked[parent].get(term, {})
        yield "path back", back.get("path, term to parent", 0)
