"""The features of a term and a possible parent that can be read off the list, without any tree."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import cycle, islice
from math import log
from typing import TypeAlias

import numpy as np

from lexrel.ready.neighbours import best_matches, embed_many
from lexrel.uses.judge import Judge
from lexrel.uses.taxonomy.model.names import Phrase, parse_name, wording_features
from lexrel.uses.taxonomy.model.wordnet_paths import WordNetPaths
from lexrel.vectors.table import Matrix, unit_length

# Each feature's values, with a row for each term and a column for each of its candidates. A feature
# of the term alone has one column.
ParentFeatures: TypeAlias = dict[str, np.ndarray]

_NEIGHBOURS = 24
# This share of the list's mean vector, which is its common subject, is taken out of each vector.
_CENTRING = 0.7
# Of the terms that hold a word, only this many of the shortest are tried as parents.
_MAX_TERMS_PER_WORD = 40
# A term's words suggest this many candidates, and so does the lexicon.
_SUGGESTED = 6
# Two terms are also compared word by word: by the head word, and this many of the rarest.
_RAREST_WORDS = 3
# Terms whose head words end in the same letters are often siblings, as the names of sciences are.
_SUFFIX_LETTERS = 4


def saturate(counts: np.ndarray) -> np.ndarray:
    """Map counts to values below 3, so that a list with huge groups is not misjudged."""
    return 3 * counts / (counts + 4)


def cosines(rows: Matrix, others: Matrix, candidates: np.ndarray) -> np.ndarray:
    """Return each row's dot product with those rows of `others` that are its candidates."""
    return (others[candidates] @ rows[:, :, None])[:, :, 0]


def _number_traits(traits: Iterable[Iterable[Hashable]], width: int) -> np.ndarray:
    """Return a row for each term, with a number for each of its first `width` traits.

    A term with fewer traits is padded with numbers that no other term has.
    """
    numbers: dict[Hashable, int] = {}
    padded = ([*dict.fromkeys(own), *(object() for _ in range(width))][:width] for own in traits)
    return np.array([[numbers.setdefault(trait, len(numbers)) for trait in own] for own in padded])


