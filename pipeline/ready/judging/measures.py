"""What is measured of a ready model."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import mean

from lexrel.evaluation.scores import by_label
from lexrel.ready.labels import FINER
from lexrel.uses.answers import Answerer
from lexrel.uses.related import find_related
from pipeline.ready.judging.sets import Part, by_kind, listed, rare_questions

FIRST_ANSWERS, FIRST_SYNONYMS = 3, 5


def f1_by_label(
    truth: Sequence[str], said: Sequence[str], labels: Sequence[str]
) -> dict[str, float]:
    found = by_label(truth, said)
    return {label: found[label].f1 for label in labels}


def coarse(labels: Iterable[str]) -> list[str]:
    return [FINER.get(label, label) for label in labels]


def with_mean(scores: dict[str, float]) -> dict[str, float]:
    return scores | {"mean": mean(scores.values())}


def rare_opposites_chosen(answerer: Answerer, part: Part) -> float:
    """Return how often the right answer has a higher `p_antonym` than all the other choices."""

    def is_right(word: str, choices: list[str]) -> bool:
        answers = answerer.answers((word, choice) for choice in choices)
        right, *others = (answer.probabilities["antonym"] for answer in answers)
        return right > max(others)

    return mean(is_right(*question) for question in rare_questions(part))


def _related(answerer: Answerer, word: str, relation: str, top: int) -> list[str]:
    return [each.right for each in find_related(answerer, word, relation, top, None, None, False)]


def usual_senses_found(answerer: Answerer, part: Part) -> dict[str, float]:
    """Return how often the first synonyms hold a usual one, and how often one of a rare sense."""
    hits = defaultdict(list)
    for word, kinds in by_kind("senses", part).items():
        answers = _related(answerer, word, "synonym", FIRST_SYNONYMS)
        for kind, terms in kinds.items():
            hits[kind].append(any(answer in terms for answer in answers))
    return {kind: mean(found) for kind, found in hits.items()}


def opposites_found(answerer: Answerer, part: Part) -> dict[str, float]:
    """Return how often a word's usual opposite is the first answer, and among the first few."""
    hits = [
        [answer in usual for answer in _related(answerer, word, "antonym", FIRST_ANSWERS)]
        for word, *usual in listed("opposites", part)
    ]
    return {"first": mean(any(row[:1]) for row in hits), "among_first": mean(map(any, hits))}
