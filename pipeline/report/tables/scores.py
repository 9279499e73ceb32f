"""The tables of scores: which models and columns each of them shows."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from pipeline.evaluation.scope import benchmark_groups
from pipeline.evaluation.scored import Scored
from pipeline.papers import PAPERS_MODELS, added_datasets
from pipeline.params import Params
from pipeline.report.marks import add_model_column
from pipeline.report.results import METRICS, Column, Results, decimal, group_column, listed
from pipeline.report.table import Table
from pipeline.training.records import unseen_metric

_TITLES = {
    "evalution": "EVALution",
    "cogalex-v": "CogALex-V",
    "cogalex-vi": "CogALex-VI",
    "hyperlex": "HyperLex",
}
_TABLE3_SPLITS = ("repeated", "random", "lexical")
_REPEATS = (
    "Each figure is the mean over the repeats that a model ran on, as results.csv lists them. A "
    "repeat takes no search's settings: it picks from a short list, and fits its threshold, on its "
    "own validation pairs."
)


def _f1_of(label: str, scored: Scored) -> float:
    """F1 on one label, from the confusion matrix that is summed over the seeds."""
    confusion, number = np.array(scored.record.confusion), scored.record.labels.index(label)
    true_and_said = confusion[number].sum() + confusion[:, number].sum()
    return 2 * confusion[number, number] / max(true_and_said, 1)


class ScoreTables:
    def __init__(self, params: Params, results: Results, scored: list[Scored]) -> None:
        self.params, self.results, self.scored = params, results, scored
        self.groups = benchmark_groups(params)

    def models(self, *groups: str) -> list[str]:
        return [*dict.fromkeys(m for group in groups for m in self.params.models.get(group, {}))]

    def _each(self, group: str, split: str, metric: str) -> list[Column]:
        """A column for each dataset of the group, and one for their mean if there are several."""
        mean = group_column(self.params, group, split, metric)._replace(heading="mean")
        return mean.by_dataset() + [mean] * (len(mean.datasets) > 1)

    def means(self, *groups: str) -> list[Column]:
        """A column for each split of each group."""
        datasets = ((g, each) for g in groups for each in self.params.datasets[g].values())
        splits = dict.fromkeys((group, split) for group, each in datasets for split in each.splits)
        return [group_column(self.params, *each) for each in splits]

    def table_with(self, group: str, split: str) -> str:
        """The name of the table that has the scores of this group and split."""
        if group not in PAPERS_MODELS:
            return f"scores-{group}"
        if group == "entailment":
            names = {"repeated": "table2-repeated", "lexical": "table2-weighted-f1"}
            return names.get(split, "overview")
        return f"table3-{split}" if split in _TABLE3_SPLITS else "overview"

    def overview(self) -> Table:
        columns = [
            column._replace(heading=f"{column.heading}, {column.split} ({METRICS[column.metric]})")
            for column in self.means(*self.groups)
        ]
        note = "Each figure is the mean over the group's datasets, or over its paper's own."
        return self.results.table("Overview", self.models(*self.groups), columns, note)

    def beside_published(self, ours: Sequence[str], by_dataset: bool) -> Table:
        """A row for each test with a published score, and a column for each model of `ours`.

        The published score is that of the reproduced paper's best model. In a group that is neither
        paper's, it is the highest in data/published.
        """
        results, rows, tests = self.results, [], []
        for mean in self.means(*self.groups):
            # Only the reproduced papers' datasets are alike enough for their mean to stand alone.
            apart = by_dataset or mean.heading not in PAPERS_MODELS
            for column in mean.by_dataset() if apart else [mean]:
                highest = next(iter(results.published_models(column)), "")
                best = PAPERS_MODELS.get(mean.heading, highest)
                if published := results.published(best, column):
                    described = [column.heading, column.split, METRICS[column.metric]]
                    rows.append([*described, results.paper(best, column), published])
                    tests.append((best, column))
        header = ["Data", "Split", "Metric", "Paper", "Published"]
        for heading, model in {"Run here": "", **{f"Ours: {m}": m for m in ours}}.items():
            shown = [(model or best, column) for best, column in tests]
            cells = [(results.ours(*each, spread=False), results.runs(*each)) for each in shown]
            add_model_column([header, *rows], heading, cells)
        note = (
            "“Published” is the score of each paper's best model, with the paper's own vectors "
            "and, for Fallows and entailment, its own splits. Later work reports higher scores. "
            f"“Run here” is that model ({listed(dict.fromkeys(PAPERS_MODELS.values()))}) as lexrel "
            "trains it. Our scores are means over seeds on one split, and results.csv names their "
            "vectors."
        )
        return Table("Published scores beside ours", header, rows, note, 4)

    def antonymy(self) -> Iterator[tuple[str, Table]]:
        groups = ("antonymy", "dictionary")
        models = self.models(*groups)
        for split in _TABLE3_SPLITS:
            columns = [c for group in groups for c in self._each(group, split, "f1")]
            title = f"Antonyms, Table 3, {split} split"
            note = _REPEATS if split == "repeated" else ""
            yield f"table3-{split}", self.results.table(f"{title}: F1", models, columns, note)
            detail = [
                column._replace(heading=f"{column.heading} {METRICS[metric]}", metric=metric)
                for column, metric in product(columns, ("precision", "recall"))
                if len(column.datasets) == 1
            ]
            name = f"table3-{split}-precision-recall"
            yield name, self.results.table(f"{title}: precision and recall", models, detail)

    def entailment(self) -> Iterator[tuple[str, Table]]:
        models = self.models("entailment")
        title = "Entailment, Table 2, repeated split: weighted F1"
        columns = self._each("entailment", "repeated", "weighted_f1")
        yield "table2-repeated", self.results.table(title, models, columns, _REPEATS)
        title = "Entailment, Table 2, lexical split: weighted F1"
        columns = self._each("entailment", "lexical", "weighted_f1")
        note = "The paper divides the words between training and test in another way than we do."
        yield "table2-weighted-f1", self.results.table(title, models, columns, note)
        columns = [
            group_column(self.params, "entailment", split, metric)._replace(
                heading=f"{split}, {METRICS[metric]}"
            )
            for split in ("repeated", "lexical", "partition", "random")
            for metric in ("weighted_f1", "f1", "average_precision")
        ]
        title = "Entailment: three metrics on each split"
        note = (
            "Each figure is the mean over the datasets. Levy's random and lexical splits have the "
            "same test pairs, but the random one also trains on pairs that share words with them. "
            "So the gap between the two shows how much a model gains by memorising words."
        )
        yield "table2-three-metrics", self.results.table(title, models, columns, note)

    def _group(self, name: str) -> Table:
        task, models, note = self.params.groups[name].task, self.models(name), ""
        columns = [
            column._replace(heading=f"{column.heading}, {column.split}")
            for mean in self.means(name)
            for column in self._each(name, mean.split, mean.metric)
        ]
        published = (model for c in columns for model in self.results.published_models(c))
        rivals = [model for model in dict.fromkeys(published) if model not in models]
        if task.metric == "f1" or not task.binary:
            columns += [
                c._replace(heading=f"{c.heading}, unseen", metric=unseen_metric(task))
                for c in columns
            ]
            note = "“Unseen” leaves out the test pairs that occur in training, in either order."
        title = f"{_TITLES.get(name, name.capitalize())}: {METRICS[task.metric]}"
        return self.results.table(title, models, columns, note, rivals)

    def _added(self, group: str) -> Table:
        columns = [
            mean._replace(heading=f"{dataset}, {mean.split}", datasets=(dataset,))
            for mean in self.means(group)
            for dataset in added_datasets(self.params, group, mean.split)
        ]
        title = f"Datasets added to {group}: {METRICS[self.params.groups[group].task.metric]}"
        note = "They have no part in the paper's tables, or in the verdicts on it."
        return self.results.table(title, self.models(group), columns, note)

    def _by_label(self, groups: list[str]) -> Table:
        tests = [
            (column, label)
            for mean in self.means(*groups)
            for column in mean.by_dataset()
            for label in self.params.groups[mean.heading].task.labels
            if any(self.results.runs(model, column) for model in self.models(*groups))
        ]
        header = ["Label", "Dataset", "Split"]
        rows = [[label, column.heading, column.split] for column, label in tests]
        for model in self.models(*groups):
            cells = []
            for column, label in tests:
                runs = self.results.runs(model, column)
                known = runs and label in runs[0].record.labels
                f1 = decimal(_f1_of(label, runs[0])) if known else ""
                cells.append((f1 and f1 + self.results.stale([model], column), runs))
            add_model_column([header, *rows], model, cells)
        note = "The decisions of all seeds are counted together."
        return Table("F1 on each label", header, rows, note, 3)

    def other_groups(self) -> Iterator[tuple[str, Table]]:
        """The tables of the data that neither paper has: the field's benchmarks, or a user's."""
        groups = [group for group in self.groups if group not in PAPERS_MODELS]
        for group in self.groups:
            yield f"scores-{group}", self._group(group) if group in groups else self._added(group)
        yield "labels", self._by_label([g for g in groups if not self.params.groups[g].task.graded])
