"""The tables of scores: which models and columns each of them shows."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from pipeline.evaluation.scope import benchmark_groups
from pipeline.evaluation.scored import Scored
from pipeline.papers import PAPERS_MODELS, added_datasets
from pipeline.params import Params
from pipeline.report.cells import decimal, with_marks
from pipeline.report.facts import Verdict
from pipeline.report.marks import stale, with_origin_marks
from pipeline.report.rendering import make_table
from pipeline.report.results import METRICS, Column, Results, group_column
from pipeline.report.table import Table
from pipeline.training.records import unseen_metric

_TITLES = {
    "evalution": "EVALution",
    "cogalex-v": "CogALex-V",
    "cogalex-vi": "CogALex-VI",
    "hyperlex": "HyperLex",
}
# The tables that mirror the antonym paper's Table 3 and the entailment paper's Table 2, by split.
_TABLE3 = {split: f"table3-{split}" for split in ("repeated", "random", "lexical")}
_TABLE2 = {"repeated": "table2-repeated", "lexical": "table2-weighted-f1"}


def _label_f1(label: str, runs: list[Scored]) -> str:
    """Return the cell for F1 on one label, from a run's confusion matrix summed over its seeds."""
    if not runs or label not in runs[0].record.labels:
        return ""
    confusion, index = np.array(runs[0].record.confusion), runs[0].record.labels.index(label)
    true_plus_predicted = confusion[index].sum() + confusion[:, index].sum()
    f1 = 2 * confusion[index, index] / max(true_plus_predicted, 1)
    return with_marks(decimal(f1), stale(runs))


