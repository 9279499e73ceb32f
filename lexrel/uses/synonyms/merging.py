"""Merges a list's terms into groups, and lists the pairs that the user should review.

The judge's probabilities make the first groups. Misspellings and short forms then join their full
terms. Last, the groups are rebuilt under the user's corrections.
"""

from collections.abc import Iterator, Mapping
from itertools import chain, combinations

import numpy as np

from lexrel.process import MODEL_LOCK
from lexrel.progress import first_few, notify, track
from lexrel.ready.candidates import CandidatePairs
from lexrel.ready.lexicon.matching import MISSPELLING
from lexrel.ready.lexicon.variants import Variant
from lexrel.uses.answers import CHUNK, Answerer
from lexrel.uses.review import ReviewRow
from lexrel.uses.synonyms.constraints import RuleConstraints
from lexrel.uses.synonyms.existing import ExistingRules
from lexrel.uses.synonyms.grouping import Grouping, Groups, Pair, ScoredPair, ordered
from lexrel.uses.synonyms.rules import Group

# A pair is a near miss if its probability is at least this share of the one that a merge needs.
_NEAR_MISS_SHARE = 0.7


class Merger:
    """Groups the normalised `terms` when it is created. A term is given by its position in them.

    `spellings` maps these terms, and those that were left out, to how the user wrote them, in the
    order of the user's list. `corrected` says of some pairs whether the user calls them synonyms.
    A merge needs the probability `threshold`.
    """

    def __init__(
        self,
        answerer: Answerer,
        terms: list[str],
        spellings: Mapping[str, str],
        corrected: Mapping[Pair, bool],
        existing: ExistingRules,
        threshold: float,
    ) -> None:
        # The judge is asked without the corrections, so that none of them can move another pair.
        self._answerer, self._judge = Answerer(answerer.judge), answerer.judge
        self._corrected, self._threshold = corrected, threshold
        self._written = [spellings[term] for term in terms]
        rank = {term: rank for rank, term in enumerate(spellings)}
        self._rank_in_list = [rank[term] for term in terms]

        # A phrase that was left out still competes with the others for an acronym.
        left_out = [spellings[term] for term in sorted(spellings.keys() - terms)]
        with MODEL_LOCK:
            found = self._judge.variants(self._written + left_out)
        self._variants = {ordered(*v[:2]): v for v in found if max(v.short, v.full) < len(terms)}
        typos = {pair for pair, variant in self._variants.items() if variant.kind == MISSPELLING}
        self._rules = RuleConstraints(answerer, existing, terms, typos, self._any_alike)
        # The user's rules have the last word on how their terms are spelt and what they stand for.
        self._sure_variants = {
            (variant.short, variant.full): variant
            for variant in sorted(self._variants.values(), key=lambda v: -v.probability)
            if variant.probability >= threshold
            and variant.short not in self._rules.in_rules
            and not self._rules.redefined_short_form((variant.short, variant.full))
        }
        self._misspelt = {v.short for v in self._sure_variants.values() if v.kind == MISSPELLING}

        # A misspelling's letters tell a network nothing, so only its right spelling is judged.
        judged = sorted(set(range(len(terms))) - self._misspelt - self._rules.replaced)
        candidates = CandidatePairs({})
        if len(judged) > 1:
            with MODEL_LOCK:
                candidates = self._judge.candidate_pairs([terms[term] for term in judged])
        pairs = candidates.may_merge.items()
        may_merge = {ordered(judged[a], judged[b]): may for (a, b), may in pairs}
        self._adjust = candidates.adjust
        self._grouping = Grouping(
            lambda pairs: track(self._probabilities(pairs), "judging pairs", len(pairs)), threshold
        )
        self._groups, self._merged = self._apply_corrections(self._predicted_groups(may_merge))

    def _probabilities(self, pairs: list[Pair]) -> Iterator[float]:
        """Yield each pair's probability of being synonyms that a search engine can safely swap."""
        # Each chunk is adjusted to the list at once, while the judge still has its look-ups.
        for chunk in (pairs[start : start + CHUNK] for start in range(0, len(pairs), CHUNK)):
            texts = [(self._written[one], self._written[other]) for one, other in chunk]
            answers = self._answerer.answers(iter(texts), warn=False)
            unadjusted = np.array([answer.probabilities["synonym"] for answer in answers])
            with MODEL_LOCK:
                adjusted = self._adjust(texts, unadjusted).tolist()
            for probability, pair, text in zip(adjusted, chunk, texts, strict=True):
                if pair in self._variants:
                    # The search of the whole list knows more about a variant than the pair shows.
                    probability = self._variants[pair].probability
                # A pair below half of the threshold can't be merged, so it needs no closer look.
                elif probability >= self._threshold / 2:
                    probability *= self._judge.interchangeability(*text)
                yield probability

    def _any_alike(self, pairs: list[Pair]) -> bool:
        return max(self._grouping.score(pairs)).probability >= self._threshold / 2

    def _is_rejected(self, pair: Pair) -> bool:
        """Whether a correction says that the pair are not synonyms."""
        return self._corrected.get(pair) is False

    def _may_attach(self, groups: Groups, variant: Variant) -> bool:
        """Whether a variant may join its full term. It may not if it has synonyms of its own."""
        members = groups.members(variant.short)
        is_replaced = variant.full in self._rules.replaced and variant.kind != MISSPELLING
        if variant.full in members or is_replaced:
            return False
        return all(self._rules.share_a_base(variant.short, t) for t in {*members} - self._misspelt)

    def _predicted_groups(self, may_merge: dict[Pair, bool]) -> Groups:
        """Return the groups that the judge would make if there were no corrections."""
        candidates = may_merge.keys() - self._variants.keys()
        # All are judged, so that those which may not be merged are still offered as near misses.
        self._grouping.score(candidates)
        mergeable = {pair for pair in candidates if may_merge[pair]}
        groups = self._grouping.merge(mergeable, lambda pair: bool(self._rules.objection(pair)))
        for pair, variant in self._sure_variants.items():
            if self._may_attach(groups, variant):
                groups.join(*pair, self._rules.would_join_rules)
        return groups

    def _accepted_groups(self) -> Groups:
        """Return the groups that the user's corrections make by themselves."""

        def is_forbidden(pair: Pair) -> bool:
            # A one-way rule of the user's already joins its pair, and must not become two-way.
            return self._is_rejected(pair) or self._rules.directions(pair) == 1

        groups, accepted = Groups(), sorted(p for p in self._corrected if not is_forbidden(p))
        if replaced := sorted(self._rules.replaced.intersection(chain(*accepted))):
            named = first_few([self._written[term] for term in replaced])
            notify(f"note: corrections give no synonyms to a term that a rule replaces: {named}")
        for pair in filter(self._rules.replaced.isdisjoint, accepted):
            if obstacle := groups.join(*pair, is_forbidden):
                whose = "they" if self._is_rejected(obstacle) else "your one-way rules"
                left, right, one, other = (repr(self._written[term]) for term in (*pair, *obstacle))
                notify(
                    f"warning: the corrections contradict each other: {left} and {right} are not "
                    f"merged, since that would join {one} and {other}, which {whose} set apart"
                )
        return groups

    def _apply_corrections(self, predicted: Groups) -> tuple[Groups, list[ScoredPair]]:
        """Return the final groups and their pairs, by replaying merges on the accepted groups."""

        def is_forbidden(pair: Pair) -> bool:
            return self._is_rejected(pair) or self._rules.would_join_rules(pair)

        groups, joins = self._accepted_groups(), list(predicted.joins_without(self._is_rejected))
        for pair in joins:
            if pair not in self._sure_variants:
                groups.join(*pair, is_forbidden)
        inside = [pair for group in groups.all() for pair in combinations(group, 2)]
        merged = [ScoredPair(1.0, *pair) for pair in inside if pair in self._corrected]
        uncorrected = (pair for pair in inside if pair not in self._corrected)
        # A misspelling is reviewed only beside its right spelling, or where a correction names it.
        merged += self._grouping.score(filter(self._misspelt.isdisjoint, uncorrected))
        for pair in filter(self._sure_variants.__contains__, joins):
            variant = self._sure_variants[pair]
            if self._may_attach(groups, variant) and not groups.join(*pair, is_forbidden):
                merged.append(ScoredPair(variant.probability, *pair))
        return groups, sorted(merged)

    def _is_new(self, one: int, other: int) -> bool:
        """Whether no existing rule leads from either term to the other."""
        return not self._rules.directions((one, other))

    def _row(
        self, scored: ScoredPair, label: str, verdict: str = "", reason: str = ""
    ) -> ReviewRow:
        probability, left, right = scored
        variant = self._variants.get(ordered(left, right))
        note = ": ".join(filter(None, (verdict, variant and variant.kind, reason)))
        return ReviewRow(self._written[left], self._written[right], label, probability, note)

    def merged_rows(self) -> list[ReviewRow]:
        """Return the newly merged pairs as rows of the review, the least probable first."""
        return [self._row(m, "synonym") for m in self._merged if self._is_new(m.left, m.right)]

    def near_miss_rows(self, label: str) -> Iterator[ReviewRow]:
        """Yield the likeliest pair of each two groups that were nearly merged, with this label."""
        floor = _NEAR_MISS_SHARE * self._threshold
        near = [scored for scored in self._grouping.judged() if scored.probability >= floor]
        # Letters that match are reason enough to ask, even if the meanings don't seem to agree.
        variants = (v for v in self._variants.values() if v.by_letters >= floor)
        near += [ScoredPair(v.probability, v.short, v.full) for v in variants]
        seen: set[Pair] = set()
        for scored in sorted(near, reverse=True):
            pair = ordered(scored.left, scored.right)
            # The lowest member of a group stands for the group.
            both = ordered(*(min(self._groups.members(term)) for term in pair))
            if both[0] == both[1] or both in seen or not self._rules.replaced.isdisjoint(pair):
                continue
            seen.add(both)
            # Once the user has decided on two groups, their next pair is not put forward.
            is_decided = not self._corrected.keys().isdisjoint(self._groups.across(*pair))
            if self._is_new(*pair) and not is_decided:
                is_likely = scored.probability >= self._threshold
                reason = self._rules.objection(pair) if is_likely else ""
                yield self._row(scored, label, "near miss", reason)

    def new_groups(self) -> list[Group]:
        """Return each group that adds to the existing rules, in the order of the user's list."""
        rank, found = self._rank_in_list.__getitem__, []
        in_order = (sorted(group, key=rank) for group in self._groups.all())
        for members in sorted(in_order, key=lambda group: rank(group[0])):
            variants = (self._variants.get(ordered(*pair)) for pair in combinations(members, 2))
            typos = {v.short for v in variants if v and v.kind == MISSPELLING}
            typos -= self._rules.in_rules
            correct = [term for term in members if term not in typos]
            is_new = any(self._is_new(*pair) for pair in combinations(correct, 2))
            if is_new or typos:
                misspellings = [self._written[term] for term in members if term in typos]
                found.append(Group([self._written[term] for term in members], misspellings, is_new))
        return found
