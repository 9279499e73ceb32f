"""Merges a list's terms: by the user's corrections, by the judge, and then as variants."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

from lexrel.pairs.formats.solr import Rule
from lexrel.progress import notify, track
from lexrel.ready.lexicon.variants import MISSPELLING, Variant
from lexrel.uses.answers import Answerer
from lexrel.uses.existing import Existing
from lexrel.uses.grouping import Grouping, Link, Pair, ordered
from lexrel.uses.review import ReviewRow

# A pair is a near miss if its probability is at least this share of the one that a merge needs.
_NEAR_MISS = 0.7


class Merger:
    """It knows a term by its position in `terms`, which are as the judge reads them.

    `listed` maps these, and those that were left out, to their spelling, in the order of the
    user's list. `corrected` says of some pairs whether the user has called them alike.
    """

    def __init__(
        self,
        answerer: Answerer,
        terms: list[str],
        listed: Mapping[str, str],
        corrected: Mapping[Pair, bool],
        existing: Existing,
        least: float,
    ) -> None:
        self._answerer, self._existing, self._least = answerer, existing, least
        self._terms, self._corrected = terms, corrected
        self.shown = [listed[term] for term in terms]
        number = {term: number for number, term in enumerate(terms)}
        self._place = {number[term]: place for place, term in enumerate(listed) if term in number}
        # A phrase that is left out is still a rival for an acronym.
        rivals = [listed[term] for term in sorted(listed.keys() - number.keys())]
        found = answerer.judge.variants(self.shown + rivals)
        self._variants = {ordered(*v[:2]): v for v in found if max(v[:2]) < len(terms)}
        # The user's rules have the last word on how their terms are spelt and what they stand for.
        self._sure = [
            variant
            for variant in sorted(self._variants.values(), key=lambda v: -v.probability)
            if variant.probability >= least and not existing.names(terms[variant.short])
        ]
        self._misspelt = {variant.short for variant in self._sure if variant.kind == MISSPELLING}
        self._rewritten = {number[term] for term in existing.rewritten if term in number}
        one_way = (pair for pair in existing.one_way if number.keys() >= set(pair))
        apart = {ordered(number[one], number[other]) for one, other in one_way}
        apart |= {pair for pair, alike in corrected.items() if not alike}
        self._grouping = Grouping(self._alikeness, apart, least)

    def _alikeness(self, pairs: list[Pair]) -> Iterator[float]:
        asked = ((self.shown[one], self.shown[other]) for one, other in pairs)
        answers = track(self._answerer.answers(asked, warn=False), "judging pairs", len(pairs))
        for answer, pair in zip(answers, pairs, strict=True):
            probability, guessed = answer.probabilities["synonym"], answer.source != "correction"
            if guessed and pair in self._variants:
                # The whole list says more about these than the pair alone does.
                probability = self._variants[pair].probability
            # A pair below half of the limit can't be merged anyway, so it needs no closer look.
            elif guessed and probability >= self._least / 2:
                probability *= self._answerer.judge.interchangeability(answer.left, answer.right)
            yield probability

    def _bind_corrected(self) -> None:
        alike = (pair for pair, alike in self._corrected.items() if alike)
        for pair, obstacle in self._grouping.bind(
            sorted(filter(self._rewritten.isdisjoint, alike))
        ).items():
            left, right, one, other = (repr(self.shown[term]) for term in (*pair, *obstacle))
            notify(
                f"warning: the corrections contradict each other: {left} and {right} are not "
                f"merged, since that would join {one} and {other}, which they set apart"
            )

    def _attach(self, variant: Variant) -> bool:
        """Add a variant to its full term's group, unless it has synonyms in another sense."""
        own, thesaurus = self._grouping.members(variant.short), self._answerer.judge.thesaurus
        if variant.full in own or (variant.full in self._rewritten and variant.kind != MISSPELLING):
            return False
        short, others = self._terms[variant.short], set(own) - self._misspelt
        only_forms = all(thesaurus.share_a_base(short, self._terms[term]) for term in others)
        return only_forms and not self._grouping.bind([(variant.short, variant.full)])

    def run(self) -> list[Link]:
        """Merge the terms, and return the pairs behind the groups, the least probable first."""
        self._bind_corrected()
        # A misspelling's letters tell a network nothing, so only its right spelling is judged.
        judged = sorted(set(range(len(self._terms))) - self._misspelt - self._rewritten)
        if len(judged) > 1:
            proposed = self._answerer.judge.candidate_pairs([self._terms[n] for n in judged])
            pairs = {ordered(judged[one], judged[other]) for one, other in proposed}
            self._grouping.merge(pairs - self._variants.keys())
        # Of a misspelling's pairs, only those that the user has named need a review.
        links = self._grouping.links(lambda p: self._misspelt.isdisjoint(p) or p in self._corrected)
        attached = (Link(v.probability, v.short, v.full) for v in self._sure if self._attach(v))
        return sorted([*links, *attached])

    def near_misses(self) -> list[Link]:
        """Return the likeliest pair for each two groups that were nearly merged."""
        variants = (Link(v.probability, v.short, v.full) for v in self._variants.values())
        links = (*self._grouping.judged(), *variants)
        near = (link for link in links if link.probability >= _NEAR_MISS * self._least)
        best: dict[Pair, Link] = {}
        for link in sorted(near, reverse=True):
            pair = ordered(link.left, link.right)
            one, other = (min(self._grouping.members(term)) for term in pair)
            if one != other and pair not in self._corrected and self._rewritten.isdisjoint(pair):
                best.setdefault(ordered(one, other), link)
        return list(best.values())

    def _is_new(self, one: int, other: int) -> bool:
        return not self._existing.joins(self._terms[one], self._terms[other])

    def rows(self, links: Iterable[Link], label: str, note: str = "") -> Iterator[ReviewRow]:
        for probability, left, right in links:
            variant = self._variants.get(ordered(left, right))
            notes = ": ".join(filter(None, (note, variant and variant.kind)))
            if self._is_new(left, right):
                yield ReviewRow(self.shown[left], self.shown[right], label, probability, notes)

    def groups(self) -> list[list[int]]:
        """Return the groups, and their terms, in the order of the user's list."""
        groups = (sorted(group, key=self._place.__getitem__) for group in self._grouping.groups())
        return sorted(groups, key=lambda group: self._place[group[0]])

    def rules(self, group: list[int]) -> Iterator[Rule]:
        """Yield the rules for a group that the existing ones do not have yet."""
        inside = (self._variants.get(ordered(*pair)) for pair in combinations(group, 2))
        misspelt = {v.short for v in inside if v and v.kind == MISSPELLING}
        wrong = [t for t in group if t in misspelt and not self._existing.names(self._terms[t])]
        right = [term for term in group if term not in wrong]
        if any(self._is_new(*pair) for pair in combinations(right, 2)):
            yield Rule([self.shown[term] for term in right])
        if wrong:
            # An engine applies one rule, so this one must also name the right term's synonyms.
            spelt = {self._terms[term]: self.shown[term] for term in right}
            yield Rule([self.shown[term] for term in wrong], self._existing.expanded(spelt))
