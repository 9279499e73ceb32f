"""The terms that stand in a relation to a query."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from lexrel.api.answers import Prediction
from lexrel.api.corrections import corrected_as
from lexrel.api.neighbours import WordIndex, embed_many
from lexrel.errors import LexrelError
from lexrel.ready.lexicon.forms import PLURAL
from lexrel.ready.lexicon.propriety import Propriety
from lexrel.ready.lexicon.senses import WORD_CLASSES
from lexrel.ready.lexicon.suggestions import forms_of, in_inflection_of, query_tags, suggest
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.settings import unknown

if TYPE_CHECKING:
    from lexrel.api.relator import Relator
    from lexrel.ready.model import Distilled

NEAR_WORDS = 100
# Of the words that are judged, at most this share comes from the lexicon.
_SUGGESTED = 0.5
# A longer list is searched in parts, so that only one part's vectors are in memory.
_TERMS_AT_ONCE = 25_000


def class_named(pos: str) -> str:
    """From a name such as adjective, or the start of one."""
    found = [letter for name, letter in WORD_CLASSES.items() if name.startswith(pos.lower())]
    if len(found) != 1:
        raise LexrelError(unknown("word class", pos, list(WORD_CLASSES)))
    return found[0]


def _suggested(ready: "Distilled", query: str, relation: str, word_class: str | None) -> list[str]:
    if not ready.settings.lexicon:
        return []
    if relation == "form":
        return forms_of(ready.thesaurus, query, word_class)
    return suggest(ready.thesaurus, query, relation, word_class)


def _of_class(thesaurus: Thesaurus, terms: Iterable[str], word_class: str | None) -> Iterator[str]:
    return (t for t in terms if word_class is None or word_class in thesaurus.meanings(t).classes)


def _from_lexicon(
    ready: "Distilled",
    query: str,
    relation: str,
    word_class: str | None,
    count: int,
    allows: Callable[[str], bool],
) -> list[str]:
    suggested = filter(allows, _suggested(ready, query, relation, word_class))
    found = dict.fromkeys(islice(suggested, int(_SUGGESTED * count)))
    ranked = (ready.words.words[row] for row in np.argsort(-ready.words.closeness_to_all(query)))
    inflected = in_inflection_of(ready.thesaurus, query, ranked)
    for term in _of_class(ready.thesaurus, inflected, word_class):
        if len(found) >= count:
            break
        found[term] = None
    return list(filter(allows, found))


def _nearest(relator: "Relator", query: str, terms: list[str] | None, count: int) -> list[str]:
    if terms is not None and len(terms) <= count:
        return terms
    if terms is not None and len(terms) > (size := max(_TERMS_AT_ONCE, 2 * count)):
        parts = (terms[start : start + size] for start in range(0, len(terms), size))
        best = [term for part in parts for term in _nearest(relator, query, part, count)]
        return _nearest(relator, query, best, count)
    source = relator.word_vectors
    index = relator.built_in_words if terms is None else WordIndex.of(embed_many(source, terms))
    return index.nearest(embed_many(source, [query]).matrix[0], count)


def _corrected(relator: "Relator", query: str, given: list[str] | None) -> Iterator[str]:
    """The terms for which the user has labelled the query, or its singular."""
    corrections, thesaurus = relator.corrections, relator.thesaurus
    if given is not None:
        yield from (term for term in given if relator.correction(query, term))
        return
    names = corrected_as(corrections, thesaurus, query)
    for left, right in corrections:
        if left in names:
            yield right if left == query else thesaurus.forms.inflect(right, PLURAL) or right


def candidates_for(
    relator: "Relator",
    query: str,
    relation: str,
    top: int,
    given: list[str] | None,
    word_class: str | None,
) -> list[str]:
    """The terms worth judging, from those `given` or else from the built-in ones."""
    ready, thesaurus, count = relator.ready, relator.thesaurus, max(NEAR_WORDS, 5 * top)
    propriety = Propriety(thesaurus, query.lower(), relation)

    def allows(term: str) -> bool:
        check = propriety.allows if given is None else propriety.allows_link
        return relation == "form" or check(term.lower())

    pool = given
    if word_class and (given is not None or not ready):
        listed = relator.built_in_words.words if given is None else given
        pool = list(_of_class(thesaurus, listed, word_class))
    if ready and pool is None:
        near = _from_lexicon(ready, query, relation, word_class, count, allows)
    else:
        near = _nearest(relator, query, pool, count)
        if ready and pool:
            held = set(pool)
            near += [t for t in _suggested(ready, query, relation, word_class) if t in held]
        near = list(filter(allows, near))
    corrected = _of_class(thesaurus, _corrected(relator, query, given), word_class)
    return [term for term in dict.fromkeys([*near, *corrected]) if term != query]


def without_forms(ready: "Distilled", query: str, found: list[Prediction]) -> Iterator[Prediction]:
    """A list has no use for the query's own forms, nor for one word in two spellings.

    Nor, unless the query is inflected, for larger beside large; but closed, a direct antonym of
    open, stays beside close.
    """
    thesaurus, seen = ready.thesaurus, {ready.forms.spelling(query)}
    plain = set() if query_tags(thesaurus, query) else {answer.right for answer in found}
    opposites = {entry for entry, _ in thesaurus.meanings(query).opposites}
    for answer in found:
        term, spelling = answer.right, ready.forms.spelling(answer.right)
        is_form = answer.relation == "synonym" and ready.evidence(query, term).settled
        repeats = thesaurus.entry(term) not in opposites and any(
            share and lemma in plain for (lemma, _), share in thesaurus.lemmas(term).items()
        )
        if answer.source == "correction" or not (is_form or repeats or spelling in seen):
            seen.add(spelling)
            yield answer
