"""The tables of scores: which models and columns each of them shows."""

from collections.abc import Iterator
from itertools import product

from pipeline.evaluation.scored import Scored
from pipeline.params import Params
from pipeline.report.figures import PUBLISHED
from pipeline.report.marks import add_model_column, run_marks
from pipeline.report.papers import PAPERS_MODELS
from pipeline.report.results import Column, Results, decimal
from pipeline.report.table import Table
from pipeline.training.records import STALE

METRICS = {
    "precision": "P",
    "recall": "R",
    "f1": "F1",
    "f1_unseen": "F1 unseen",
    "weighted_f1": "weighted F1",
    "average_precision": "average precision",
    "macro_f1": "macro-F1",
    "weighted_f1_no_random": "weighted F1 without random",
}
# The heading of a paper's best model, as the pipeline trains it.
RUN_HERE = "Run here"
# Blocks that vary these architectures get a table of their own.
_ABLATED = ("cenn", "fusion")


def title_of(group: str) -> str:
    return {"evalution": "EVALution", "cogalex-v": "CogALex-V"}.get(group, group.capitalize())


def _interval(scored: Scored) -> str:
    _, low, high = scored.record.interval
    text = f"{decimal(scored.record.mean('test'))} ({decimal(low)} to {decimal(high)})"
    return text + STALE * bool(scored.stale)


