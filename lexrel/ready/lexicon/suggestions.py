"""Proposes the terms that WordNet relates to a query, in the query's inflection."""

from collections.abc import Iterable, Iterator

from lexrel.ready.lexicon.forms import S_TAGS, TAG_CLASSES
from lexrel.ready.lexicon.meanings import Analysis, Meanings
from lexrel.ready.lexicon.thesaurus import Thesaurus

# A term counts as an inflection from this probability on.
_LIKELY_INFLECTION = 0.5
# Below this probability a plural, such as glasses, may well be a word of its own.
SURE_PLURAL = 0.7


def _related_entries(
    thesaurus: Thesaurus, analysis: Analysis, relation: str
) -> Iterator[tuple[float, int, int]]:
    """Yield (weight, entry, synset) for each entry that the relation leads to from an analysis."""
    meanings = Meanings(thesaurus.senses, [analysis])
    if relation == "antonym":
        # Adding 1 gives a direct antonym more weight than any indirect one has.
        yield from ((1 + weight, *antonym) for antonym, weight in meanings.opposites.items())
    for synset, weight in meanings.related(relation).items():
        for entry, commonness in thesaurus.senses.members(synset).items():
            yield weight * commonness, entry, synset


def _forms_of(thesaurus: Thesaurus, term: str, word_class: str | None) -> list[str]:
    """Return the term, its lemmas and all their inflections, in British and American spelling."""
    forms, found = thesaurus.forms, []
    for lemma in (term, *(each.lemma for each in thesaurus.lemmas(term))):
        classes = thesaurus.meanings(lemma).classes or {"n"}
        tags = (t for t, c in TAG_CLASSES.items() if c in classes and word_class in (None, c))
        found += [lemma, *filter(None, (forms.inflect(lemma, tag) for tag in tags))]
    return [spelling for form in found for spelling in (form, *forms.other_spellings(form))]


def singulars(thesaurus: Thesaurus, term: str) -> dict[str, float]:
    """Return the nouns whose plural the term probably is, each with that probability."""
    bases, spelling = thesaurus.base_forms(term), thesaurus.forms.spelling
    lemmas = (lemma for lemma, tag in thesaurus.lemmas(term) if tag in S_TAGS)
    found = {lemma: bases[spelling(lemma)] for lemma in lemmas}
    return {lemma: p for lemma, p in found.items() if p > _LIKELY_INFLECTION}


def inflection_tags(thesaurus: Thesaurus, term: str) -> dict[str, str]:
    """Return the tag of the inflection that the term is likely to be in, for each word class."""
    classes = thesaurus.meanings(term).classes or {"n"}
    scores = thesaurus.lemmas(term)
    tags = (found.tag for found, score in scores.items() if score >= _LIKELY_INFLECTION)
    # Of several tags in one class, the first in the alphabet stays: walked is VBD rather than VBN.
    return {TAG_CLASSES[tag]: tag for tag in sorted(tags)[::-1] if TAG_CLASSES[tag] in classes}


def suggest(thesaurus: Thesaurus, term: str, relation: str, word_class: str | None) -> list[str]:
    """Return the terms that may stand in `relation` to `term`, the most promising first."""
    if relation == "form":
        return _forms_of(thesaurus, term, word_class)
    senses, scores = thesaurus.senses, dict[str, float]()
    # WordNet has entries such as bigger, whose links lead to uninflected adjectives. Those must be
    # put in the query's degree too.
    degree = inflection_tags(thesaurus, term).get("a")
    for analysis in thesaurus.meanings_in_class(term, word_class).analyses:
        for weight, entry, synset in _related_entries(thesaurus, analysis, relation):
            its_class, lemma = senses.classes[synset], senses.terms[entry]
            tag = analysis.tag or (degree if its_class == "a" else None)
            form = thesaurus.forms.inflect(lemma, tag) if tag else lemma
            if form and weight and word_class in (None, its_class):
                score = weight**0.3 * (0.2 + senses.familiarity(entry))
                scores[form] = max(score, scores.get(form, 0))
    return sorted(scores, key=lambda form: -scores[form])


def inflected_like(thesaurus: Thesaurus, term: str, words: Iterable[str]) -> Iterator[str]:
    """Yield the `words` that WordNet lists. If `term` is inflected, inflect them alike."""
    tags = inflection_tags(thesaurus, term)
    for word in words:
        if thesaurus.senses.number(word) is not None:
            classes = thesaurus.meanings(word).classes
            forms = (thesaurus.forms.inflect(word, tags[c]) for c in tags if c in classes)
            form = next(filter(None, forms), None) if tags else word
            if form:
                yield form
