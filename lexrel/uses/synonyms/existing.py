"""Answers questions about the synonyms file that a user already has."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice

from lexrel.errors import LexrelError
from lexrel.pairs.formats.solr import Rule
from lexrel.pairs.terms import check_term
from lexrel.uses.synonyms.analyser import Tokens, tokens
from lexrel.uses.synonyms.engine import Engine

# Of a longer rule, only the pairs with one of this many first terms are judged.
MAX_JUDGED_TERMS = 12


def valid_terms(terms: Sequence[str] | None) -> list[str]:
    """Return a rule's terms without those that no model accepts, such as a very long one."""
    found = []
    for term in terms or ():
        with suppress(LexrelError):
            found.append(check_term(term))
    return found


class ExistingRules:
    """The user's rules. Terms are compared by their tokens, as a search engine compares them."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._engine, self.terms = Engine(rules), list[str]()
        # For each term, this holds the terms of every rule that has it.
        self._rules_with: dict[Tokens, list[list[str]]] = defaultdict(list)
        for terms in (valid_terms(rule.terms) for rule in rules):
            self.terms += terms
            for term in terms:
                self._rules_with[tokens(term)].append(terms)

    def __contains__(self, term: str) -> bool:
        return tokens(term) in self._rules_with

    def leads(self, term: str, other: str) -> bool:
        """Whether a query for `term` also searches for `other`."""
        return self._engine.leads(tokens(term), tokens(other))

    def replaces(self, term: str) -> bool:
        """Whether a rule replaces the term by others, without keeping it."""
        return self._engine.has_rule_for(tokens(term)) and not self.leads(term, term)

    def terms_beside(self, term: str) -> list[str]:
        """Return the first terms of the rules that have this one. They show the sense it has."""
        return list(islice(chain(*self._rules_with.get(tokens(term), ())), MAX_JUDGED_TERMS))
