"""Signed word vectors, in which synonyms point the same way and antonyms opposite ways."""

import math
from collections.abc import Container, Iterator, Mapping
from itertools import combinations, product
from typing import TypeAlias

import numpy as np
import torch
from pydantic import PositiveFloat, PositiveInt

from lexrel.files import write_bytes
from lexrel.pairs.wordnet.database import ANTONYM, SIMILAR, WordNet
from lexrel.ready.compact import squeeze
from lexrel.ready.packing import from_lines, pack
from lexrel.settings import Settings
from pipeline.ready.evaluation.questions import fallows_entries
from pipeline.ready.evaluation.sets import PARTS, held_out_entries
from pipeline.ready.material.lexicon import open_wordnet, sense_shares
from pipeline.ready.settings import WORK, load_settings

_DERIVED, _SEE_ALSO = "+", "^"

# Each pair of words has a weight, which is positive for synonyms and negative for antonyms.
SignedPairs: TypeAlias = dict[tuple[str, str], float]


class SignedSettings(Settings):
    """The section `signed` of pipeline/ready/params.yaml, which explains its keys."""

    dimensions: PositiveInt
    steps: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    antonym_weight: PositiveFloat
    random_weight: PositiveFloat


def _wordnet_pairs(wordnet: WordNet) -> Iterator[tuple[str, str, float]]:
    """Yield WordNet's pairs, with more weight the commoner the senses are that they join."""
    members = {
        synset: {term: math.sqrt(share) for term, share in own.items()}
        for synset, own in sense_shares(wordnet).items()
    }
    for synset, own in members.items():
        yield from ((a, b, own[a] * own[b]) for a, b in combinations(own, 2))
        for symbol, target, joined in synset.pointers:
            other = members[target]
            if symbol in (ANTONYM, SIMILAR) or (symbol == _SEE_ALSO and synset.word_class == "a"):
                # A link between synsets says less about each of their words.
                sign = -0.5 if symbol == ANTONYM else 0.5
                yield from ((a, b, sign * own[a] * other[b]) for a, b in product(own, other))
            if symbol in (ANTONYM, _DERIVED) and joined:
                a, b = joined[0].lower(), joined[1].lower()
                yield a, b, (-1 if symbol == ANTONYM else 1) * own[a] * other[b]


def signed_pairs(
    wordnet: WordNet,
    dictionary: Mapping[str, Mapping[str, list[str]]],
    held_out: Container[frozenset[str]] = (),
) -> SignedPairs:
    """Return the weighted pairs of single words from WordNet and from a dictionary.

    The dictionary's pairs that are in `held_out` are left out.
    """
    from_dictionary = (
        (headword, term, -1.0 if label == "antonym" else 1.0)
        for headword, lists in dictionary.items()
        for label, terms in lists.items()
        for term in terms
        if frozenset((headword, term)) not in held_out
    )
    pairs: SignedPairs = {}
    for a, b, weight in (*_wordnet_pairs(wordnet), *from_dictionary):
        pair = min(a, b), max(a, b)
        if a != b and (a + b).replace("-", "").isalpha() and abs(weight) > abs(pairs.get(pair, 0)):
            pairs[pair] = weight
    # Only the words that have an antonym are kept, with those that are paired with such a word.
    reached = {word for pair, weight in pairs.items() if weight < 0 for word in pair}
    reached |= {word for pair in pairs if not reached.isdisjoint(pair) for word in pair}
    return {pair: weight for pair, weight in sorted(pairs.items()) if reached.issuperset(pair)}


def learn_signed(pairs: SignedPairs, settings: SignedSettings, seed: int) -> dict[str, np.ndarray]:
    """Pull the cosines of synonyms to 1, of antonyms to -1, and of random pairs to 0."""
    words = sorted({word for pair in pairs for word in pair})
    row = {word: number for number, word in enumerate(words)}
    ends = torch.tensor([(row[a], row[b]) for a, b in pairs])
    weights = torch.tensor(list(pairs.values()))
    targets = weights.sign()
    weights = weights.abs() * torch.where(targets < 0, settings.antonym_weight, 1.0)
    generator = torch.Generator().manual_seed(seed)
    table = torch.randn(len(words), settings.dimensions, generator=generator).mul(0.1)
    optimizer = torch.optim.Adam([table.requires_grad_()], fused=True)
    for step in range(settings.steps):
        optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - step / settings.steps)
        batch = torch.randint(len(ends), (settings.batch_size,), generator=generator)
        looked_up = torch.nn.functional.embedding(ends[batch], table)
        left, right = torch.nn.functional.normalize(looked_up, dim=2).unbind(1)
        pair_loss = weights[batch] * ((left * right).sum(dim=1) - targets[batch]).square()
        random_loss = (left * right.roll(1, 0)).sum(dim=1).square()
        (pair_loss + settings.random_weight * random_loss).mean().backward()
        optimizer.step()
        optimizer.zero_grad()
    vectors = torch.nn.functional.normalize(table.detach()).numpy()
    return squeeze(vectors) | {"words": from_lines(words)}


def ready_signed() -> None:
    """Learn the signed vectors, and a second set that never sees the questions on rare words."""
    ready, wordnet = load_settings(), open_wordnet()
    settings = SignedSettings.parse(ready.signed, "signed")
    asked_about = {pair for part in PARTS for pair in held_out_entries(part)}
    for path, held_out in (WORK / "signed.npz", set()), (WORK / "signed-held-out.npz", asked_about):
        pairs = signed_pairs(wordnet, fallows_entries(), held_out)
        write_bytes(path, pack(**learn_signed(pairs, settings, ready.seed)))
