"""Simulates how a search engine rewrites a query, after Lucene's SynonymGraphFilter.

It reads the query from the left. At each word it applies only the rule with the longest input that
matches there, and goes on after that input. Rules with the same input add up.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from typing import TypeAlias

from lexrel.pairs.formats.solr import Rule
from lexrel.pairs.terms import MAX_TERM_LENGTH
from lexrel.uses.synonyms.analyser import Tokens, tokens

# Texts that the engine searches for, each with a spelling that gives those tokens.
Texts: TypeAlias = dict[Tokens, str]

# The rewritings of a phrase multiply with its words' synonyms, and no rule lists more than this.
_MAX_REWRITINGS = 64


def texts(terms: Iterable[str]) -> Texts:
    """Map each term's tokens to the first term that has them. A term without any is dropped."""
    found: Texts = {}
    for term in terms:
        found.setdefault(tokens(term), term)
    found.pop((), None)
    return found


class Engine:
    """A set of synonym rules, as a search engine holds them."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        # The inputs of one rule share its outputs, so that a long rule takes no more than its size.
        self._outputs: dict[Tokens, list[Texts]] = defaultdict(list)
        # These are the proper prefixes of all the inputs.
        self._prefixes: set[Tokens] = set()
        for rule in rules:
            # A lone term on a line is no rule to Lucene.
            if rule.outputs or len(rule.inputs) > 1:
                self.add(texts(rule.inputs), texts(rule.outputs or rule.inputs))

    def add(self, inputs: Iterable[Tokens], outputs: Texts) -> None:
        """Add a rule that rewrites each of the inputs to all the outputs."""
        for each in inputs:
            self._outputs[each].append(outputs)
            # A prefix is only compared with the end of a term, so a longer one can never match.
            ends = range(1, min(len(each), MAX_TERM_LENGTH))
            self._prefixes.update(each[:end] for end in ends)

    def has_rule_for(self, query: Tokens) -> bool:
        """Whether some rule has exactly this input."""
        return query in self._outputs

    def leads(self, query: Tokens, other: Tokens) -> bool:
        """Whether a rule for exactly `query` has `other` among its outputs."""
        return any(other in outputs for outputs in self._outputs.get(query, ()))

    def could_start_inside(self, phrase: Tokens) -> bool:
        """Whether a rule could start at a later word of the phrase, and end after the phrase."""
        return any(phrase[start:] in self._prefixes for start in range(1, len(phrase)))

    def _choices(self, query: Tokens) -> Iterator[Texts]:
        """Yield, for each part of the query in turn, what is searched for in its place."""
        while query:
            starts = (query[:end] for end in range(len(query), 0, -1))
            part = next(filter(self.has_rule_for, starts), query[:1])
            outputs = self._outputs.get(part, [{part: part[0]}])
            yield {text: spelling for each in outputs for text, spelling in each.items()}
            query = query[len(part) :]

    def rewritings(self, term: str) -> Texts | None:
        """Return the texts that are searched for in place of `term`, or None if too many are."""
        choices = list(self._choices(query := tokens(term)))
        if prod(map(len, choices)) > _MAX_REWRITINGS:
            return None
        found = {
            sum((text for text, _ in path), ()): " ".join(spelling for _, spelling in path)
            for path in product(*(choice.items() for choice in choices))
        }
        return found | {query: term} if query in found else found
