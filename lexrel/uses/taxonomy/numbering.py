"""Numbers the terms of a list and of an old tree, so that the forms of a term share a number."""

from collections.abc import Collection, Iterable
from functools import cache

from lexrel.errors import LexrelError
from lexrel.pairs.formats.tree.nodes import MAX_TERMS, PATH_SIGN
from lexrel.uses.answers import Answerer
from lexrel.uses.corrections import is_synonym_label
from lexrel.uses.taxonomy.model.names import singular_words


def new_terms(given: Iterable[str], existing: Collection[str]) -> list[str]:
    """Return the distinct terms that the tree lacks, in their order."""
    # A name that stands in several places of the tree is stored as a path, such as Men > Shoes.
    repeated = {term.rpartition(PATH_SIGN)[2].casefold() for term in existing if PATH_SIGN in term}
    new: dict[str, None] = {}
    for term in given:
        if term not in existing and term.casefold() not in repeated:
            new[term] = None
        if len(new) + len(existing) > MAX_TERMS:
            raise LexrelError(f"there are more than {MAX_TERMS:,} terms, which is the limit")
    if 2 * sum(PATH_SIGN in term for term in new) > len(new):
        raise LexrelError("the terms are paths such as A > B; give such a file to --existing")
    return list(new)


class Numbering:
    """Gives each term a number, which a new term shares with its other forms, such as a plural.

    `numbers` maps each term to its number, and `names` holds the first term with each number.
    `corrections` holds the user's label for pairs of numbers.
    """

    def __init__(self, answerer: Answerer, old: Collection[str], new: list[str]) -> None:
        judge, terms = answerer.judge, [*old, *new]

        @cache
        def key(term: str) -> tuple[str, ...]:
            return singular_words(judge.thesaurus, term) if judge.ignores_case else (term,)

        normalised = [term.lower() if judge.ignores_case else term for term in terms]
        # A correction also covers its terms' plurals, but an old term moves only if it is named.
        labelled = {
            (terms[one], terms[other]): label
            for (one, other), label in answerer.corrected_pairs(normalised).items()
            if max(one, other) >= len(old)
            or (normalised[one], normalised[other]) in answerer.corrections
        }
        first = {key(term): term for term in reversed(terms)}

        def representative(term: str) -> str:
            """Return the term that stands for this one: the first that is a form of the same word.

            A term of the existing tree stands for itself. So does a new term that a correction sets
            apart from its form in that tree.
            """
            form = first[key(term)]
            kept_apart = form in old and not is_synonym_label(labelled.get((term, form), "synonym"))
            return term if term in old or kept_apart else form

        # The terms are sorted, so that the order of the list decides no tie.
        self.names = sorted(set(map(representative, terms)), key=lambda term: (key(term), term))
        positions = {name: number for number, name in enumerate(self.names)}
        self.numbers = numbers = {term: positions[representative(term)] for term in terms}
        self.corrections = {
            (numbers[one], numbers[other]): label
            for (one, other), label in labelled.items()
            if numbers[one] != numbers[other]
        }
        self._in_any_form = lambda term: first.get(key(answerer.normalise(term)))

    def find_root(self, term: str) -> int:
        """Return the number of the term that is named as the root, in any of its forms."""
        if not (name := term if term in self.numbers else self._in_any_form(term)):
            raise LexrelError(f"the root {term!r} is not in the list; add it, or name another")
        return self.numbers[name]
