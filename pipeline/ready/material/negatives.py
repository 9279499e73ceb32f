"""Hard negatives: siblings, near neighbours, and phrases that share a word."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from lexrel.pairs.wordnet.database import SIMILAR, Synset
from lexrel.pairs.wordnet.relations import CONCRETE, PERSON, VACUOUS, Candidate
from lexrel.pairs.wordnet.words import Salience
from lexrel.ready.compact import CompactWords
from pipeline.ready.material.lexicon import FAMILIES

# In WordNet's topics of things, places (15), quantities (23) and times (28), siblings differ.
# Elsewhere a sibling often reads as a synonym.
_DISTINCT = (CONCRETE - {PERSON}) | {15, 23, 28}
_NEAREST_SIBLINGS = 3


def _families(words: Salience) -> dict[tuple[Synset, int], list[Synset]]:
    """Group the synsets by a common ancestor, and by their distance from it."""
    families = defaultdict(list)
    for synset in words:
        if synset.word_class == "n":
            for ancestor, distance in synset.ancestors().items():
                if distance <= 1 + (synset.topic in _DISTINCT):
                    families[ancestor, distance].append(synset)
        elif synset.is_satellite and (head := synset.follow(SIMILAR)[0]).words[0] in FAMILIES:
            families[head, 1].append(synset)
    return {key: found for key, found in families.items() if not VACUOUS.fullmatch(key[0].words[0])}


def siblings(words: Salience, table: CompactWords, generator: random.Random) -> Iterator[Candidate]:
    """Pair each term with its nearest siblings or cousins, and with one sibling at random."""
    for (_, distance), family in _families(words).items():
        members = [(synset, *item) for synset in family for item in words[synset].items()]
        vectors = np.array([table.vector(term) for _, term, _ in members])
        for (synset, term, score), closeness in zip(members, vectors @ vectors.T, strict=True):
            rows = np.argsort(-closeness)[: _NEAREST_SIBLINGS + len(words[synset])].tolist()
            # The number is drawn for cousins too, and dropped. All later draws depend on that.
            at_random = generator.randrange(len(members))
            if distance == 1:
                rows.append(at_random)
            distinct = synset.topic in _DISTINCT or synset.is_satellite
            weight = (1.0 if distinct else 0.6) * 0.8 ** (distance - 1)
            for other, partner, partner_score in (members[row] for row in rows):
                if other is not synset:
                    yield Candidate(
                        weight * score * partner_score, term, partner, synset.word_class
                    )


def neighbours(
    familiarity: Mapping[str, float], table: CompactWords, ranks: Sequence[int]
) -> Iterator[Candidate]:
    """Pair each term with the terms that stand at these ranks among its nearest neighbours."""
    terms = list(familiarity)
    vectors = table.embed(terms).matrix
    for start in range(0, len(terms), 1000):
        for term, closeness in zip(terms[start:], vectors[start:][:1000] @ vectors.T, strict=False):
            near = np.argpartition(-closeness, max(ranks))[: max(ranks) + 1]
            for row in near[np.argsort(-closeness[near])][list(ranks)]:
                yield Candidate(familiarity[term] * familiarity[terms[row]], term, terms[row], "")


def sharing_a_word(words: Salience, generator: random.Random) -> Iterator[Candidate]:
    """Pair each phrase with a word of it other than its head noun, or a phrase with that word."""
    phrases_with = defaultdict(list)
    for synset, scores in words.items():
        for term, score in scores.items():
            parts = term.split()
            if len(parts) < 2:
                continue
            for part in parts[:-1] if synset.word_class == "n" else parts:
                phrases_with[part].append((term, score, synset.word_class))
    for part, phrases in phrases_with.items():
        for term, score, word_class in phrases:
            other, other_score, _ = generator.choice(phrases)
            if word_class != "n" or other.split()[-1] != term.split()[-1]:
                yield Candidate(score * other_score, term, other, word_class)
            if word_class == "n":
                yield Candidate(0.8 * score * score, term, part, word_class)


def random_pairs(terms: Sequence[str], count: int, generator: random.Random) -> Iterator[Candidate]:
    """Yield `count` pairs of terms that are each chosen at random."""
    for _ in range(count):
        yield Candidate(1.0, generator.choice(terms), generator.choice(terms), "")
