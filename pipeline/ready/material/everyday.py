"""Pairs of everyday words, for the second phase.

Among the other pairs, two everyday words are related so often that a network would take any two
for antonyms.
"""

import random
from collections.abc import Iterator, Mapping
from itertools import combinations

from lexrel.pairs.wordnet.database import SIMILAR
from lexrel.pairs.wordnet.relations import Candidate
from lexrel.pairs.wordnet.words import Salience
from lexrel.ready.compact import CompactWords
from pipeline.ready.material import negatives
from pipeline.ready.material.drawing import Drawing
from pipeline.ready.material.phrases import Composer

KINDS = ("everyday-random", "everyday-redealt", "everyday-neighbour", "colours", "one-frame")
_EVERYDAY = 0.55


def _colours(words: Salience) -> Iterator[Candidate]:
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
    drawing: Drawing,
    composer: Composer,
    words: Salience,
    familiarity: Mapping[str, float],
    table: CompactWords,
    counts: Mapping[str, int],
    generator: random.Random,
) -> None:
    everyday = {t: known for t, known in familiarity.items() if known >= _EVERYDAY and t.isalpha()}
    opposed = [
        term
        for kind in ("direct-antonym", "antonym", "fallows-antonym", "fallows-synonym")
        for pair, _ in drawing.by_kind[kind]
        for term in (pair.left, pair.right)
    ]
    for kind, terms in (("everyday-random", [*everyday]), ("everyday-redealt", opposed)):
        drawing.draw(kind, "other", negatives.at_random(terms, 2 * counts[kind], generator))
    near = negatives.neighbours(everyday, table, (40, 70, 120, 200, 350))
    drawing.draw("everyday-neighbour", "other", near)
    # WordNet calls all colours alike, since they stand in one cluster.
    colours = drawing.draw("colours", "sibling", _colours(words), verify=False)
    drawing.draw("colours", "sibling", composer.before_goods(colours))
    drawing.draw("one-frame", "other", composer.one_frame(counts["one-frame"]))
