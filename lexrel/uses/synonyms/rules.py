"""Turns groups of synonyms into rules under which no query loses a hit that it had."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lexrel.pairs.formats.solr import Rule
from lexrel.uses.synonyms.analyser import Tokens, tokens
from lexrel.uses.synonyms.engine import Engine, Texts, texts


class Group(NamedTuple):
    # Each of these is to find the others.
    synonyms: list[str]
    # Each of these is to find the synonyms, but is not searched for in their place.
    misspellings: list[str]
    # It is false if the existing rules join all the synonyms already.
    is_new: bool


class Rules(NamedTuple):
    rules: list[Rule]
    # For each of these pairs, a rule from the first term to the second would have cost a hit.
    withheld: list[tuple[str, str]]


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


class _Writer:
    def __init__(self, existing: Sequence[Rule]) -> None:
        self._before, self._after = Engine(existing), Engine(existing)
        self.withheld: list[tuple[str, str]] = []

    def found_by(self, terms: list[str]) -> Texts:
        """Return what the existing rules search for, if a query is any of these terms."""
        rewritten = (self._before.rewritings(term) or texts([term]) for term in terms)
        found = {text: spelt for each in rewritten for text, spelt in each.items()}
        # The terms themselves come first, as they do in their own rule.
        return {text: spelt for text, spelt in texts(terms).items() if text in found} | found

    def _needed(self, term: str) -> Texts | None:
        """Return what a first rule for the term must keep, or None if any such rule loses a hit."""
        query, needed = tokens(term), self._before.rewritings(term)
        # A rule for "leather sofa" would keep one for "sofa bed" from firing on "leather sofa bed".
        if needed is None or self._before.could_start_inside(query):
            return None
        needed = {query: term} | needed
        return None if any(_clashes(text, needed) for text in needed) else needed

    def add(self, term: str, wanted: Texts) -> Texts:
        """Return the outputs for a rule whose input is `term`. They are empty if it gets no rule.

        The rule switches off those for the term's words, so it repeats what they would search for.
        """
        query, so_far = tokens(term), self._after.rewritings(term) or {}
        if self._after.has_rule_for(query):
            outputs = dict(so_far)
        elif len(so_far) > 1 and wanted.keys() <= so_far.keys():
            return {}  # The rules for its words already say the same.
        else:
            outputs = self._needed(term) or {}
        for text, spelt in (wanted | so_far).items() if outputs else ():
            if not _clashes(text, outputs):
                outputs.setdefault(text, spelt)
        lacking = [spelt for text, spelt in wanted.items() if text not in (query, *outputs)]
        self.withheld += [(term, spelt) for spelt in lacking]
        if not outputs or (lacking and len(lacking) == len(wanted.keys() - {query})):
            return {}
        self._after.add([query], outputs)
        return {text: spelt for text, spelt in wanted.items() if text in outputs} | outputs

    def lines(self, group: Group, outputs: dict[Tokens, Texts]) -> Iterator[Rule]:
        """Yield a group's rules. `outputs` has what `add` returned for each of its terms."""
        synonyms = texts(group.synonyms)
        is_mutual = all(synonyms.keys() <= outputs.get(text, {}).keys() for text in synonyms)
        if is_mutual:
            yield Rule(group.synonyms)
        for query, term in texts([*group.synonyms, *group.misspellings]).items():
            said = synonyms if is_mutual and query in synonyms else (query,)
            more = [
                spelt
                for text, spelt in outputs.get(query, {}).items()
                if text not in said and not self._before.leads(query, text)
            ]
            if more:
                # A rule with => drops its input from the query, unless it is an output too.
                yield Rule([term], [term, *more])


def harmless_rules(groups: Sequence[Group], existing: Sequence[Rule]) -> Rules:
    """Return the rules to add to the `existing` ones, in the order of the groups."""
    writer, wanted = _Writer(existing), []
    for number, (synonyms, misspellings, is_new) in enumerate(groups):
        mutual, found = texts(synonyms), writer.found_by(synonyms) if misspellings else {}
        wanted += [(number, term, mutual) for term in mutual.values() if is_new]
        wanted += [(number, term, found) for term in texts(misspellings).values()]
    outputs: list[dict[Tokens, Texts]] = [{} for _ in groups]
    # Words come before phrases, since a phrase's rule has to repeat those for its words.
    for number, term, targets in sorted(wanted, key=lambda each: len(tokens(each[1]))):
        outputs[number][tokens(term)] = writer.add(term, targets)
    rules = [rule for each in zip(groups, outputs, strict=True) for rule in writer.lines(*each)]
    return Rules(rules, writer.withheld)
