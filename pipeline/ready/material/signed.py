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
from pipeline.ready.judging.questions import entries
from pipeline.ready.judging.sets import PARTS, held_out_entries
from pipeline.ready.material.lexicon import open_wordnet, sense_shares
from pipeline.ready.settings import WORK, load_settings

_DERIVED, _SEE_ALSO = "+", "^"

# Each pair of words has a weight, which is positive for synonyms and negative for antonyms.
Ties: TypeAlias = dict[tuple[str, str], float]


class SignedSettings(Settings):
    dimensions: PositiveInt
    steps: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    antonym_weight: PositiveFloat
    random_weight: PositiveFloat


def _wordnet_ties(wordnet: WordNet) -> Iterator[tuple[str, str, float]]:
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


def all_ties(
    wordnet: WordNet,
    book: Mapping[str, Mapping[str, list[str]]],
    held_out: Container[frozenset[str]] = (),
) -> Ties:
    """Return the pairs of single words that have an antonym, or are two ties from one that has."""
    listed = (
        (headword, term, -1.0 if label == "antonym" else 1.0)
        for headword, lists in book.items()
        for label, terms in lists.items()
        for term in terms
        if frozenset((headword, term)) not in held_out
    )
    ties: Ties = {}
    for a, b, weight in (*_wordnet_ties(wordnet), *listed):
        pair = min(a, b), max(a, b)
        if a != b and (a + b).replace("-", "").isalpha() and abs(weight) > abs(ties.get(pair, 0)):
            ties[pair] = weight
    reached = {word for pair, weight in ties.items() if weight < 0 for word in pair}
    reached |= {word for pair in ties if not reached.isdisjoint(pair) for word in pair}
    return {pair: weight for pair, weight in sorted(ties.items()) if reached.issuperset(pair)}


def learn_signed(ties: Ties, settings: SignedSettings, seed: int) -> dict[str, np.ndarray]:
    """Pull the cosines of synonyms to 1, of antonyms to -1, and of random pairs to 0."""
    words = sorted({word for pair in ties for word in pair})
    row = {word: number for number, word in enumerate(words)}
    ends = torch.tensor([(row[a], row[b]) for a, b in ties])
    weights = torch.tensor(list(ties.values()))
    targets = weights.sign()
    weights = weights.abs() * torch.where(targets < 0, settings.antonym_weight, 1.0)
    generator = torch.Generator().manual_seed(seed)
    free = torch.randn(len(words), settings.dimensions, generator=generator).mul(0.1)
    optimizer = torch.optim.Adam([free.requires_grad_()], fused=True)
    for step in range(settings.steps):
        optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - step / settings.steps)
        batch = torch.randint(len(ends), (settings.batch_size,), generator=generator)
        looked_up = torch.nn.functional.embedding(ends[batch], free)
        left, right = torch.nn.functional.normalize(looked_up, dim=2).unbind(1)
        tied = weights[batch] * ((left * right).sum(dim=1) - targets[batch]).square()
        at_random = (left * right.roll(1, 0)).sum(dim=1).square()
        (tied + settings.random_weight * at_random).mean().backward()
        optimizer.step()
        optimizer.zero_grad()
    vectors = torch.nn.functional.normalize(free.detach()).numpy()
    return squeeze(vectors) | {"words": from_lines(words)}


def ready_signed() -> None:
    """Learn the signed vectors, and a second set without the entries that are held out."""
    ready, wordnet = load_settings(), open_wordnet()
    settings = SignedSettings.parse(ready.signed, "signed")
    asked_about = {pair for part in PARTS for pair in held_out_entries(part)}
    for path, held_out in (WORK / "signed.npz", set()), (WORK / "signed-held-out.npz", asked_about):
        ties = all_ties(wordnet, entries(), held_out)
        write_bytes(path, pack(**learn_signed(ties, settings, ready.seed)))
