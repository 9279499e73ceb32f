"""The signs beside names and scores, and what each one means.

Only this module decides whether a figure is marked as stale. `results.py` asks it about scores, and
`facts.py` about whatever an evaluation stage worked out from them.
"""

from collections.abc import Iterable, Sequence

from pipeline.evaluation.scored import COLLAPSE, Scored, predictions_key, stale_mark
from pipeline.papers import PAPERS_MODELS
from pipeline.training.records import NOT_RUN_HERE, STALE

PAPERS_BEST = " ★"
PRETRAINED = " †"
COLLAPSED = " ‡"
OUTSIDE = " §"
MEANINGS = {
    PAPERS_BEST: "★ marks the model that its paper reports as the best.",
    PRETRAINED: "† marks a model that uses a pretrained transformer; the papers' models use none.",
    COLLAPSED: f"‡ marks a model that gives one answer to {COLLAPSE:.0%} or more of a test set.",
    OUTSIDE: "§ marks an outside system, which was not run here: only its predictions were scored.",
    " ±": "± is the standard deviation over seeds or repeats.",
    STALE: "A stale figure was measured with other settings, data or code than we now have.",
}


def starred(model: str) -> str:
    return model + PAPERS_BEST * (model in PAPERS_MODELS.values())


def stale(runs: Iterable[Scored]) -> str:
    """The mark for a figure that is computed now from these runs; empty if all are up to date."""
    return STALE * any(each.stale for each in runs)


def stale_since(recorded_basis: str | None, runs: list[Scored]) -> str:
    """The mark for a figure that an earlier stage computed, if its runs are stale or retrained."""
    return stale_mark(recorded_basis, predictions_key(runs))


def origin(runs: Iterable[Scored]) -> str:
    """The marks for a figure, if any of its runs used a pretrained transformer or ran elsewhere."""
    origins = [each.record.origin for each in runs]
    outside = any(each.vectors == NOT_RUN_HERE for each in origins)
    return PRETRAINED * any(each.pretrained for each in origins) + OUTSIDE * outside


def with_origin_marks(name: str, cells: Sequence[tuple[str, list[Scored]]]) -> list[str]:
    """A model's name followed by its cells. Each cell is given with the runs behind it.

    A name can have different settings in each group. So a mark goes on the name only if it is true
    of every filled cell, and otherwise on each cell of which it is true.
    """
    if len(marks := {origin(runs) for text, runs in cells if text}) == 1:
        return [name + marks.pop(), *(text for text, _ in cells)]
    return [name, *(text and text + origin(runs) for text, runs in cells)]


def add_model_column(
    table: list[list[str]], name: str, cells: Sequence[tuple[str, list[Scored]]]
) -> None:
    """Append a model's name to the first row, which is the header, and its cells to the others."""
    for row, cell in zip(table, with_origin_marks(name, cells), strict=True):
        row.append(cell)


def legend(text: str) -> list[str]:
    """A sentence for each mark that occurs in the text."""
    return [meaning for mark, meaning in MEANINGS.items() if mark in text]
