"""A term's weighted WordNet synsets, and the synsets that WordNet's links lead to from them."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias

from lexrel.ready.lexicon.senses import Link, Senses, of_class

# Synsets, each with a weight from 0 to 1 for how commonly a term is used in that sense.
Weights: TypeAlias = dict[int, float]

# A weight is multiplied by this for each further step along a link.
_DECAY = 0.6
_MAX_HYPERNYM_STEPS, _MAX_HYPONYM_STEPS, _MAX_PART_STEPS = 8, 3, 2
# A sense is a main one, or a usual one, if it has this share of the commonest sense's weight.
MAIN_SENSE, USUAL_SENSE = 0.5, 0.25


class Analysis(NamedTuple):
    """One morphological analysis of a term: saw is an entry, and also the past tense of see."""

    entry: int
    # The Penn Treebank tag of the inflection, or None if the term is the entry itself.
    tag: str | None
    synsets: Weights


def max_weights(weighted: Iterable[tuple[int, float]]) -> Weights:
    """Keep the highest weight of each synset, and drop the synsets that have no weight."""
    found: Weights = {}
    for synset, weight in weighted:
        if weight > found.get(synset, 0):
            found[synset] = weight
    return found


def overlap(one: Weights, other: Weights) -> float:
    """Return the highest product of a shared synset's two weights, or 0 if none is shared."""
    return max((one[synset] * other[synset] for synset in one.keys() & other.keys()), default=0.0)


def _union(*parts: Weights) -> Weights:
    return max_weights(item for part in parts for item in part.items())


def _discounted(weights: Weights) -> Weights:
    """Lower the weights of synsets that are reached by a loose link, as much as two steps do."""
    return {synset: weight * _DECAY**2 for synset, weight in weights.items()}


class Meanings:
    """The synsets of a term's analyses. Each property follows some of WordNet's links from them."""

    def __init__(self, senses: Senses, analyses: list[Analysis]) -> None:
        self._senses, self.analyses = senses, analyses
        self.synsets = _union(*(analysis.synsets for analysis in analyses))
        self.familiarity = max((senses.familiarity(each.entry) for each in analyses), default=0.0)

    def reweighted(self, change: Callable[[Weights], Weights]) -> "Meanings":
        """Return a copy in which `change` has filtered or scaled the synsets of each analysis."""
        analyses = [each._replace(synsets=change(each.synsets)) for each in self.analyses]
        return Meanings(self._senses, analyses)

    def _step(self, start: Weights, link: Link, backwards: bool = False) -> Weights:
        follow = self._senses.follow
        return max_weights((end, start[s]) for s in start for end in follow(s, link, backwards))

    def _walk(self, link: Link, steps: int, backwards: bool = False) -> Weights:
        """Return the synsets that are up to `steps` links away, with less weight the farther."""
        reached, frontier = [], self.synsets
        for taken in range(steps):
            frontier = self._step(frontier, link, backwards)
            reached += [(synset, weight * _DECAY**taken) for synset, weight in frontier.items()]
        return max_weights(reached)

    @cached_property
    def ancestors(self) -> Weights:
        """The direct and indirect hypernyms."""
        return self._walk(Link.PARENT, _MAX_HYPERNYM_STEPS)

    @cached_property
    def holonyms(self) -> Weights:
        """The wholes of which the term is a part, directly or through another part."""
        return self._walk(Link.WHOLE, _MAX_PART_STEPS)

    @cached_property
    def similar(self) -> Weights:
        """The heads of the term's adjective clusters, and the synsets that WordNet calls alike."""
        heads, alike = self._step(self.synsets, Link.HEAD), self._step(self.synsets, Link.ALIKE)
        return _union(heads, _discounted(alike))

    @cached_property
    def cluster(self) -> Weights:
        """The term's synsets and, with less weight, the heads of their adjective clusters."""
        return _union(self.synsets, _discounted(self._step(self.synsets, Link.HEAD)))

    @cached_property
    def antonyms(self) -> Weights:
        """The opposite synsets, also indirect ones: huge leads to small through its head, large."""
        return self._step(self.cluster, Link.OPPOSITE)

    @cached_property
    def usual(self) -> list[int]:
        """The term's synsets without the rare ones."""
        min_weight = USUAL_SENSE * max(self.synsets.values(), default=0)
        return [synset for synset, weight in self.synsets.items() if weight >= min_weight]

    @cached_property
    def classes(self) -> set[str]:
        """The word classes in which the term's first sense in WordNet is a usual one."""
        # The synsets are read backwards, so that the first of each class is the one that stays.
        firsts = (
            {self._senses.classes[synset]: synset for synset in reversed(analysis.synsets)}
            for analysis in self.analyses
        )
        return {name for first in firsts for name, synset in first.items() if synset in self.usual}

    @cached_property
    def families(self) -> Weights:
        """The sets of mutually exclusive adjectives, such as the colours, that the term is in.

        Opposite sets count too, since WordNet opposes the greys to the other colours.
        """
        direct = self._step(self.synsets, Link.FAMILY)
        return _union(direct, self._step(direct, Link.OPPOSITE))

    @cached_property
    def noun_parents(self) -> Weights:
        """The direct hypernyms of the noun senses. Two nouns that share one are siblings."""
        return self._step(of_class(self._senses, self.synsets, "n"), Link.PARENT)

    @cached_property
    def verb_parents(self) -> Weights:
        """The direct hypernyms of the verb senses, which are often near synonyms of the verb."""
        return self._step(of_class(self._senses, self.synsets, "v"), Link.PARENT)

    @cached_property
    def opposites(self) -> dict[tuple[int, int], float]:
        """Each direct antonym, as its entry and synset, with the weight of the opposed sense."""
        found: dict[tuple[int, int], float] = {}
        for entry, _, synsets in self.analyses:
            for other, synset, other_synset in self._senses.opposites(entry):
                key = other, other_synset
                found[key] = max(found.get(key, 0), synsets.get(synset, 0))
        return found

    def related(self, relation: str) -> Weights:
        """Return the synsets whose members may stand in `relation` to this term."""
        back = partial(self._step, backwards=True)
        match relation:
            case "synonym":
                satellites = back(self.synsets, Link.HEAD)
                troponyms = back(of_class(self._senses, self.synsets, "v"), Link.PARENT)
                near = self.similar, satellites, self.verb_parents, troponyms
                return _union(self.synsets, *map(_discounted, near))
            case "antonym":
                return _union(self.antonyms, _discounted(back(self.antonyms, Link.HEAD)))
            case "hypernym":
                return self.ancestors
            case "hyponym":
                return self._walk(Link.PARENT, _MAX_HYPONYM_STEPS, backwards=True)
            case "sibling":
                nouns = back(self.noun_parents, Link.PARENT)
                return _union(nouns, back(self.families, Link.FAMILY))
            case "holonym":
                return self.holonyms
            case "meronym":
                return self._walk(Link.WHOLE, _MAX_PART_STEPS, backwards=True)
        return {}
