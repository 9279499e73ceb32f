"""The terms that stand in a relation to a query."""

from collections.abc import Iterable, Iterator

from lexrel.errors import LexrelError
from lexrel.ready.lexicon.forms import PLURAL
from lexrel.ready.lexicon.propriety import Propriety
from lexrel.ready.lexicon.senses import WORD_CLASSES
from lexrel.settings import unknown
from lexrel.uses.answers import Answerer, Prediction
from lexrel.uses.corrections import corrected_as

# At least this many candidates are judged for a query.
NEAR_WORDS = 100


def _class_named(pos: str) -> str:
    """Return WordNet's letter for a word class, given its name or the start of that."""
    found = [letter for name, letter in WORD_CLASSES.items() if name.startswith(pos.lower())]
    if len(found) != 1:
        raise LexrelError(unknown("word class", pos, list(WORD_CLASSES)))
    return found[0]


def _corrected(answerer: Answerer, query: str, given: list[str] | None) -> Iterator[str]:
    """Yield the terms that a correction pairs with the query, or with its singular."""
    corrections, thesaurus = answerer.corrections, answerer.judge.thesaurus
    if given is not None:
        yield from (term for term in given if answerer.correction(query, term))
        return
    names = corrected_as(corrections, thesaurus, query)
    for left, right in corrections:
        if left in names:
            yield right if left == query else thesaurus.forms.inflect(right, PLURAL) or right


def _worth_judging(
    answerer: Answerer,
    query: str,
    relation: str,
    count: int,
    given: list[str] | None,
    word_class: str | None,
) -> list[str]:
    """Return the judge's candidates without the improper ones, and the corrected terms."""
    thesaurus = answerer.judge.thesaurus
    propriety = Propriety(thesaurus, query.lower(), relation)

    def allows(term: str) -> bool:
        check = propriety.allows if given is None else propriety.allows_link
        return relation == "form" or check(term.lower())

    among = None if given is None else list(thesaurus.in_class(given, word_class))
    near = answerer.judge.candidates(query, relation, count, word_class, among, allows)
    corrected = thesaurus.in_class(_corrected(answerer, query, given), word_class)
    return [term for term in dict.fromkeys([*filter(allows, near), *corrected]) if term != query]


def find_related(
    answerer: Answerer,
    word: str,
    relation: str,
    top: int,
    candidates: Iterable[str] | None,
    pos: str | None,
    fine: bool,
) -> list[Prediction]:
    """Return at most `top` answers (word, other term) with that relation, the likeliest first."""
    judge = answerer.judge
    if relation not in (known := judge.fine_labels or answerer.labels(fine)):
        raise LexrelError(unknown("relation", relation, list(known)))
    if top < 1:
        raise LexrelError(f"top must be at least 1, not {top}")
    if isinstance(candidates, str) or hasattr(candidates, "columns"):
        raise LexrelError("candidates must be a list of terms")
    query = answerer.as_read(word)
    answerer.warn_if_foreign([query])
    spelling = {answerer.as_read(term): term for term in (() if candidates is None else candidates)}
    given = None if candidates is None else list(spelling)
    word_class = None if pos is None else _class_named(pos)
    near = _worth_judging(answerer, query, relation, max(NEAR_WORDS, 5 * top), given, word_class)
    asked = ((word, str(spelling.get(term, term))) for term in near)
    answers = answerer.answers(asked, fine or relation not in judge.labels, False, word_class)
    found = sorted((a for a in answers if a.relation == relation), key=lambda a: -a.probability)
    if given is None:
        corrected = {answer.right for answer in found if answer.source == "correction"}
        kept = set(judge.without_repeats(query, relation, [a.right for a in found], corrected))
        found = [answer for answer in found if answer.right in kept]
    return found[:top]
