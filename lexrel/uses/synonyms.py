"""The groups of a list's terms that a search engine may treat as one, and the rules for them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, product
from typing import NamedTuple

from lexrel.errors import LexrelError
from lexrel.pairs.formats.solr import Rule, has_stop_word
from lexrel.pairs.formats.word_list import MAX_TERMS
from lexrel.progress import first_few, notify, track
from lexrel.ready.lexicon.variants import MISSPELLING, Variant
from lexrel.uses.answers import Answerer
from lexrel.uses.corrections import corrected_as, is_alike
from lexrel.uses.existing import Existing, is_lost_on_engine
from lexrel.uses.grouping import Grouping, Link, Pair, ordered
from lexrel.uses.review import ReviewRow, other_label

# A pair is a near miss if its probability is at least this share of the one that a merge needs.
_NEAR_MISS = 0.7


class Synonyms(NamedTuple):
    # The groups that the existing rules do not have yet, misspellings included.
    groups: list[list[str]]
    # The same as rules, in which a misspelling leads only one way.
    rules: list[Rule]
    # Each merged pair, the least probable first, and then the near misses, the likeliest first.
    review: list[ReviewRow]


def _note(terms: Sequence[str], said: str) -> None:
    if terms:
        notify(f"note: {said}: {first_few(terms)}")


def _fit_for_rules(spelt: dict[str, str], keep_stop_words: bool) -> dict[str, str]:
    """Drop the terms that would spoil a search engine's synonyms file, and name them in a note."""
    erased = set(filter(is_lost_on_engine, spelt))
    stopped = {term for term in spelt if has_stop_word(term) and not keep_stop_words} - erased
    _note(
        [shown for term, shown in spelt.items() if term in erased],
        "left out, since a search engine would erase them or take them for common words",
    )
    _note(
        [shown for term, shown in spelt.items() if term in stopped],
        "left out for their stop words, which only an engine with no stop filter takes "
        "(--keep-stop-words)",
    )
    return {term: spelt[term] for term in spelt if term not in erased and term not in stopped}


def _corrected_pairs(answerer: Answerer, terms: Sequence[str]) -> dict[Pair, bool]:
    """Return each pair that a correction covers, with whether the user has called it alike."""
    covered = defaultdict(list)
    for number, term in enumerate(terms) if answerer.corrections else ():
        for name in corrected_as(answerer.corrections, answerer.judge.thesaurus, term):
            covered[name].append(number)
    named = dict.fromkeys(name for pair in answerer.corrections for name in pair)
    _note(
        [name for name in named if name not in covered],
        "corrections have no effect for terms that are not in the list, or were left out",
    )
    return {
        ordered(one, other): is_alike(label)
        for left, right in answerer.corrections
        for one, other in product(covered.get(left, ()), covered.get(right, ()))
        if one != other and (label := answerer.correction(terms[one], terms[other]))
    }


def _distinct_terms(answerer: Answerer, given: Iterable[str]) -> dict[str, str]:
    """Map each term, as the model reads it, to its first spelling in the list."""
    spelt: dict[str, str] = {}
    for term in given:
        spelt.setdefault(answerer.as_read(term), term)
        if len(spelt) > MAX_TERMS:
            raise LexrelError(f"there are more than {MAX_TERMS:,} terms, which is the limit")
    return spelt


