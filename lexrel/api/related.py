"""The terms that stand in a relation to a query."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from lexrel.api.answers import Prediction
from lexrel.api.neighbours import WordIndex, embed_many
from lexrel.errors import LexrelError
from lexrel.lexicons.thesaurus.senses import WORD_CLASSES
from lexrel.lexicons.thesaurus.suggestions import forms_of, in_inflection_of, query_tags, suggest
from lexrel.settings import unknown

if TYPE_CHECKING:
    from lexrel.api.relator import Relator
    from lexrel.models.distilled import Distilled

NEAR_WORDS = 100
# Of the words that are judged, at most this share comes from the lexicon.
_SUGGESTED = 0.5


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


def _of_class(ready: "Distilled", terms: Iterable[str], word_class: str | None) -> Iterator[str]:
    return (
        t for t in terms if word_class is None or word_class in ready.thesaurus.meanings(t).classes
    )


def _from_lexicon(
    ready: "Distilled", query: str, relation: str, word_class: str | None, count: int
) -> list[str]:
    found = dict.fromkeys(_suggested(ready, query, relation, word_class)[: int(_SUGGESTED * count)])
    ranked = (ready.words.words[row] for row in np.argsort(-ready.words.closeness_to_all(query)))
    for term in _of_class(ready, in_inflection_of(ready.thesaurus, query, ranked), word_class):
        if len(found) >= count:
            break
        found[term] = None
    return list(found)


def _nearest(relator: "Relator", query: str, terms: list[str] | None, count: int) -> list[str]:
    if terms is not None and len(terms) <= count:
        return terms
    source = relator.word_vectors
    index = relator.built_in_words if terms is None else WordIndex.of(embed_many(source, terms))
    return index.nearest(embed_many(source, [query]).matrix[0], count)


def candidates_for(
    relator: "Relator",
    query: str,
    relation: str,
    top: int,
    given: list[str] | None,
    narrowed: "tuple[Distilled, str] | None",
) -> list[str]:
    """The terms worth judging. `narrowed` is a word class, with the model that knows classes."""
    ready, count = relator.ready, max(NEAR_WORDS, 5 * top)
    word_class = narrowed[1] if narrowed else None
    if narrowed and (given is not None or not ready):
        pool = relator.built_in_words.words if given is None else given
        given = list(_of_class(narrowed[0], pool, word_class))
    if ready and given is None:
        near = _from_lexicon(ready, query, relation, word_class, count)
    else:
        near = _nearest(relator, query, given, count)
    allowed = None if given is None else set(given)
    extra = [right for left, right in relator.corrections if left == query]
    if narrowed:
        extra = list(_of_class(narrowed[0], extra, word_class))
    if ready and allowed:
        extra += _suggested(ready, query, relation, word_class)
    near += [term for term in extra if allowed is None or term in allowed]
    return [term for term in dict.fromkeys(near) if term != query]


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
