"""Finds the terms that stand in a relation to a query, for `lexrel related`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import starmap

from lexrel.errors import LexrelError
from lexrel.ready.candidates import Query
from lexrel.ready.lexicon.forms import PLURAL
from lexrel.ready.lexicon.propriety import Propriety
from lexrel.ready.lexicon.sense_choice import Sense
from lexrel.ready.lexicon.senses import WORD_CLASSES
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.settings import unknown
from lexrel.uses.answers import Answerer, Prediction
from lexrel.uses.corrections import correction_keys

# At least this many candidates are judged for a query.
NEAR_WORDS = 100
# The ready model gives no answer whose probability is below this share of its best one.
_MIN_SHARE_OF_BEST = 0.5


def _word_class_letter(pos: str) -> str:
    """Return WordNet's letter for a word class, given its name or the start of that."""
    found = [letter for name, letter in WORD_CLASSES.items() if name.startswith(pos.lower())]
    if len(found) != 1:
        raise LexrelError(unknown("word class", pos, list(WORD_CLASSES)))
    return found[0]


def _corrected_terms(answerer: Answerer, query: str, given: list[str] | None) -> Iterator[str]:
    """Yield the terms that a correction pairs with the query, or with its singular."""
    corrections, thesaurus = answerer.corrections, answerer.judge.thesaurus
    if given is not None:
        yield from (term for term in given if answerer.correction(query, term))
        return
    keys = correction_keys(corrections, thesaurus, query)
    for left, right in corrections:
        if left in keys:
            # A correction of the singular holds for a plural query, with the answer in the plural.
            plural = thesaurus and left != query and thesaurus.forms.inflect(right, PLURAL)
            yield plural or right


def _propriety_filter(
    thesaurus: Thesaurus | None, term: str, relation: str, own_list: bool
) -> Callable[[str], bool]:
    """Return the test of whether a candidate may be offered. It is laxer for a user's own list."""
    if thesaurus is None:
        return lambda _: True
    propriety = Propriety(thesaurus, term.lower(), relation)
    allows = propriety.allows_from_own_list if own_list else propriety.allows
    return lambda candidate: relation == "form" or allows(candidate.lower())


def _ranked(answers: list[Prediction], senses: list[Sense]) -> list[Prediction]:
    """Lower each probability by how much less salient its answer is than the best, and sort."""
    pairs = list(zip(answers, senses, strict=True))
    predicted = [pair for pair in pairs if pair[0].source != "correction"]
    _, best = max(predicted, key=lambda p: p[0].probability * p[1].salience, default=(0, Sense()))

    def lowered(answer: Prediction, sense: Sense) -> Prediction:
        is_lower = answer.source != "correction" and sense.salience < best.salience
        factor = sense.salience / best.salience if is_lower else 1
        return replace(answer, probability=answer.probability * factor, sense=sense.definition)

    return sorted(starmap(lowered, pairs), key=lambda answer: -answer.probability)


def _without_tail(found: list[Prediction]) -> list[Prediction]:
    """Drop the answers that are much less likely than the best one that the model gave."""
    best = max((each.probability for each in found if each.source != "correction"), default=0)
    return [each for each in found if each.probability >= _MIN_SHARE_OF_BEST * best]


def find_related(
    answerer: Answerer,
    word: str,
    relation: str,
    top: int,
    candidates: Iterable[str] | None,
    pos: str | None,
    fine: bool,
    all_senses: bool = False,
) -> list[Prediction]:
    """Return at most `top` answers (word, other term) with that relation, the likeliest first.

    An answer's `probability` is that of the relation, lowered where the judge finds it unusual.
    Without `candidates`, the judge searches its own words. `Relator.related` has the details.
    """
    judge = answerer.judge
    answerer.require_relations("related")
    if relation not in (known := judge.fine_labels or answerer.labels(fine)):
        raise LexrelError(unknown("relation", relation, list(known)))
    if top < 1:
        raise LexrelError(f"top must be at least 1, not {top}")
    if isinstance(candidates, str) or hasattr(candidates, "columns"):
        raise LexrelError("candidates must be a list of terms")
    term, thesaurus = answerer.normalise(word), judge.thesaurus
    if thesaurus is None and candidates is None:
        raise LexrelError(
            "the built-in words are English, and this model is not for English alone; give the "
            "terms to search with --words FILE (in Python, candidates)"
        )
    if thesaurus is None and pos is not None:
        raise LexrelError("--pos needs the English lexicon, which this model does not have")
    answerer.warn_if_foreign([term])
    # Answers give each of the user's candidates as it was typed.
    typed = {} if candidates is None else {answerer.normalise(each): each for each in candidates}
    word_class = None if pos is None else _word_class_letter(pos)

    def in_class(terms: Iterable[str]) -> Iterable[str]:
        return thesaurus.in_class(terms, word_class) if thesaurus else terms

    among = None if candidates is None else list(in_class(typed))
    is_proper = _propriety_filter(thesaurus, term, relation, own_list=among is not None)
    sense_of = cache(judge.sense_chooser(term, relation, word_class))

    def allows(candidate: str) -> bool:
        return (all_senses or sense_of(candidate).is_usual) and is_proper(candidate)

    query = Query(term, relation, max(NEAR_WORDS, 5 * top), word_class, among, allows)

    corrected = in_class(_corrected_terms(answerer, term, among))
    near = dict.fromkeys([*filter(allows, judge.candidates(query)), *corrected])
    pairs = ((word, str(typed.get(each, each))) for each in near if each != term)
    fine = fine or relation not in judge.labels
    answers = answerer.answers(pairs, fine, warn=False, word_class=word_class)
    found = [answer for answer in answers if answer.relation == relation]
    found = _ranked(found, [sense_of(answerer.normalise(answer.right)) for answer in found])
    if among is None:
        overruled = {answer.right for answer in found if answer.source == "correction"}
        kept = set(judge.without_repeats(query, [answer.right for answer in found], overruled))
        found = [answer for answer in found if answer.right in kept]
        found = found if all_senses or not judge.fine_labels else _without_tail(found)
    return found[:top]
