"""The signs beside names and scores, such as † and "(stale)", and what each one means.

Only this module decides whether a figure is marked as stale. `results.py` asks it about scores, and
`facts.py` about whatever an evaluation stage worked out from them.
"""

from collections.abc import Iterable, Sequence

from pipeline.evaluation.scored import COLLAPSE, Scored, predictions_key, stale_mark
from pipeline.papers import PAPERS_MODELS
from pipeline.report.cells import with_marks
from pipeline.training.records import NOT_RUN_HERE, STALE

PAPERS_BEST = " ★"
PRETRAINED = " †"
COLLAPSED = " ‡"
OUTSIDE = " §"
MEANINGS = {
    PAPERS_BEST: "★ marks the model that its paper reports as the best.",
    PRETRAINED: "† marks a model that uses a pretrained transformer; the two papers' models don't.",
    COLLAPSED: f"‡ marks a model that gives one answer to {COLLAPSE:.0%} or more of a test set.",
    OUTSIDE: "§ marks an outside system, which was not run here: only its predictions were scored.",
    " ±": "± is the standard deviation over seeds or repeats.",
    STALE: "A stale figure was measured with other settings, data or code than we now have.",
}


def starred(model: str) -> str:
    """Return a model's name, with a star if a reproduced paper reports it as its best."""
    return model + PAPERS_BEST if model in PAPERS_MODELS.values() else model


def stale(runs: Iterable[Scored]) -> str:
    """Return the mark for a figure that is computed now from these runs, if any is out of date."""
    return STALE if any(each.stale for each in runs) else ""


def stale_since(recorded_basis: str | None, runs: list[Scored]) -> str:
    """Return the mark for a figure from an earlier stage, if its runs are stale or retrained.

    `recorded_basis` is the hash of the runs' predictions that the stage stored with the figure.
    """
    return stale_mark(recorded_basis, predictions_key(runs))


def origin(runs: Iterable[Scored]) -> str:
    """Return the marks that say whether any run used a pretrained transformer or ran elsewhere."""
    origins = [each.record.origin for each in runs]
    pretrained = PRETRAINED if any(each.pretrained for each in origins) else ""
    outside = OUTSIDE if any(each.vectors == NOT_RUN_HERE for each in origins) else ""
    return pretrained + outside


def with_origin_marks(name: str, cells: Sequence[tuple[str, list[Scored]]]) -> list[str]:
    """Return a model's row or column: its name and then its cells, each given with its runs.

    A name can have different settings in each group. So a mark goes on the name only if it is true
    of every filled cell, and otherwise on each cell of which it is true.
    """
    marks = {origin(runs) for cell, runs in cells if cell}
    if len(marks) == 1:
        return [name + marks.pop(), *(cell for cell, _ in cells)]
    return [name, *(with_marks(cell, origin(runs)) for cell, runs in cells)]


def legend(text: str) -> list[str]:
    """Return a sentence that explains each mark that occurs in the text."""
    return [meaning for mark, meaning in MEANINGS.items() if mark in text]
