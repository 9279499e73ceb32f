"""Turns groups of synonyms into rules under which no query loses a hit that it had.

A new rule can lose hits, because an engine applies only the longest rule that matches. A rule for
"sofa bed" thus switches off the rule for sofa inside that phrase.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lexrel.pairs.formats.solr import Rule
from lexrel.uses.synonyms.analyser import Tokens, tokens
from lexrel.uses.synonyms.engine import Engine, Texts, texts


class Group(NamedTuple):
    """Terms that a search engine is to treat as one."""

    members: list[str]
    # These members are to find the others, but are not searched for in their place.
    misspellings: list[str]
    # It is false if the existing rules already join all the correctly spelt members.
    is_new: bool

    @property
    def synonyms(self) -> list[str]:
        """The correctly spelt members, each of which is to find the others."""
        return [term for term in self.members if term not in self.misspellings]


def _clashes(text: Tokens, others: Iterable[Tokens]) -> bool:
    """Whether one text occurs inside another, and not at its end, as tv does in "tv set".

    If a rule offers both, a phrase query tries only the one that ends first, and so "tv set stand"
    misses a document with just that text.
    """
    pairs = (sorted((text, other), key=len) for other in others)
    return any(
        long[start : start + len(short)] == short
        for short, long in pairs
        for start in range(len(long) - len(short))
    )


class _RuleWriter:
    """Adds rules one at a time, and simulates the engine before and after them."""

    def __init__(self, existing: Sequence[Rule]) -> None:
        self._before, self._after = Engine(existing), Engine(existing)
        self.withheld: list[tuple[str, str]] = []

    def searched_for(self, terms: list[str]) -> Texts:
        """Return what the existing rules search for, if a query is any of these terms."""
        rewritten = (self._before.rewritings(term) or texts([term]) for term in terms)
        found = {text: spelling for each in rewritten for text, spelling in each.items()}
        # The terms themselves come first, as they do in their own rule.
        return {text: spelling for text, spelling in texts(terms).items() if text in found} | found

    def _required_outputs(self, term: str) -> Texts:
        """Return the outputs that a first rule for the term must have, so that it loses no hit.

        They are empty if any rule for the term would lose one.
        """
        query, rewritings = tokens(term), self._before.rewritings(term)
        # A rule for "leather sofa" would keep one for "sofa bed" from firing on "leather sofa bed".
        if rewritings is None or self._before.could_start_inside(query):
            return {}
        required = {query: term} | rewritings
        return {} if any(_clashes(text, required) for text in required) else required

    def add(self, term: str, wanted: Texts) -> Texts:
        """Add a rule from `term` to all that is harmless of `wanted`, and return its outputs.

        They are empty if the term gets no rule. A phrase's rule switches off those for its words,
        so its outputs repeat what those would search for.
        """
        query, current = tokens(term), self._after.rewritings(term) or {}
        if self._after.has_rule_for(query):
            outputs = dict(current)
        elif len(current) > 1 and wanted.keys() <= current.keys():
            return {}  # The rules for its words already say the same.
        else:
            outputs = self._required_outputs(term)
        for text, spelling in (wanted | current).items():
            if outputs and not _clashes(text, outputs):
                outputs.setdefault(text, spelling)
        missing = [spelling for text, spelling in wanted.items() if text not in (query, *outputs)]
        self.withheld += [(term, spelling) for spelling in missing]
        if not outputs or (missing and len(missing) == len(wanted.keys() - {query})):
            return {}
        self._after.add([query], outputs)
        return {text: spelling for text, spelling in wanted.items() if text in outputs} | outputs

    def rules_of(self, group: Group, outputs: dict[Tokens, Texts]) -> Iterator[Rule]:
        """Yield a group's rules. `outputs` has what `add` returned for each of its terms.

        If all its synonyms lead to each other, one equivalence rule says that. One-way rules say
        the rest.
        """
        synonyms = texts(group.synonyms)
        is_mutual = all(synonyms.keys() <= outputs.get(text, {}).keys() for text in synonyms)
        if is_mutual:
            yield Rule(group.synonyms)
        for query, term in texts(group.synonyms + group.misspellings).items():
            covered = synonyms if is_mutual and query in synonyms else (query,)
            rest = [
                spelling
                for text, spelling in outputs.get(query, {}).items()
                if text not in covered and not self._before.leads(query, text)
            ]
            if rest:
                # A rule with => drops its input from the query, unless it is an output too.
                yield Rule([term], [term, *rest])


def harmless_rules(
    groups: Sequence[Group], existing: Sequence[Rule]
) -> tuple[list[Rule], list[tuple[str, str]]]:
    """Return the rules to add to the `existing` ones, in the order of the groups.

    Also return each pair that gets no rule from its first term to its second, since that would
    have cost a hit.
    """
    writer, wanted = _RuleWriter(existing), []
    for number, group in enumerate(groups):
        if group.is_new:
            synonyms = texts(group.synonyms)
            wanted += [(number, term, synonyms) for term in synonyms.values()]
        if group.misspellings:
            targets = writer.searched_for(group.synonyms)
            wanted += [(number, term, targets) for term in texts(group.misspellings).values()]
    outputs: list[dict[Tokens, Texts]] = [{} for _ in groups]
    # Words come before phrases, since a phrase's rule has to repeat those for its words.
    for number, term, targets in sorted(wanted, key=lambda each: len(tokens(each[1]))):
        outputs[number][tokens(term)] = writer.add(term, targets)
    rules = [rule for each in zip(groups, outputs, strict=True) for rule in writer.rules_of(*each)]
    return rules, writer.withheld
