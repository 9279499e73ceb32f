"""Tells in which sense a query is related to an answer of `related`, and how usual that is."""

from collections.abc import Callable
from typing import NamedTuple

from lexrel.ready.lexicon.forms import words_of
from lexrel.ready.lexicon.language import FUNCTION_WORDS
from lexrel.ready.lexicon.meanings import MAIN_SENSE, Meanings, Weights
from lexrel.ready.lexicon.senses import Link
from lexrel.ready.lexicon.thesaurus import Thesaurus

# Word vectors support a link not at all below the first cosine, and fully from the second.
_FAR_COSINE, _NEAR_COSINE = 0.2, 0.55
# From this much support by its link and by its vector, an answer is a usual one.
_USUAL_SUPPORT = 0.6
# A word in common makes two terms near whatever they mean, so their cosine counts only up to this.
_MAX_COSINE_WITH_SHARED_WORD = 0.25
# A term's cosine with the description of an unrelated sense is noise up to this.
_MIN_FIT = 0.1


class Sense(NamedTuple):
    """The sense in which an answer fits a query. The defaults serve a judge without a lexicon."""

    # WordNet's definition of the query's sense. It is empty if no link leads to the answer.
    definition: str = ""
    # Whether the answer fits a usual sense. Other answers are given only with `--all-senses`.
    is_usual: bool = True
    # Answers are ranked by this score. It is high for a familiar, near word with a direct link.
    salience: float = 1.0


class _Path(NamedTuple):
    """A way through WordNet from one sense of the query to one of the answer."""

    query_synset: int
    # How common the query's sense and the answer's sense are, from 0 to 1.
    query_weight: float
    answer_weight: float
    # It is 1 for a direct link, and less for each further step.
    directness: float

    @property
    def strength(self) -> float:
        return self.query_weight * self.answer_weight**0.5 * self.directness


def _vector_support(cosine: float) -> float:
    return max((cosine - _FAR_COSINE) / (_NEAR_COSINE - _FAR_COSINE), 0.0)


def sense_support(cosine: float, commonness: float) -> float:
    """Return a score from 0 to 1 that is low if two words meet only in rare senses (can, fire).

    Near word vectors also make it high, since WordNet's counts of senses are few and dated.
    """
    return min(commonness**0.5 + _vector_support(cosine), 1.0)


def _sense_fit(thesaurus: Thesaurus, term: str, synset: int) -> float:
    """Return the term's cosine with the other words that name and define one of its senses."""
    senses = thesaurus.senses
    above = (*senses.follow(synset, Link.PARENT), *senses.follow(synset, Link.HEAD))
    members = (item for each in (synset, *above) for item in senses.members(each).items())
    names = (senses.terms[entry] for entry, weight in members if weight >= MAIN_SENSE)
    words = words_of(" ".join([*names, senses.definition(synset)]))
    content_words = (word for word in words if word.isalpha() and word not in FUNCTION_WORDS)
    text = " ".join(word for word in content_words if not thesaurus.share_a_base(word, term))
    return thesaurus.closeness(term, text) if text else 0.0


def _weights_by_vector(thesaurus: Thesaurus, term: str, meanings: Meanings) -> Weights:
    """Return the weights of the term's senses, lowered for those that its vector does not fit.

    Where WordNet has few counts its order is nearly arbitrary: its first sense of screw is jailer.
    """
    fits = {s: max(_sense_fit(thesaurus, term, s), _MIN_FIT) for s in meanings.synsets}
    best = max((fits[synset] for synset in meanings.usual), default=1)
    weights = {s: weight * min(fits[s] / best, 1) ** 2 for s, weight in meanings.synsets.items()}
    top = max(weights.values(), default=1)
    return {synset: weight / top for synset, weight in weights.items()}


def sense_chooser(
    thesaurus: Thesaurus,
    term: str,
    relation: str,
    word_class: str | None,
    signed_support: Callable[[str], float],
) -> Callable[[str], Sense]:
    """Return a function that gives the `Sense` of each answer to one query.

    `signed_support` says how far an answer's signed vector speaks for the relation, up to 1.
    """
    meanings = thesaurus.meanings_in_class(term, word_class)
    weights = _weights_by_vector(thesaurus, term, meanings)
    # For each sense of the query, these are the synsets to which the relation leads from it.
    related = {
        synset: Meanings(thesaurus.senses, [each._replace(synsets={synset: 1})]).related(relation)
        for each in meanings.analyses
        for synset in each.synsets
    }

    def sense_of(answer: str) -> Sense:
        other = thesaurus.meanings_in_class(answer, word_class)
        cosine = max(thesaurus.closeness(term, answer), 0)
        if not set(words_of(term)).isdisjoint(words_of(answer)):
            cosine = min(cosine, _MAX_COSINE_WITH_SHARED_WORD)
        signed = max(signed_support(answer), 0)
        salience = other.familiarity + 2 * cosine + signed
        is_usual_by_vectors = _vector_support(cosine) + signed / 2 >= _USUAL_SUPPORT
        paths = [
            _Path(synset, weights[synset], other.synsets[end], ends[end])
            for synset, ends in related.items()
            for end in other.synsets.keys() & ends.keys()
        ]
        if not paths:
            return Sense("", is_usual_by_vectors, salience)
        path = max(paths, key=lambda each: each.strength)
        # A rare sense of the answer matters less than a rare sense of the query.
        commonness = path.query_weight * path.answer_weight**0.25
        is_usual = commonness**0.5 + _vector_support(cosine) / 2 >= _USUAL_SUPPORT
        # The signed vectors were trained on WordNet's synonyms, rare senses included. So vectors
        # alone cannot show that a linked synonym is a usual one.
        is_usual |= is_usual_by_vectors and relation != "synonym"
        salience += (path.strength / 2) ** 0.5
        return Sense(thesaurus.senses.definition(path.query_synset), is_usual, salience)

    return sense_of
