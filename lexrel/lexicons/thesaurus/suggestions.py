"""The terms that the thesaurus offers for a query, in the query's inflection."""

from collections.abc import Iterable, Iterator

from lexrel.lexicons.thesaurus.forms import TAG_CLASSES
from lexrel.lexicons.thesaurus.meanings import Meanings, Reading
from lexrel.lexicons.thesaurus.thesaurus import Thesaurus

# A query counts as inflected from this share on.
_INFLECTED = 0.6
# A word is of a class if one of its senses there is this common.
_USUAL_SENSE = 0.25


def _linked(
    thesaurus: Thesaurus, reading: Reading, relation: str
) -> Iterator[tuple[float, int, int]]:
    """Entries, each between its weight and the synset through which it was found."""
    meanings = Meanings(thesaurus.senses, [reading])
    for (entry, synset), weight in meanings.opposites.items() if relation == "antonym" else ():
        yield 1 + weight, entry, synset
    for synset, weight in meanings.reached(relation).items():
        for entry, share in thesaurus.senses.members(synset).items():
            yield weight * share, entry, synset


def forms_of(thesaurus: Thesaurus, term: str, word_class: str | None) -> list[str]:
    forms, found = thesaurus.forms, []
    for lemma in (term, *(each.lemma for each in thesaurus.lemmas(term))):
        classes = classes_of(thesaurus, lemma) or {"n"}
        tags = (t for t, c in TAG_CLASSES.items() if c in classes and word_class in (None, c))
        found += [lemma, *filter(None, (forms.inflect(lemma, tag) for tag in tags))]
    return [spelt for form in found for spelt in (form, *forms.other_spellings(form))]


def suggest(
    thesaurus: Thesaurus, term: str, relation: str, word_class: str | None = None
) -> list[str]:
    """The most promising first."""
    senses, scores = thesaurus.senses, dict[str, float]()
    for reading in thesaurus.meanings_as(term, word_class).readings:
        for weight, entry, synset in _linked(thesaurus, reading, relation):
            if weight and senses.may_offer(entry) and word_class in (None, senses.classes[synset]):
                lemma = senses.terms[entry]
                if form := thesaurus.forms.inflect(lemma, reading.tag) if reading.tag else lemma:
                    score = weight**0.3 * (0.2 + senses.familiarity(entry))
                    scores[form] = max(score, scores.get(form, 0))
    return sorted(scores, key=lambda form: -scores[form])


def classes_of(thesaurus: Thesaurus, term: str) -> set[str]:
    own = thesaurus.meanings(term).own
    least = _USUAL_SENSE * max(own.values(), default=0)
    return {thesaurus.senses.classes[synset] for synset, weight in own.items() if weight >= least}


def in_inflection_of(thesaurus: Thesaurus, term: str, words: Iterable[str]) -> Iterator[str]:
    """Those of `words` that the thesaurus would offer, inflected as `term` is where it is."""
    senses = thesaurus.senses
    tags = [tag for (_, tag), share in thesaurus.lemmas(term).items() if share >= _INFLECTED]
    own = classes_of(thesaurus, term) or {"n"}
    tags = [tag for tag in tags if TAG_CLASSES[tag] in own]
    for word in words:
        if (entry := senses.number(word)) is not None and senses.may_offer(entry):
            classes = classes_of(thesaurus, word)
            forms = (thesaurus.forms.inflect(word, t) for t in tags if TAG_CLASSES[t] in classes)
            if form := next(filter(None, forms), None) if tags else word:
                yield form
