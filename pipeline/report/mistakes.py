"""The `mistakes` command, which writes a page for browsing the pairs that models get wrong."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from lexrel.files import write_text
from pipeline import paths
from pipeline.evaluation.scored import all_scored, gold_of
from pipeline.params import load_params
from pipeline.report.rendering import render


def mistakes_page(tests: Sequence[Mapping[str, Any]]) -> str:
    """Write the page for these test sets.

    Each has a `name`, its `pairs`, and under `wrong` each model's errors as [row, predicted label].
    """
    return render("mistakes.html", tests=tests)


def mistakes() -> None:
    """Write a page of the pairs that each model gets wrong. It holds data, so git ignores it."""
    tests = []
    scored = all_scored(load_params())
    labelled = (each for each in scored if not (each.record.graded or each.run.repeated))
    for (dataset, split), runs in groupby(labelled, lambda s: (s.run.dataset, s.run.split)):
        wrong = {}
        for each in runs:
            gold = gold_of(each)
            predicted = [each.record.labels[number] for number in each.record.decisions()[0]]
            pairs = enumerate(zip(predicted, gold["label"], strict=True))
            wrong[each.name] = [[row, label] for row, (label, truth) in pairs if label != truth]
        tests.append({"name": f"{dataset}, {split}", "pairs": gold.rows(), "wrong": wrong})
    write_text(paths.REPORTS / "mistakes.html", mistakes_page(tests))
