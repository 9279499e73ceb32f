"""Pairs of everyday words, for the second phase of the network's training.

Among the other training pairs, two everyday words are related so often that a network would take
any two for antonyms.
"""

import random
from collections.abc import Iterator, Mapping
from itertools import combinations

from lexrel.pairs.wordnet.database import SIMILAR
from lexrel.pairs.wordnet.relations import Candidate
from lexrel.pairs.wordnet.words import Salience
from lexrel.ready.compact import CompactWords
from pipeline.ready.material import negatives
from pipeline.ready.material.phrases import PhraseComposer
from pipeline.ready.material.sampler import PairSampler

KINDS = ("everyday-random", "everyday-redealt", "everyday-neighbour", "colours", "one-frame")
_EVERYDAY = 0.55


def _colours(words: Salience) -> Iterator[Candidate]:
    """Yield the pairs of words for different colours."""
    colours = [
        (synset, term, score)
        for synset, scores in words.items()
        if synset.is_satellite and "chromatic" in synset.follow(SIMILAR)[0].words[0]
        for term, score in scores.items()
        if term.isalpha() and not term.endswith("ish")
    ]
    for (one, left, score), (other, right, other_score) in combinations(colours, 2):
        if one is not other:
            yield Candidate(score * other_score, left, right, "a")


def draw_everyday(
    sampler: PairSampler,
    composer: PhraseComposer,
    words: Salience,
    familiarity: Mapping[str, float],
    table: CompactWords,
    counts: Mapping[str, int],
    generator: random.Random,
) -> None:
    """Add the pairs of each of `KINDS` to the sampler. Most are of unrelated common words."""
    everyday = {t: known for t, known in familiarity.items() if known >= _EVERYDAY and t.isalpha()}
    opposed = [
        term
        for kind in ("direct-antonym", "antonym", "fallows-antonym", "fallows-synonym")
        for pair, _ in sampler.by_kind[kind]
        for term in (pair.left, pair.right)
    ]
    for kind, terms in (("everyday-random", [*everyday]), ("everyday-redealt", opposed)):
        sampler.draw(kind, "other", negatives.random_pairs(terms, 2 * counts[kind], generator))
    near = negatives.neighbours(everyday, table, (40, 70, 120, 200, 350))
    sampler.draw("everyday-neighbour", "other", near)
    # WordNet calls all colours similar, so their label is not verified against it.
    colours = sampler.draw("colours", "sibling", _colours(words), verify=False)
    sampler.draw("colours", "sibling", composer.before_goods(colours))
    sampler.draw("one-frame", "other", composer.one_frame(counts["one-frame"]))
