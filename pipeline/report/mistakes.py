"""The `mistakes` command."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from lexrel.files import write_text
from pipeline import paths
from pipeline.evaluation.scored import all_scored, gold_of
from pipeline.params import load_params
from pipeline.report.pages import render


def mistakes_page(tests: Sequence[Mapping[str, Any]]) -> str:
    """Each test has a `name`, its `pairs`, and under `wrong` each model's [row, answer] errors."""
    return render("mistakes.html", tests=tests)


def mistakes() -> None:
    """Write a page of the pairs that each model gets wrong. It holds data, so git ignores it."""
    tests = []
    scored = all_scored(load_params())
    labelled = (each for each in scored if not (each.record.graded or each.run.repeated))
    for (dataset, split), some in groupby(labelled, lambda each: each.run[2:4]):
        wrong = {}
        for each in some:
            gold = gold_of(each)
            said = [each.record.labels[number] for number in each.record.decisions()[0]]
            both = enumerate(zip(said, gold["label"], strict=True))
            wrong[each.name] = [[row, answer] for row, (answer, truth) in both if answer != truth]
        tests.append({"name": f"{dataset}, {split}", "pairs": gold.rows(), "wrong": wrong})
    write_text(paths.REPORTS / "mistakes.html", mistakes_page(tests))
