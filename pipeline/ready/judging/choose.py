"""The ready model's settings, chosen on validation pairs."""

from collections.abc import Callable, Sequence
from itertools import product
from statistics import mean
from typing import Any, NamedTuple

import numpy as np

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.ready.labels import COARSE, FINE
from lexrel.ready.model import Distilled
from lexrel.ready.weighing import (
    TO_COARSE,
    Findings,
    Weighing,
    decide_finely,
    weigh,
)
from lexrel.uses.answers import Answerer
from lexrel.uses.synonyms import find_synonyms
from pipeline.ready.judging import measures
from pipeline.ready.judging.sets import BENCHMARKS, Row, asked_rows
from pipeline.ready.pack import make_model
from pipeline.ready.settings import CHOICE, ChoiceSettings, load_settings

# A value must beat the one in place by this much, so that noise moves nothing.
_LEAST_GAIN = 0.0003
_LEAST_PROBABILITY = 1e-4


class Heard(NamedTuple):
    """What the network and the lexicon say of a set's pairs, kept to try settings quickly."""

    truth: list[str]
    counted: tuple[str, ...]
    opinions: np.ndarray
    findings: Findings

    def f1(self, weighing: Weighing) -> float:
        decisions = decide_finely(weigh(self.opinions, self.findings, weighing))
        said = ["synonym" if FINE[number] == "form" else FINE[number] for number in decisions]
        return mean(measures.f1_by_label(self.truth, said, self.counted).values())

    def log_loss(self, weighing: Weighing) -> float:
        probabilities = weigh(self.opinions, self.findings, weighing) @ TO_COARSE
        true = probabilities[
            range(len(self.truth)), [*map(COARSE.index, measures.coarse(self.truth))]
        ]
        return float(-np.log(np.maximum(true, _LEAST_PROBABILITY)).mean())


def _hear(model: Distilled, rows: Sequence[Row], counted: tuple[str, ...]) -> Heard:
    pairs = [(left, right) for left, right, _ in rows]
    findings = Findings.of([model.evidence(*pair) for pair in pairs])
    return Heard(
        [row[2] for row in rows], counted, model.network.log_probabilities(pairs), findings
    )


def climb(objective: Callable[[Weighing], float], settings: ChoiceSettings) -> Weighing:
    best = Weighing()
    for _ in range(settings.rounds):
        for name, values in settings.grid.items():
            tried = [Weighing.parse(best.model_dump() | {name: v}, "choice.grid") for v in values]
            if objective(winner := max(tried, key=objective)) >= objective(best) + _LEAST_GAIN:
                best = winner
    return best


def ready_choose() -> None:
    """Choose how the lexicon is weighed, and the default probability of `synonyms`."""
    settings, model = load_settings().choice, make_model({})
    sets = {
        name: _hear(model, asked_rows(name, "validation", settings.pairs), benchmark.fine)
        for name, benchmark in BENCHMARKS.items()
    }
    sets["catalogue"] = _hear(model, measures.catalogue_rows("validation", model), ("synonym",))
    weighing = climb(lambda tried: mean(heard.f1(tried) for heard in sets.values()), settings)
    tempered = (
        weighing.model_copy(update={"temperature": temperature, "doubt": doubt})
        for temperature, doubt in product(settings.temperatures, settings.doubts)
    )
    weighing = min(
        tempered, key=lambda tried: mean(heard.log_loss(tried) for heard in sets.values())
    )

    answerer = Answerer(make_model(weighing.model_dump()))
    terms = measures.catalogue_terms("validation")
    merging: list[dict[str, Any]] = [
        {"probability": least}
        | measures.catalogue_scores(
            find_synonyms(answerer, terms, least, False).groups, "validation"
        )
        for least in sorted(settings.merge_probabilities)
    ]
    precise = [row["probability"] for row in merging if row["precision"] >= settings.precision]
    if not precise:
        raise LexrelError(f"no merge probability reaches a precision of {settings.precision}")
    record = {
        "settings": weighing.model_dump() | {"merge_probability": precise[0]},
        "validation_f1": {name: heard.f1(weighing) for name, heard in sets.items()},
        "merging": merging,
    }
    write_json(CHOICE, record, digits=6)