class _Search:
    """Groups terms, which it knows by their place in `terms`, sorted so that no tie is by chance."""

    def __init__(
        self, answerer: Answerer, spelt: dict[str, str], existing: Existing, least: float
    ) -> None:
        self._answerer, self._existing, self._least = answerer, existing, least
        self.terms = sorted(spelt)
        self.shown = [spelt[term] for term in self.terms]
        self._place = {shown: place for place, shown in enumerate(spelt.values())}
        self._corrected = _corrected_pairs(answerer, self.terms)
        self._variants = {ordered(*v[:2]): v for v in answerer.judge.variants(self.shown)}
        sure = (variant for variant in self._variants.values() if variant.probability >= least)
        self._misspelt = {variant.short for variant in sure if variant.kind == MISSPELLING}
        number = {term: number for number, term in enumerate(self.terms)}
        # A rule that rewrites a term, or that leads only one way, is the user's last word on it.
        self._rewritten = {number[term] for term in existing.rewritten if term in number}
        apart = {
            ordered(number[a], number[b]) for a, b in existing.one_way if {a, b} <= number.keys()
        }
        apart |= {pair for pair, alike in self._corrected.items() if not alike}
        self._grouping = Grouping(self._alikeness, apart, least)

    def _alikeness(self, pairs: list[Pair]) -> Iterator[float]:
        asked = ((self.shown[a], self.shown[b]) for a, b in pairs)
        answers = track(self._answerer.answers(asked, warn=False), "judging pairs", len(pairs))
        for answer, pair in zip(answers, pairs, strict=True):
            probability = answer.probabilities["synonym"]
            if answer.source == "correction":
                yield probability
            elif pair in self._variants:
                # The whole list says more about these than the pair alone does.
                yield self._variants[pair].probability
            # A pair below half of the limit can't be merged anyway, so it needs no closer look.
            elif probability < self._least / 2:
                yield probability
            else:
                yield probability * self._answerer.judge.interchangeability(
                    answer.left, answer.right
                )

    def _bind_corrected(self) -> None:
        alike = [pair for pair, alike in self._corrected.items() if alike]
        refused = self._grouping.bind(sorted(p for p in alike if self._rewritten.isdisjoint(p)))
        for pair, obstacle in refused.items():
            left, right, one, other = (repr(self.shown[term]) for term in (*pair, *obstacle))
            notify(
                f"warning: the corrections contradict each other: {left} and {right} are not "
                f"merged, since that would join {one} and {other}, which they set apart"
            )

    def _attach(self, variant: Variant) -> bool:
        """Add a variant to its full term's group, unless it has synonyms in another sense."""
        own, thesaurus = self._grouping.members(variant.short), self._answerer.judge.thesaurus
        if variant.probability < self._least or not self._rewritten.isdisjoint(variant[:2]):
            return False
        short, others = self.terms[variant.short], set(own) - self._misspelt
        if variant.full in own or not all(
            thesaurus.share_a_base(short, self.terms[t]) for t in others
        ):
            return False
        return not self._grouping.bind([(variant.short, variant.full)])

    def run(self) -> list[Link]:
        """Group the terms, and return the pairs that the groups rest on."""
        self._bind_corrected()
        # A misspelling's letters tell a network nothing, so only its right spelling is judged.
        left_out = self._misspelt | self._rewritten
        judged = [number for number in range(len(self.terms)) if number not in left_out]
        if len(judged) > 1:
            proposed = self._answerer.judge.candidate_pairs([self.terms[n] for n in judged])
            pairs = {ordered(judged[one], judged[other]) for one, other in proposed}
            self._grouping.merge(pairs - self._variants.keys())
        # Of a misspelling, only the pairs that the user has named need a review.
        links = self._grouping.links(lambda p: self._misspelt.isdisjoint(p) or p in self._corrected)
        surest_first = sorted(self._variants.values(), key=lambda variant: -variant.probability)
        attached = (Link(v.probability, v.short, v.full) for v in surest_first if self._attach(v))
        return sorted([*links, *attached])

    def near_misses(self) -> list[Link]:
        """Return the likeliest pair for each two groups that were nearly merged."""
        variants = (Link(v.probability, v.short, v.full) for v in self._variants.values())
        best: dict[Pair, Link] = {}
        for link in sorted([*self._grouping.judged(), *variants], reverse=True):
            one, other = (min(self._grouping.members(term)) for term in link[1:])
            is_open = ordered(*link[1:]) not in self._corrected and self._rewritten.isdisjoint(
                link[1:]
            )
            if link.probability >= _NEAR_MISS * self._least and one != other and is_open:
                best.setdefault(ordered(one, other), link)
        return list(best.values())

    def row(self, link: Link, label: str, note: str = "") -> ReviewRow:
        variant = self._variants.get(ordered(link.left, link.right))
        notes = ": ".join(filter(None, (note, variant and variant.kind)))
        return ReviewRow(
            self.shown[link.left], self.shown[link.right], label, link.probability, notes
        )

    def is_new(self, link: Link) -> bool:
        return not self._existing.joins(self.terms[link.left], self.terms[link.right])

    def groups(self) -> list[list[int]]:
        """Return the groups, and their terms, in the order of the user's list."""

        def place(term: int) -> int:
            return self._place[self.shown[term]]

        groups = (sorted(group, key=place) for group in self._grouping.groups())
        return sorted(groups, key=lambda group: place(group[0]))

    def rules(self, group: list[int]) -> Iterator[Rule]:
        """Yield the rules for a group that the existing ones do not have yet."""
        inside = (self._variants.get(ordered(*pair)) for pair in combinations(group, 2))
        misspelt = {v.short for v in inside if v and v.kind == MISSPELLING}
        right = [term for term in group if term not in misspelt]
        shown = [self.shown[term] for term in right]
        if any(self.is_new(Link(1, *pair)) for pair in combinations(right, 2)):
            yield Rule(shown)
        if wrong := [t for t in group if t in misspelt and not self._existing.maps(self.terms[t])]:
            # An engine applies one rule, so this one must also name the right term's synonyms.
            outputs = self._existing.with_outputs([self.terms[term] for term in right], shown)
            yield Rule([self.shown[term] for term in wrong], outputs)


def find_synonyms(
    answerer: Answerer,
    given: Iterable[str],
    least: float | None,
    keep_stop_words: bool,
    rules: Sequence[Rule] = (),
) -> Synonyms:
    """Group the terms whose probability of being synonyms is `least` or more.

    The terms of the existing `rules` join the list, and what those rules say is not repeated.
    """
    answerer.need_relations("synonyms")
    if "synonym" not in answerer.relations:
        raise LexrelError(f"the model has no label synonym, only {', '.join(answerer.relations)}")
    if least is None:
        least = answerer.judge.merge_probability
    if not 0 < least <= 1:
        raise LexrelError(f"the least probability must be above 0 and at most 1, not {least}")
    existing = Existing(answerer, rules)
    spelt = _fit_for_rules(_distinct_terms(answerer, chain(given, existing.terms)), keep_stop_words)
    if len(spelt) < 2:
        return Synonyms([], [], [])
    answerer.warn_if_foreign(spelt)
    search = _Search(answerer, spelt, existing, least)
    review = [search.row(link, "synonym") for link in filter(search.is_new, search.run())]
    near = filter(search.is_new, search.near_misses())
    review += [search.row(link, other_label(answerer.relations), "near miss") for link in near]
    added = [(group, list(search.rules(group))) for group in search.groups()]
    return Synonyms(
        [[search.shown[term] for term in group] for group, new in added if new],
        [rule for _, new in added for rule in new],
        review,
    )
