"""The pairs that the user's rules keep apart, since each rule has fixed the sense of its terms."""

from collections.abc import Callable, Container

from lexrel.ready.lexicon.distinctions import differing
from lexrel.ready.lexicon.forms import words_of
from lexrel.uses.answers import Answerer
from lexrel.uses.synonyms.existing import Existing
from lexrel.uses.synonyms.grouping import Pair, ordered


class FixedSenses:
    """It knows a term by its position in `terms`, which are as the judge reads them.

    `misspelt` holds the pairs of which one term may be the other misspelt. `any_alike` tells
    whether the judge finds any of some pairs fairly alike.
    """

    def __init__(
        self,
        answerer: Answerer,
        existing: Existing,
        terms: list[str],
        misspelt: Container[Pair],
        any_alike: Callable[[list[Pair]], bool],
    ) -> None:
        self._as_read, self._thesaurus = answerer.normalise, answerer.judge.thesaurus
        self._existing, self._terms = existing, terms
        self._misspelt, self._any_alike = misspelt, any_alike
        self._number = {term: number for number, term in enumerate(terms) if existing.names(term)}
        # The terms that stand in a rule, and those of them that a rule replaces by others.
        self.named = set(self._number.values())
        self.rewritten = {term for term in self.named if existing.rewrites(terms[term])}

    def ways(self, pair: Pair) -> int:
        """Return in how many directions the rules lead from one term to the other."""
        one, other = (self._terms[term] for term in pair)
        return self._existing.leads(one, other) + self._existing.leads(other, one)

    def would_join_rules(self, pair: Pair) -> bool:
        return self.named.issuperset(pair) and self.ways(pair) < 2

    def share_a_base(self, one: int, other: int) -> bool:
        terms = self._terms[one], self._terms[other]
        return self._thesaurus.share_a_base(*terms) if self._thesaurus else one == other

    def _are_forms(self, one: int, other: int) -> bool:
        """Whether they are one word in two forms, which says nothing about its sense."""
        return self.share_a_base(one, other) or ordered(one, other) in self._misspelt

    def _fits_its_sense(self, new: int, named: int) -> bool:
        """Whether a new term is also like one that the rules put beside `named`."""
        beside = map(self._as_read, self._existing.beside(self._terms[named]))
        numbers = (self._number[term] for term in beside if term in self._number)
        telling = [ordered(new, term) for term in numbers if not self._are_forms(named, term)]
        return not telling or self._are_forms(new, named) or self._any_alike(telling)

    def redefined(self, pair: Pair) -> str | None:
        """Return a short form that the rules define, if two phrases read it in another way."""
        if self._thesaurus is None:
            return None  # It takes a lexicon to tell a short form from a word.
        phrases = [words_of(self._terms[term]) for term in pair]
        parts = differing(*phrases)
        if min(map(len, phrases)) < 2 or not all(parts) or self._are_forms(*pair):
            return None
        for short, full in parts, parts[::-1]:
            is_defined = self._existing.names(short) and not self._existing.leads(short, full)
            if is_defined and " " not in short and not self._thesaurus.is_plain(short):
                return short
        return None

    def objection(self, pair: Pair) -> str:
        """Return why the rules keep two terms apart, or "" if they don't."""
        if self.would_join_rules(pair):
            return "your rules have both, and don't join them"
        new, named = sorted(pair, key=self.named.__contains__)
        clashes = len(self.named & {*pair}) == 1 and not self._fits_its_sense(new, named)
        term = self._terms[named] if clashes else self.redefined(pair)
        return f"your rules give {term!r} another sense" if term else ""
