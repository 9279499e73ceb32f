"""Finds the pairs that must not be merged because of the user's existing rules.

A rule fixes the sense of its terms. After "bank, shore", the term bank is not to join "lender".
"""

from collections.abc import Callable, Container

from lexrel.ready.lexicon.distinctions import differing_parts
from lexrel.ready.lexicon.forms import words_of
from lexrel.uses.answers import Answerer
from lexrel.uses.synonyms.existing import ExistingRules
from lexrel.uses.synonyms.grouping import Pair, ordered


class RuleConstraints:
    """What the existing rules say about the normalised `terms`, which are given by position.

    `misspelt` holds the pairs of which one term may be the other misspelt. `any_alike` tells
    whether the judge finds any of some pairs fairly likely to be synonyms.
    """

    def __init__(
        self,
        answerer: Answerer,
        existing: ExistingRules,
        terms: list[str],
        misspelt: Container[Pair],
        any_alike: Callable[[list[Pair]], bool],
    ) -> None:
        self._normalise, self._thesaurus = answerer.normalise, answerer.judge.thesaurus
        self._existing, self._terms = existing, terms
        self._misspelt, self._any_alike = misspelt, any_alike
        self._positions = {term: at for at, term in enumerate(terms) if term in existing}
        # These are the terms that some rule has, and those of them that a rule replaces by others.
        self.in_rules = set(self._positions.values())
        self.replaced = {term for term in self.in_rules if existing.replaces(terms[term])}

    def directions(self, pair: Pair) -> int:
        """Return in how many directions the rules lead from one term to the other: 0, 1 or 2."""
        one, other = (self._terms[term] for term in pair)
        return self._existing.leads(one, other) + self._existing.leads(other, one)

    def would_join_rules(self, pair: Pair) -> bool:
        """Whether the rules have both terms, yet do not make them equivalent."""
        return self.in_rules.issuperset(pair) and self.directions(pair) < 2

    def share_a_base(self, one: int, other: int) -> bool:
        """Whether two terms are forms of one word. Without a lexicon, they must be the same."""
        terms = self._terms[one], self._terms[other]
        return self._thesaurus.share_a_base(*terms) if self._thesaurus else one == other

    def _are_forms(self, one: int, other: int) -> bool:
        """Whether two terms are one word inflected or misspelt. That shows nothing of its sense."""
        return self.share_a_base(one, other) or ordered(one, other) in self._misspelt

    def _fits_sense(self, new: int, old: int) -> bool:
        """Whether a new term is also like one of the terms that the rules put beside an old one."""
        beside = map(self._normalise, self._existing.terms_beside(self._terms[old]))
        positions = (self._positions[term] for term in beside if term in self._positions)
        pairs = [ordered(new, term) for term in positions if not self._are_forms(old, term)]
        return not pairs or self._are_forms(new, old) or self._any_alike(pairs)

    def redefined_short_form(self, pair: Pair) -> str | None:
        """Return a short form that the rules define, if two phrases would expand it otherwise.

        After "pt, physical therapy", that is pt for the pair "pt job" and "part time job".
        """
        if self._thesaurus is None:
            return None  # It takes a lexicon to tell a short form from a word.
        phrases = [words_of(self._terms[term]) for term in pair]
        parts = differing_parts(*phrases)
        if min(map(len, phrases)) < 2 or not all(parts) or self._are_forms(*pair):
            return None
        for short, full in parts, parts[::-1]:
            means_another = short in self._existing and not self._existing.leads(short, full)
            if means_another and " " not in short and not self._thesaurus.is_dictionary_word(short):
                return short
        return None

    def objection(self, pair: Pair) -> str:
        """Return why the existing rules keep two terms apart, or "" if they don't.

        A rule fixes its terms' sense. So a new term may not join an old one in another sense.
        """
        if self.would_join_rules(pair):
            return "your rules have both, and don't join them"
        new, old = sorted(pair, key=lambda term: term in self.in_rules)
        clashes = len(self.in_rules & {*pair}) == 1 and not self._fits_sense(new, old)
        term = self._terms[old] if clashes else self.redefined_short_form(pair)
        return f"your rules give {term!r} another sense" if term else ""
