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
from lexrel.uses.taxonomy.model.names import Name, singular_words

_MOST_STEPS = 12
# A term's senses below this share of its likeliest one are not followed.
_FAINTEST_SENSE = 0.05
# A head word such as "equipment" stands for at most this many of the terms that end in it.
_MOST_TERMS_PER_SENSE = 10
# A definition is searched for terms of up to this many words.
_LONGEST_DEFINED = 3


class Paths:
    """`features[n]` maps each term that WordNet leads to from term n to that pair's features."""

    def __init__(self, thesaurus: Thesaurus, terms: Sequence[str], names: Sequence[Name]) -> None:
        self._thesaurus = thesaurus
        self._above = cache(self._ancestors)
        looked_up = [self._look_up(term, name) for term, name in zip(terms, names, strict=True)]
        # Whether WordNet has the whole term, and not only its last words.
        self.whole = [whole for whole, _ in looked_up]
        self.senses = self._in_context([senses for _, senses in looked_up])
        self._terms_of: dict[int, dict[int, float]] = defaultdict(dict)
        for number in sorted(range(len(terms)), key=lambda n: (not self.whole[n], len(terms[n]))):
            for synset, weight in self.senses[number].items():
                if len(self._terms_of[synset]) < _MOST_TERMS_PER_SENSE:
                    self._terms_of[synset][number] = weight
        self._named = {phrase: n for n, name in enumerate(names) for phrase in name.phrases}
        self.features: list[dict[int, dict[str, float]]] = [defaultdict(dict) for _ in terms]
        for number, found in enumerate(self.features):
            for other, feature, strength in self._links(number):
                # A long list has millions of these names, so each is kept only once.
                found[other][intern(feature)] = max(strength, found[other].get(feature, 0))
            found.pop(number, None)

    def _nouns(self, text: str) -> Weights:
        return self._thesaurus.meanings_in_class(text, "n").synsets

    def _look_up(self, term: str, name: Name) -> tuple[bool, Weights]:
        if senses := self._nouns(term.lower()) or self._thesaurus.meanings(term.lower()).synsets:
            return True, senses
        endings = ((" ".join(phrase[n:]) for n in range(len(phrase))) for phrase in name.phrases)
        found = [next(filter(None, map(self._nouns, each)), {}) for each in endings]
        whole = all(self._nouns(" ".join(phrase)) for phrase in name.phrases)
        return whole, max_weights(item for senses in found for item in senses.items())

    def _ancestors(self, synset: int) -> dict[int, int]:
        """Return the synset itself and all above it, nearest first, with the steps to each."""
        steps, queue = {synset: 0}, [synset]
        for below in queue:
            for above in self._thesaurus.senses.follow(below, Link.PARENT):
                if above not in steps and steps[below] < _MOST_STEPS:
                    steps[above] = steps[below] + 1
                    queue.append(above)
        return steps

    def _in_context(self, senses: list[Weights]) -> list[Weights]:
        """Prefer the sense that fits the other terms: in a list of birds, crane is the bird."""
        reached = [{above for synset in own for above in self._above(synset)} for own in senses]
        below = Counter(synset for each in reached for synset in each)

        def fit(synset: int) -> float:
            near = self._above(synset).items()
            return exp(sum(log1p(below[above] - 1) * 0.6**steps for above, steps in near))

        scores = [{s: weight**0.5 * fit(s) for s, weight in own.items()} for own in senses]
        tops = [max(own.values(), default=0) or 1 for own in scores]
        return [
            {
                s: (score / top) ** 0.5
                for s, score in own.items()
                if score > _FAINTEST_SENSE**2 * top
            }
            for own, top in zip(scores, tops, strict=True)
        ]

    def definition(self, number: int) -> str:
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
        for other, features in (link for linked in self.features for link in linked.items()):
            below[other] += sum(
                features.get(f"path, {end} to parent", 0) for end in ("term", "head")
            )
        return below

    def _links(self, number: int) -> Iterator[tuple[int, str, float]]:
        """Yield (other term, feature, strength). A path may start or end at only a head word."""
        start = "term" if self.whole[number] else "head"
        for synset, weight in self.senses[number].items():
            # A path counts as direct as far as it has passed no other term of the list. Whole terms
            # and head words are counted apart.
            clear = {True: 1.0, False: 1.0}
            for above, steps in self._above(synset).items():
                listed = self._terms_of.get(above, {})
                passed = dict(clear)
                for other, share in listed.items():
                    whole = self.whole[other]
                    way = f"{start} to {'parent' if whole else 'head'}"
                    if not steps:
                        yield other, f"same sense, {way}", weight * share
                        continue
                    yield other, f"path, {way}", weight * share
                    yield other, f"direct path, {way}", weight * share * passed[whole]
                    yield other, "short path", weight * share / steps
                    if other != number:
                        clear[whole] = min(clear[whole], 1 - share)
            for holder in self._thesaurus.senses.follow(synset, Link.WHOLE):
                for other, share in self._terms_of.get(holder, {}).items():
                    yield other, "part", weight * share
        words = singular_words(self._thesaurus, self.definition(number))
        for at in range(len(words)):
            for end in range(at + 1, at + 1 + _LONGEST_DEFINED):
                if (named := self._named.get(words[at:end])) is not None:
                    yield named, f"in definition of {start}", 1.0
                    yield named, f"early in definition of {start}", 3 / (3 + at)
