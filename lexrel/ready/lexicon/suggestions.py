"""The terms that the thesaurus offers for a query, in the query's inflection."""

from collections.abc import Iterable, Iterator

from lexrel.ready.lexicon.forms import S_TAGS, TAG_CLASSES
from lexrel.ready.lexicon.meanings import Meanings, Reading
from lexrel.ready.lexicon.thesaurus import Thesaurus

# A term counts as an inflection from this probability on.
_INFLECTED = 0.5
# Below this probability a plural, such as glasses, may well be a word of its own.
SURE_PLURAL = 0.7


def _linked(
    thesaurus: Thesaurus, reading: Reading, relation: str
) -> Iterator[tuple[float, int, int]]:
    """Yield (weight, entry, synset) for each entry that the relation leads to from a reading."""
    meanings = Meanings(thesaurus.senses, [reading])
    for (entry, synset), weight in meanings.opposites.items() if relation == "antonym" else ():
        yield 1 + weight, entry, synset
    for synset, weight in meanings.reached(relation).items():
        for entry, share in thesaurus.senses.members(synset).items():
            yield weight * share, entry, synset


def _forms_of(thesaurus: Thesaurus, term: str, word_class: str | None) -> list[str]:
    forms, found = thesaurus.forms, []
    for lemma in (term, *(each.lemma for each in thesaurus.lemmas(term))):
        classes = thesaurus.meanings(lemma).classes or {"n"}
        tags = (t for t, c in TAG_CLASSES.items() if c in classes and word_class in (None, c))
        found += [lemma, *filter(None, (forms.inflect(lemma, tag) for tag in tags))]
    return [spelt for form in found for spelt in (form, *forms.other_spellings(form))]


def singulars(thesaurus: Thesaurus, term: str) -> dict[str, float]:
    """Return the nouns whose plural the term probably is, each with that probability."""
    bases, spelling = thesaurus.bases(term), thesaurus.forms.spelling
    found = {
        lemma: bases[spelling(lemma)] for lemma, tag in thesaurus.lemmas(term) if tag in S_TAGS
    }
    return {lemma: probability for lemma, probability in found.items() if probability > _INFLECTED}


def query_tags(thesaurus: Thesaurus, term: str) -> dict[str, str]:
    """Return the tag of the inflection that the term is likely to be in, for each word class."""
    classes = thesaurus.meanings(term).classes or {"n"}
    tags = (tag for (_, tag), share in thesaurus.lemmas(term).items() if share >= _INFLECTED)
    return {TAG_CLASSES[tag]: tag for tag in sorted(tags)[::-1] if TAG_CLASSES[tag] in classes}


def suggest(
    thesaurus: Thesaurus, term: str, relation: str, word_class: str | None = None
) -> list[str]:
    """Return the terms that may stand in `relation` to `term`, the most promising first."""
    if relation == "form":
        return _forms_of(thesaurus, term, word_class)
    senses, scores = thesaurus.senses, dict[str, float]()
    # WordNet has entries such as bigger, whose links lead to plain adjectives.
    degree = query_tags(thesaurus, term).get("a")
    for reading in thesaurus.meanings_in_class(term, word_class).readings:
        for weight, entry, synset in _linked(thesaurus, reading, relation):
            its_class, lemma = senses.classes[synset], senses.terms[entry]
            tag = reading.tag or (degree if its_class == "a" else None)
            form = thesaurus.forms.inflect(lemma, tag) if tag else lemma
            if form and weight and word_class in (None, its_class):
                score = weight**0.3 * (0.2 + senses.familiarity(entry))
                scores[form] = max(score, scores.get(form, 0))
    return sorted(scores, key=lambda form: -scores[form])


def in_inflection_of(thesaurus: Thesaurus, term: str, words: Iterable[str]) -> Iterator[str]:
    """Yield the `words` that the thesaurus lists. If `term` is inflected, inflect them alike."""
    senses, tags = thesaurus.senses, query_tags(thesaurus, term)
    for word in words:
        if senses.number(word) is not None:
            classes = thesaurus.meanings(word).classes
            forms = (thesaurus.forms.inflect(word, tags[c]) for c in tags if c in classes)
            if form := next(filter(None, forms), None) if tags else word:
                yield form
