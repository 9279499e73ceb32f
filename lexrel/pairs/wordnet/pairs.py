"""Derives the starter pairs: everyday word pairs from WordNet, with five labels in equal shares.

The labels are antonym, synonym, hypernym, hyponym and other.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.pairs.table import Pairs, make_pairs
from lexrel.pairs.wordnet import relations as kinds
from lexrel.pairs.wordnet.database import WordNet, read_wordnet
from lexrel.pairs.wordnet.relations import Candidate, relations
from lexrel.pairs.wordnet.words import filter_by_salience, salience

LABELS = 5
MIN_SALIENCE = 0.35
# Otherwise "person" alone would fill a class, and a model would learn the word, not the relation.
MAX_PAIRS_PER_WORD = 24


def derive_pairs(wordnet_folder: Path, size: int = 20_000, seed: int = 0) -> Pairs:
    """Return the `size` clearest pairs, or fewer where WordNet runs out of a relation."""
    if size < LABELS:
        raise LexrelError(f"size must be at least {LABELS}, one pair for each label, not {size}")
    wordnet = read_wordnet(wordnet_folder)
    all_words, generator = salience(wordnet), random.Random(seed)
    words = filter_by_salience(all_words, MIN_SALIENCE)
    selection = Selection(wordnet, generator)
    take, quota = selection.take, size // LABELS

    # WordNet's direct antonyms are few and reliable, and each word brings the other's sense to
    # mind. So they are taken even for minor senses, and even if a rare sense has another relation.
    direct = take("antonym", kinds.direct_antonyms(all_words), round(0.6 * quota), verify=False)
    take("antonym", kinds.indirect_antonyms(words), quota - len(direct))
    take("synonym", kinds.synonyms(words), quota)
    # Half of the hypernym pairs are reversed below, and so become the hyponyms.
    hypernyms = take("hypernym", kinds.hypernyms(words), 2 * quota)
    related = [pair for pairs in selection.chosen.values() for pair in pairs]

    take("other", kinds.co_hyponyms(words), round(0.3 * quota))
    take("other", kinds.linked(words, kinds.PART_OF), round(0.1 * quota))
    take("other", kinds.linked(words, kinds.ASSOCIATED), round(0.15 * quota))
    # Unrelated pairs of the same words keep a model from guessing the label from one word alone.
    take("other", _mismatch(hypernyms, generator), round(0.15 * quota))
    take("other", _mismatch(related, generator), quota - len(selection.chosen["other"]))

    rows = []
    for label, pairs in selection.chosen.items():
        flipped = "hyponym" if label == "hypernym" else label
        for index, (_, left, right, _) in enumerate(generator.sample(pairs, len(pairs))):
            rows.append((right, left, flipped) if index % 2 else (left, right, label))
    return make_pairs(sorted(rows))


class Selection:
    """The pairs chosen so far, by label. No two of them have the same words, in either order."""

    def __init__(self, wordnet: WordNet, generator: random.Random) -> None:
        self.chosen: dict[str, list[Candidate]] = defaultdict(list)
        self._wordnet, self._generator = wordnet, generator
        self._taken: set[frozenset[str]] = set()

    def take(
        self, label: str, candidates: Iterable[Candidate], count: int, verify: bool = True
    ) -> list[Candidate]:
        """Choose up to `count` of the best candidates for a label, and return them.

        Scores are jittered by up to a tenth, for variety. With `verify`, a pair must have this
        relation in WordNet and no other, or none at all for the label "other".
        """
        expected = set() if label == "other" else {label}
        jittered = [(pair.score * self._generator.uniform(0.9, 1), pair) for pair in candidates]
        taken: list[Candidate] = []
        uses: Counter[str] = Counter()
        for _, pair in sorted(jittered, reverse=True):
            if len(taken) >= count:
                break
            key = frozenset((pair.left, pair.right))
            overused = any(uses[word] >= MAX_PAIRS_PER_WORD for word in key)
            if len(key) == 1 or key in self._taken or overused:
                continue
            if verify and relations(self._wordnet, pair.left, pair.right) != expected:
                continue
            taken.append(pair)
            self._taken.add(key)
            uses.update(key)
        self.chosen[label] += taken
        return taken


def _mismatch(pairs: list[Candidate], generator: random.Random) -> Iterator[Candidate]:
    """Pair each left word with a random pair's right word, mostly of the same word class."""
    by_class = defaultdict(list)
    for pair in pairs:
        by_class[pair.word_class].append(pair)
    for pair in pairs:
        partners = by_class[pair.word_class] if generator.random() < 0.8 else pairs
        yield pair._replace(score=1.0, right=generator.choice(partners).right)
