"""The signs beside names and scores, and what each one means."""

from collections.abc import Sequence

from pipeline.evaluation.scored import COLLAPSE, Scored
from pipeline.training.records import STALE

PAPERS_BEST = " ★"
PRETRAINED = " †"
COLLAPSED = " ‡"
MEANINGS = {
    PAPERS_BEST: "★ is the paper's own best model.",
    PRETRAINED: "† uses a pretrained transformer, unlike the papers' models.",
    COLLAPSED: f"‡ gives {COLLAPSE:.0%} or more of a test set one answer.",
    " ±": "± is the standard deviation over seeds.",
    STALE: "A stale figure was measured with other settings than params.yaml now has.",
}


def run_marks(scored: Scored) -> str:
    """What follows a name that stands for this one run."""
    return PRETRAINED * scored.record.origin.pretrained + STALE * bool(scored.stale)


def with_pretrained_marks(name: str, cells: Sequence[tuple[str, bool]]) -> list[str]:
    """A model's name, and then its cells, each given with whether its runs used a transformer.

    One name can stand for other settings in each group. The name gets the mark only if it is true
    of every cell that is not empty; otherwise the cells of which it is true get it.
    """
    everywhere = {pretrained for text, pretrained in cells if text} == {True}
    return [
        name + PRETRAINED * everywhere,
        *(
            text + PRETRAINED * bool(text and pretrained and not everywhere)
            for text, pretrained in cells
        ),
    ]


def add_model_column(table: list[list[str]], name: str, cells: Sequence[tuple[str, bool]]) -> None:
    """Append a model's name to the first row, which is the header, and its cells to the others."""
    for row, cell in zip(table, with_pretrained_marks(name, cells), strict=True):
        row.append(cell)


def legend(text: str) -> list[str]:
    return [meaning for mark, meaning in MEANINGS.items() if mark in text]