class ScoreTables:
    """Builds the tables of scores. The other tables reach the settings and results through it."""

    def __init__(self, params: Params, results: Results, scored: list[Scored]) -> None:
        self.params, self.results, self.scored = params, results, scored
        self.groups = benchmark_groups(params)

    def models(self, *groups: str) -> list[str]:
        """List the models of these groups, each once, in the order of params.yaml."""
        return [*dict.fromkeys(m for group in groups for m in self.params.models.get(group, {}))]

    def _dataset_columns(self, group: str, split: str, metric: str) -> list[Column]:
        """Return a column for each of a group's datasets and, if there are several, their mean."""
        mean = group_column(self.params, group, split, metric)._replace(heading="mean")
        return [*mean.by_dataset(), mean] if len(mean.datasets) > 1 else mean.by_dataset()

    def _split_columns(self, *groups: str) -> list[Column]:
        """Return a column for each split of each group, headed by the group's name."""
        datasets = ((g, each) for g in groups for each in self.params.datasets[g].values())
        splits = dict.fromkeys((group, split) for group, each in datasets for split in each.splits)
        return [group_column(self.params, *each) for each in splits]

    def _table(
        self, key: str, groups: Sequence[str], columns: Sequence[Column], **values: Any
    ) -> Table:
        """Tabulate these groups' models, under the title and note that tables.yaml has at `key`."""
        text = make_table(key, **values)
        return self.results.table(text.title, self.models(*groups), columns, text.note)

    def _name_of_table(self, group: str, split: str) -> str:
        """Name the table that has the scores of this group and split."""
        if group not in PAPERS_MODELS:
            return f"scores-{group}"
        return (_TABLE2 if group == "entailment" else _TABLE3).get(split, "overview")

    def claims_table(self, key: str, verdicts: list[Verdict], rows: list[list[str]]) -> Table:
        """Make a table with a row for each verdict: linked to its scores, and in bold if `main`."""
        main = [number for number, each in enumerate(verdicts) if each.claim.main]
        links = [self._name_of_table(each.claim.group, each.claim.split) for each in verdicts]
        return make_table(key, rows, summary_rows=main, links=links)

    def overview(self) -> Table:
        """Tabulate every model on every split of every group."""
        means = self._split_columns(*self.groups)
        columns = [mean.qualified(f"{mean.split} ({METRICS[mean.metric]})") for mean in means]
        return self._table("overview", self.groups, columns)

    def beside_published(self, ours: Sequence[str], by_dataset: bool) -> Table:
        """Make a row for each test with a published score, and a column for each model of `ours`.

        The published score is that of the reproduced paper's best model. In a group that is neither
        paper's, it is the highest in data/published.
        """
        results, rows, tests = self.results, [], []
        for mean in self._split_columns(*self.groups):
            # Only the reproduced papers' datasets are alike enough for their mean to stand alone.
            apart = by_dataset or mean.heading not in PAPERS_MODELS
            for column in mean.by_dataset() if apart else [mean]:
                highest = next(iter(results.published_models(column)), "")
                best = PAPERS_MODELS.get(mean.heading, highest)
                if published := results.published(best, column):
                    test = [column.heading, column.split, METRICS[column.metric]]
                    rows.append([*test, results.paper(best, column), published])
                    tests.append((best, column))
        shown = {"Run here": tests} | {f"Ours: {m}": [(m, c) for _, c in tests] for m in ours}
        columns = []
        for heading, scores in shown.items():
            cells = [(results.cell(*each, show_sd=False), results.runs(*each)) for each in scores]
            columns.append(with_origin_marks(heading, cells))
        return make_table("headline", rows, models=PAPERS_MODELS.values()).with_columns(columns)

    def antonymy(self) -> dict[str, Table]:
        """Rebuild the antonym paper's Table 3 on each split: F1, and then precision and recall."""
        groups, tables = ("antonymy", "dictionary"), {}
        for split, name in _TABLE3.items():
            columns = [c for group in groups for c in self._dataset_columns(group, split, "f1")]
            tables[name] = self._table(name, groups, columns)
            detail = [
                column._replace(heading=f"{column.heading} {METRICS[metric]}", metric=metric)
                for column, metric in product(columns, ("precision", "recall"))
                if len(column.datasets) == 1
            ]
            table = self._table("table3-precision-recall", groups, detail, split=split)
            tables[f"{name}-precision-recall"] = table
        return tables

    def entailment(self) -> dict[str, Table]:
        """Rebuild the entailment paper's Table 2 on two splits, and add other metrics on all."""
        group = "entailment"
        columns = {n: self._dataset_columns(group, s, "weighted_f1") for s, n in _TABLE2.items()}
        columns["table2-three-metrics"] = [
            group_column(self.params, group, split, metric)._replace(
                heading=f"{split}, {METRICS[metric]}"
            )
            for split in ("repeated", "lexical", "partition", "random")
            for metric in ("weighted_f1", "f1", "average_precision")
        ]
        return {name: self._table(name, [group], some) for name, some in columns.items()}

    def _benchmark(self, group: str) -> Table:
        """Tabulate a group that is neither paper's, with the published rivals that we don't run."""
        task, models = self.params.groups[group].task, self.models(group)
        columns = [
            column.qualified(column.split)
            for mean in self._split_columns(group)
            for column in self._dataset_columns(group, mean.split, mean.metric)
        ]
        published = (model for c in columns for model in self.results.published_models(c))
        rivals = [model for model in dict.fromkeys(published) if model not in models]
        unseen = task.metric == "f1" or not task.binary
        if unseen:
            columns += [c.qualified("unseen")._replace(metric=unseen_metric(task)) for c in columns]
        name = _TITLES.get(group, group.capitalize())
        text = make_table("benchmark", name=name, metric=METRICS[task.metric], unseen=unseen)
        return self.results.table(text.title, models, columns, text.note, rivals)

    def _added_datasets(self, group: str) -> Table:
        """Tabulate the datasets that a user has added to a paper's group."""
        columns = [
            mean._replace(heading=f"{dataset}, {mean.split}", datasets=(dataset,))
            for mean in self._split_columns(group)
            for dataset in added_datasets(self.params, group, mean.split)
        ]
        metric = METRICS[self.params.groups[group].task.metric]
        return self._table("added datasets", [group], columns, group=group, metric=metric)

    def _by_label(self, groups: list[str]) -> Table:
        models, runs = self.models(*groups), self.results.runs
        tests = [
            (label, column)
            for mean in self._split_columns(*groups)
            for column in mean.by_dataset()
            for label in self.params.groups[mean.heading].task.labels
            if any(runs(model, column) for model in models)
        ]
        columns = []
        for model in models:
            cells = [(_label_f1(label, runs(model, c)), runs(model, c)) for label, c in tests]
            columns.append(with_origin_marks(model, cells))
        rows = [[label, column.heading, column.split] for label, column in tests]
        return make_table("labels", rows).with_columns(columns)

    def other_groups(self) -> dict[str, Table]:
        """Tabulate the data that neither paper has: the field's benchmarks, or a user's own."""
        tables = {
            f"scores-{g}": self._added_datasets(g) if g in PAPERS_MODELS else self._benchmark(g)
            for g in self.groups
        }
        groups = [group for group in self.groups if group not in PAPERS_MODELS]
        labelled = [group for group in groups if not self.params.groups[group].task.graded]
        return tables | {"labels": self._by_label(labelled)}