class ScoreTables:
    def __init__(self, params: Params, results: Results, scored: list[Scored]) -> None:
        self.params, self.results, self.scored = params, results, scored
        self._by_test = {(s.run.dataset, s.run.split, s.run.model): s for s in scored}

    def _datasets(self, *groups: str) -> tuple[str, ...]:
        return tuple(name for group in groups for name in self.params.datasets.get(group, {}))

    def models(self, *groups: str, variants_of: str | None = None) -> list[str]:
        """The models proper, or one of them with the blocks that vary its settings."""
        blocks = {n: b for group in groups for n, b in self.params.models.get(group, {}).items()}
        if variants_of:
            return [n for n, b in blocks.items() if variants_of in (n, b.architecture, b.like)]
        return [n for n, b in blocks.items() if b.architecture not in _ABLATED and not b.like]

    def _each(self, group: str, split: str, metric: str) -> list[Column]:
        datasets = self._datasets(group)
        columns = [Column(name, (name,), split, metric) for name in datasets]
        return columns + [Column("mean", datasets, split, metric)] * (len(datasets) > 1)

    def _means(self, *groups: str) -> list[Column]:
        """A column for each split of each group, in the metric that the group aims at."""
        columns = []
        for name in groups:
            datasets, group = self._datasets(name), self.params.groups.get(name)
            if group and datasets:
                metric = group.task.metric
                for split in self.params.datasets[name][datasets[0]].splits:
                    heading = f"{name}, {split} ({METRICS[metric]})"
                    columns.append(Column(heading, datasets, split, metric))
        return columns

    def _with_unseen(self, *groups: str) -> list[Column]:
        return [
            Column(f"{dataset} {METRICS[metric]}", (dataset,), "random", metric)
            for dataset, metric in product(self._datasets(*groups), ("f1", "f1_unseen"))
        ]

    def overview(self) -> Table:
        groups = list(self.params.models)
        note = "Each figure is the mean over the group's datasets."
        return self.results.table("Overview", self.models(*groups), self._means(*groups), note)

    def _published_columns(self) -> Iterator[tuple[Column, str, dict[str, str]]]:
        """Each test set with a published figure: the paper's model, and ours by heading."""
        for group, best in PAPERS_MODELS.items():
            models = {RUN_HERE: best}
            models |= {f"Ours: {m}": m for m in ("fusion-lite", "fusion")}
            for mean in self._means(group):
                for dataset in mean.datasets:
                    column = mean._replace(heading=dataset, datasets=(dataset,))
                    if self.results.published(best, column):
                        yield column, best, models

    def headline(self) -> Table:
        found = list(self._published_columns())
        rows = [
            [
                column.heading,
                column.split,
                METRICS[column.metric],
                self.results.paper(best, column),
                self.results.published(best, column),
            ]
            for column, best, _ in found
        ]
        header = ["Dataset", "Split", "Metric", "Paper", "Published"]
        for heading in found[0][2] if found else ():
            cells = [
                (
                    self.results.ours(models[heading], column, spread=False),
                    self.results.is_pretrained(models[heading], column),
                )
                for column, _, models in found
            ]
            add_model_column([header, *rows], heading, cells)
        repelling = PAPERS_MODELS["antonymy"]
        vectors = self.results.vectors(repelling, rows[0][0] if rows else "")
        note = (
            f"Means over seeds, on {vectors} word vectors. Published is each paper's figure for "
            "its best model, on its own vectors, and for Fallows and entailment on its own splits; "
            f"later work reports more. {RUN_HERE} is that model: {repelling}, or cenn."
        )
        return Table("Headline", header, rows, note, 4)

    def on_new_words(self) -> dict[str, dict[str, list[float]]]:
        points = {}
        for column, best, models in self._published_columns():
            if column.split == "lexical" and (
                published := self.results.published_mean(best, column)
            ):
                points[f"{column.heading} ({METRICS[column.metric]})"] = {
                    PUBLISHED: [published]
                } | {
                    name.lower().replace("ours:", "our") + run_marks(found): list(
                        found.record.interval
                    )
                    for name, model in models.items()
                    if (found := self._by_test.get((column.heading, column.split, model)))
                }
        return points

    def intervals(self) -> Iterator[tuple[str, Table]]:
        for group, described in self.params.groups.items():
            datasets = self._datasets(group)
            rows = []
            splits = dict.fromkeys(split for _, split, _ in self._by_test)
            for split, model in product(splits, self.models(group)):
                found = [self._by_test.get((dataset, split, model)) for dataset in datasets]
                if any(found):
                    columns = [Column(d, (d,), split, described.task.metric) for d in datasets]
                    cells = [_interval(each) if each else "" for each in found]
                    name, *cells = self.results.row(model, columns, cells)
                    rows.append([name, split, *cells])
            title = f"{title_of(group)}: {METRICS[described.task.metric]} with 95% intervals"
            note = "They count shared words and seeds as noise. The overview names the vectors."
            yield f"intervals-{group}", Table(title, ["Model", "Split", *datasets], rows, note, 2)

    def group(self, name: str) -> Table:
        """For a group that is neither paper's."""
        metric = self.params.groups[name].task.metric
        splits = dict.fromkeys(each.run.split for each in self.scored if each.run.group == name)
        columns = [
            column._replace(heading=f"{column.heading}, {split}")
            for split in splits
            for column in self._each(name, split, metric)
        ]
        models, note = list(self.params.models.get(name, {})), ""
        rivals = [model for c in columns for model in self.results.published_models(c)]
        if metric == "f1" or len(self.params.groups[name].task.labels) > 2:
            columns += [
                c._replace(heading=f"{c.heading}, unseen", metric="f1_unseen") for c in columns
            ]
            note = "Unseen is on the test pairs that train holds in neither order."
        title = f"{title_of(name)}: {METRICS[metric]}"
        rivals = [model for model in dict.fromkeys(rivals) if model not in models]
        return self.results.table(title, models, columns, note, rivals)

    def antonymy(self) -> Iterator[tuple[str, Table]]:
        groups = ("antonymy", "dictionary")
        models = self.models(*groups)
        for split in ("random", "lexical"):
            columns = [c for group in groups for c in self._each(group, split, "f1")]
            title = f"Antonyms, Table 3, {split} split"
            yield f"table3-{split}", self.results.table(f"{title}: F1", models, columns)
            detail = [
                Column(f"{dataset} {METRICS[metric]}", (dataset,), split, metric)
                for dataset, metric in product(self._datasets(*groups), ("precision", "recall"))
            ]
            name = f"table3-{split}-precision-recall"
            yield name, self.results.table(f"{title}: precision and recall", models, detail)
        note = "F1 unseen is on the test pairs that train holds in neither order."
        title = "Antonyms, random split: F1 without the leaked pairs"
        yield "unseen", self.results.table(title, models, self._with_unseen(*groups), note)
        blocks = self.params.models.get("antonymy", {}).items()
        variants = [name for each, block in blocks if block.like for name in (block.like, each)]
        columns = self._each("antonymy", "random", "f1")
        title = "Antonyms, random split: F1 on other vectors"
        note = "Each keeps the settings of the row above it."
        yield "variants", self.results.table(title, variants, columns, note)

    def _three_metrics(self, models: list[str]) -> Table:
        metrics = ("weighted_f1", "f1", "average_precision")
        rows = [
            [self.results.name(model, column), column.heading, split, *cells]
            for split in ("lexical", "partition")
            for column in self._each("entailment", split, metrics[0])[::-1]
            for model in models
            if all(cells := [self.results.ours(model, column._replace(metric=m)) for m in metrics])
        ]
        header = [
            "Model",
            "Dataset",
            "Split",
            "Weighted F1",
            "Positive-class F1",
            "Average precision",
        ]
        means = [number for number, row in enumerate(rows) if row[1] == "mean"]
        note = "The overview names the vectors."
        return Table("Entailment: the three metrics side by side", header, rows, note, 3, means)

    def entailment(self) -> Iterator[tuple[str, Table]]:
        models = self.models("entailment")
        note = (
            'majority always answers "no". The published figures come from another word partition.'
        )
        for metric in ("weighted_f1", "f1", "average_precision"):
            shown = "positive-class F1" if metric == "f1" else METRICS[metric]
            title = f"Entailment, Table 2, lexical split: {shown}"
            columns = self._each("entailment", "lexical", metric)
            name = f"table2-{metric.replace('_', '-')}"
            yield name, self.results.table(title, models, columns, note * (metric == "weighted_f1"))
        yield "table2-three-metrics", self._three_metrics(models)
        columns = [
            Column(f"{split}, {METRICS[metric]}", self._datasets("entailment"), split, metric)
            for metric, split in product(("weighted_f1", "f1"), ("random", "lexical", "partition"))
        ]
        note = (
            "Means over the datasets. Levy's random and lexical splits have the same test pairs; "
            "the random one trains on more pairs, which share words with them. partition is our "
            "own split, in which validation shares no word with train either."
        )
        yield (
            "memorisation",
            self.results.table("Entailment: how much is memorised", models, columns, note),
        )
        title = "Entailment, random split: positive-class F1, and without the leaked pairs"
        yield (
            "unseen-entailment",
            self.results.table(title, models, self._with_unseen("entailment")),
        )
        title = "Entailment: CENN without its gates, on its dominant contexts, and on each alone"
        note = (
            "Weighted F1 on the lexical split. A context is dominant where its mean gate weight "
            "on validation is above the average."
        )
        variants = self.models("entailment", variants_of="cenn")
        columns = self._each("entailment", "lexical", "weighted_f1")
        yield "contexts-ablation", self.results.table(title, variants, columns, note)

    def ablation(self) -> Table:
        groups = ("antonymy", "dictionary", "entailment")
        models = [*self.models(*groups, variants_of="fusion"), "fusion-lite"]
        note = "Each row leaves one ingredient out; fusion-lite leaves out the cross-encoder."
        return self.results.table(
            "Fusion: what each ingredient gives", models, self._means(*groups), note
        )
