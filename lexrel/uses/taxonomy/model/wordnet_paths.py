"""WordNet's paths and definitions, as far as they lead from one term of a list to another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import exp, log1p
from sys import intern

import numpy as np

from lexrel.ready.lexicon.meanings import Weights, max_weights
from lexrel.ready.lexicon.senses import Link
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.uses.taxonomy.model.names import ParsedName, singular_words

_MAX_STEPS = 12
# A term's senses below this share of its likeliest one are not followed.
_MIN_SENSE_SHARE = 0.05
# A head word such as "equipment" stands for at most this many of the terms that end in it.
_MAX_TERMS_PER_SENSE = 10
# A definition is searched for terms of up to this many words.
_MAX_WORDS_IN_DEFINITION = 3


class WordNetPaths:
    """Looks up a list's terms in WordNet, and finds the links between them.

    `features[n]` maps each term that WordNet leads to from term n to that pair's features.
    `senses[n]` holds the weight of each of term n's synsets.
    """

    def __init__(
        self, thesaurus: Thesaurus, terms: Sequence[str], names: Sequence[ParsedName]
    ) -> None:
        self._thesaurus = thesaurus
        self._above = cache(self._ancestors)
        looked_up = [self._look_up(term, name) for term, name in zip(terms, names, strict=True)]
        # Whether WordNet has the whole term, and not only its last words.
        self.is_whole = [is_whole for is_whole, _ in looked_up]
        self.senses = self._disambiguate([senses for _, senses in looked_up])
        self._terms_of: dict[int, dict[int, float]] = defaultdict(dict)
        for number in sorted(
            range(len(terms)), key=lambda n: (not self.is_whole[n], len(terms[n]))
        ):
            for synset, weight in self.senses[number].items():
                if len(self._terms_of[synset]) < _MAX_TERMS_PER_SENSE:
                    self._terms_of[synset][number] = weight
        self._term_of_phrase = {
            phrase: n for n, name in enumerate(names) for phrase in name.phrases
        }
        self.features: list[dict[int, dict[str, float]]] = [defaultdict(dict) for _ in terms]
        for number, found in enumerate(self.features):
            for other, feature, strength in self._links(number):
                # A long list has millions of these names, so each is kept only once.
                found[other][intern(feature)] = max(strength, found[other].get(feature, 0))
            found.pop(number, None)

    def _nouns(self, text: str) -> Weights:
        return self._thesaurus.meanings_in_class(text, "n").synsets

    def _look_up(self, term: str, name: ParsedName) -> tuple[bool, Weights]:
        """Return whether WordNet has the whole term, and the senses of it or its ending."""
        if senses := self._nouns(term.lower()) or self._thesaurus.meanings(term.lower()).synsets:
            return True, senses
        endings = ((" ".join(phrase[n:]) for n in range(len(phrase))) for phrase in name.phrases)
        found = [next(filter(None, map(self._nouns, each)), {}) for each in endings]
        is_whole = all(self._nouns(" ".join(phrase)) for phrase in name.phrases)
        return is_whole, max_weights(item for senses in found for item in senses.items())

    def _ancestors(self, synset: int) -> dict[int, int]:
        """Return the synset itself and all above it, nearest first, with the steps to each."""
        steps, queue = {synset: 0}, [synset]
        for below in queue:
            for above in self._thesaurus.senses.follow(below, Link.PARENT):
                if above not in steps and steps[below] < _MAX_STEPS:
                    steps[above] = steps[below] + 1
                    queue.append(above)
        return steps

    def _disambiguate(self, senses: list[Weights]) -> list[Weights]:
        """Prefer the sense that fits the other terms: in a list of birds, crane is the bird."""
        reached = [{above for synset in own for above in self._above(synset)} for own in senses]
        below = Counter(synset for each in reached for synset in each)

        def fit(synset: int) -> float:
            """Grows with the number of other terms that share the synset's near ancestors."""
            near = self._above(synset).items()
            return exp(sum(log1p(below[above] - 1) * 0.6**steps for above, steps in near))

        def reweigh(own: Weights) -> Weights:
            scores = {synset: weight**0.5 * fit(synset) for synset, weight in own.items()}
            best = max(scores.values(), default=0) or 1
            floor = _MIN_SENSE_SHARE**2 * best
            return {s: (score / best) ** 0.5 for s, score in scores.items() if score > floor}

        return list(map(reweigh, senses))

    def definition(self, number: int) -> str:
        """Return the definition of the term's likeliest sense, or "" if WordNet lacks it."""
        own = self.senses[number]
        return self._thesaurus.senses.definition(max(own, key=own.__getitem__)) if own else ""

    def ancestors(self, number: int, steps: int) -> list[int]:
        """Return the synsets that lie this many steps above the term's likeliest senses."""
        own = self.senses[number]
        likeliest = sorted(own, key=lambda synset: -own[synset])
        return [up for synset in likeliest for up, n in self._above(synset).items() if n == steps]

    def terms_below(self) -> np.ndarray:
        """Return for each term the summed strength of the paths that lead up to it."""
        below = np.zeros(len(self.features))
        for linked in self.features:
            for other, features in linked.items():
                from_term = features.get("path, term to parent", 0)
                below[other] += from_term + features.get("path, head to parent", 0)
        return below

    def _links(self, number: int) -> Iterator[tuple[int, str, float]]:
        """Yield (other term, feature, strength). A path may start or end at only a head word."""
        start = "term" if self.is_whole[number] else "head"
        for synset, weight in self.senses[number].items():
            # A path counts as direct as far as it has passed no other term of the list. Whole terms
            # and head words are counted apart.
            directness = {True: 1.0, False: 1.0}
            for above, steps in self._above(synset).items():
                so_far = dict(directness)
                for other, share in self._terms_of.get(above, {}).items():
                    is_whole = self.is_whole[other]
                    way = f"{start} to {'parent' if is_whole else 'head'}"
                    if not steps:
                        yield other, f"same sense, {way}", weight * share
                        continue
                    yield other, f"path, {way}", weight * share
                    yield other, f"direct path, {way}", weight * share * so_far[is_whole]
                    yield other, "short path", weight * share / steps
                    if other != number:
                        directness[is_whole] = min(directness[is_whole], 1 - share)
            for holder in self._thesaurus.senses.follow(synset, Link.WHOLE):
                for other, share in self._terms_of.get(holder, {}).items():
                    yield other, "part", weight * share
        words = singular_words(self._thesaurus, self.definition(number))
        for at in range(len(words)):
            for end in range(at + 1, at + 1 + _MAX_WORDS_IN_DEFINITION):
                if (named := self._term_of_phrase.get(words[at:end])) is not None:
                    yield named, f"in definition of {start}", 1.0
                    yield named, f"early in definition of {start}", 3 / (3 + at)