class TermList:
    """A list of two or more terms, with their parsed names, vectors and nearest neighbours.

    A term is known by its position. `centred` holds the vectors less their common subject.
    `definition_vectors` holds those of WordNet's definitions, if the judge has a lexicon.
    """

    def __init__(self, judge: Judge, terms: Sequence[str]) -> None:
        thesaurus, source = judge.thesaurus, judge.phrase_vectors()
        self.terms = terms
        self.names = names = [parse_name(thesaurus, term) for term in terms]

        def embed(texts: Sequence[str]) -> Matrix:
            texts = [text.lower() if judge.ignores_case else text for text in texts]
            return unit_length(embed_many(source, texts).rows(texts))

        self.vectors = embed(terms)
        centre = self.vectors.mean(axis=0)
        self.centred = unit_length(self.vectors - _CENTRING * centre)
        self.neighbours, self.neighbour_cosines = best_matches(self.centred, _NEIGHBOURS)
        counts = Counter(word for name in names for word in name.words)
        self._rarity = {word: 1 / (1 + log(count) / 2) for word, count in counts.items()}
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_phrase: dict[Phrase, list[int]] = defaultdict(list)
        for number, name in sorted(enumerate(names), key=lambda each: len(each[1].words)):
            for word in name.words:
                self._by_word[word].append(number)
            for phrase in name.phrases:
                self._by_phrase[phrase].append(number)
        # For each term, the longest phrase of another term in which it ends, if there is one.
        endings = (self._by_phrase.keys() & n.endings - {*n.phrases} for n in names)
        self._longest_ending = [max(each, key=_by_length, default=()) for each in endings]
        heads = [name.phrases[-1][-1] for name in names]
        nouns = sum("n" in thesaurus.meanings(head).classes for head in heads) if thesaurus else 0
        # In a list of mostly nouns, the judge is asked about noun senses alone. Otherwise it would
        # use links between verbs: in WordNet, to tree is a way to dog.
        self.word_class = "n" if 2 * nouns >= len(terms) else None
        rarest = [sorted(name.words, key=lambda word: (counts[word], word)) for name in names]
        distinct_words = dict.fromkeys([*heads, *sorted(counts)])
        vocabulary = {word: row for row, word in enumerate(distinct_words)}
        self._word_vectors = embed(list(vocabulary))
        compared = ((heads[n], *islice(cycle(ws), _RAREST_WORDS)) for n, ws in enumerate(rarest))
        self._compared_words = np.array([[vocabulary[w] for w in words] for words in compared])
        # What a term may have in common with its siblings, as a row of numbers for each term.
        self.traits = {
            "head": _number_traits(([head] for head in heads), 1),
            "word": _number_traits(([w for w in words if counts[w] > 1] for words in rarest), 3),
            "suffix": _number_traits(([head[-_SUFFIX_LETTERS:]] for head in heads), 1),
        }
        central = self.vectors @ unit_length(centre)
        in_top_twelve = np.bincount(self.neighbours[:, :12].flat, minlength=len(terms))
        own = {
            "words": [min(len(name.phrases[0]), 4) / 2 for name in names],
            "is one word": [len(name.key) == 1 for name in names],
            "is plural": [name.is_plural for name in names],
            "has conjunction": [len(name.phrases) > 1 for name in names],
            "ends in a term": list(map(bool, self._longest_ending)),
            "central": (central - central.mean()) / (central.std() + 0.01),
            "neighbour of many": saturate(in_top_twelve / 4),
            "nearest cosine": self.neighbour_cosines[:, 0],
        }
        self._wordnet_links: list[dict[int, dict[str, float]]] = [{} for _ in terms]
        self.definition_vectors, below = None, np.zeros(len(terms))
        if thesaurus and judge.consults_lexicon:
            paths = WordNetPaths(thesaurus, terms, names)
            definitions = embed([paths.definition(n) or term for n, term in enumerate(terms)])
            self.definition_vectors = unit_length(definitions - definitions.mean(axis=0))
            self._wordnet_links, below = paths.features, saturate(paths.terms_below())
            familiarities = ([thesaurus.meanings(w).familiarity for w in ws] for ws in rarest)
            own |= {
                "in lexicon": paths.is_whole,
                "terms below it in lexicon": below,
                "familiar": list(map(np.mean, familiarities)),
            }
            for steps, trait in enumerate(("hypernym", "second hypernym"), 1):
                above = (paths.ancestors(number, steps) for number in range(len(terms)))
                self.traits[trait] = _number_traits(above, 2)
        self._term_features = {name: np.asarray(values, np.float32) for name, values in own.items()}
        sharing = saturate(np.array([counts[words[0]] - 1 for words in rarest]))
        # This rough estimate of how general each term is only serves to pick candidates.
        self.generality = (sharing + below) / 2 + self._term_features["central"]

    def suggest_parents(self, term: int) -> list[int]:
        """Return the candidate parents that a term's words and the lexicon point to."""
        name, linked = self.names[term], self._wordnet_links[term]
        endings = sorted(self._by_phrase.keys() & name.endings, key=_by_length, reverse=True)
        sharing = sorted({n for w in name.words for n in self._by_word[w][:_MAX_TERMS_PER_WORD]})
        scores = self.centred[sharing] @ self.centred[term] + 0.1 * self.generality[sharing]
        return [
            *islice((other for end in endings for other in self._by_phrase[end][:3]), _SUGGESTED),
            *sorted(linked, key=lambda other: -sum(linked[other].values()))[:_SUGGESTED],
            *(sharing[at] for at in np.argsort(-scores, kind="stable")[:_SUGGESTED]),
        ]

    def features(self, terms: np.ndarray, candidates: np.ndarray) -> ParentFeatures:
        """Return the features of each term's candidates. One that is 0 for all may be left out."""
        found: ParentFeatures = defaultdict(lambda: np.zeros(candidates.shape, np.float32))
        for row, term in enumerate(terms.tolist()):
            for column, parent in enumerate(candidates[row].tolist()):
                if parent == term:
                    continue
                for name, value in self._pair_features(term, parent).items():
                    if value:
                        found[name][row, column] = value
        for name, values in self._term_features.items():
            found[f"term: {name}"] = values[terms, None]
            found[f"parent: {name}"] = values[candidates]
        if (definitions := self.definition_vectors) is not None:
            found["cosine with definition"] = cosines(definitions[terms], self.centred, candidates)
            found["cosine of definitions"] = cosines(definitions[terms], definitions, candidates)
        return self._vector_features(terms, candidates) | found

    def _pair_features(self, term: int, parent: int) -> dict[str, float]:
        """Return the features that come from two terms' words and from WordNet."""
        ending = self._longest_ending[term]
        return {
            **wording_features(self.names[term], self.names[parent], self._rarity),
            "longest ending": ending in self.names[parent].phrases,
            "same ending": bool(ending) and ending == self._longest_ending[parent],
            **self._wordnet_links[term].get(parent, {}),
            "path back": self._wordnet_links[parent].get(term, {}).get("path, term to parent", 0),
        }

    def _vector_features(self, terms: np.ndarray, candidates: np.ndarray) -> ParentFeatures:
        """Return the cosines of each term with its candidates, as wholes and word by word."""
        centred = cosines(self.centred[terms], self.centred, candidates)
        nearer = self.neighbour_cosines[terms, None, :] > centred[:, :, None] + 1e-4
        words = self._word_vectors[self._compared_words[terms]]
        # The last two axes are the term's compared words and the parent's, the head word first.
        near = words[:, None] @ self._word_vectors[self._compared_words[candidates]].mT
        return {
            "cosine": cosines(self.vectors[terms], self.vectors, candidates),
            "centred cosine": centred,
            "nearer terms": np.log1p(nearer.sum(axis=2), dtype=np.float32),
            "cosine of heads": near[:, :, 0, 0],
            "cosine of head and rarest word": near[:, :, 0, 1],
            "cosine of rarest word and head": near[:, :, 1, 0],
            "nearest to parent's head": near[:, :, :, 0].max(axis=2),
            "nearest to term's head": near[:, :, 0].max(axis=2),
            "worst match of parent's words": near.max(axis=2).min(axis=2),
            "best match of other words": near.max(axis=(2, 3), where=near < 0.99, initial=0),
        }


def _by_length(phrase: Phrase) -> tuple[int, Phrase]:
    return len(phrase), phrase
