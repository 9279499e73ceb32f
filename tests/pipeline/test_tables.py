from types import SimpleNamespace

import polars as pl

from pipeline.evaluation.scored import Scored
from pipeline.report.papers import starred
from pipeline.report.results import Column, Results
from pipeline.report.table import Table
from pipeline.training.runs import Run


def scored(model, confusion):
    seeds = {n: SimpleNamespace(test={"f1": value}) for n, value in enumerate([0.8, 0.9])}
    origin = SimpleNamespace(vectors="toy", pretrained=True)
    record = SimpleNamespace(origin=origin, seeds=seeds, confusion=confusion)
    return Scored(Run("g", model, "d", "random", (0, 1)), record, [])


def test_ours_stand_beside_published_figures_with_their_spread_and_vectors():
    published = pl.DataFrame([("d", "random", "m", "f1", 0.7, "Some paper")], orient="row")
    runs = [scored("m", [[5, 5], [5, 5]]), scored("flat", [[150, 0], [49, 1]])]
    columns = [Column(split, ("d",), split, "f1") for split in ("random", "lexical")]
    table = Results(runs, published).table("", ["m", "flat", "not run"], columns)
    assert table.header == ["Model", "random"]
    assert table.rows == [["m †", ".850 ±.071 (.700)"], ["flat †", ".850 ±.071 ‡"]]
    assert "in parentheses, from Some paper." in table.note and "vectors: toy" in table.note
    assert [mark for mark in "★†‡±" if mark in table.notes] == ["†", "‡", "±"]


def test_the_starred_model_leads_its_papers_main_table():
    published = pl.read_csv("data/published/scores.csv")
    for paper, metric in (("the repelling paper", "f1"), ("Zhang et al.", "weighted_f1")):
        rows = published.filter(paper=paper, metric=metric)
        rows = rows.filter(pl.col("split") == rows["split"][0])
        rows = rows.filter(pl.len().over("model") >= 3)  # not those with a figure or two
        means = rows.group_by("model").agg(pl.col("value").mean()).sort("value", descending=True)
        assert [m for m in means["model"] if starred(m) != m] == [means["model"][0]]


def test_markdown_keeps_cells_as_text():
    awkward = Table("", ["Word", "F1"], [["[a]|<b>&$#{}~^\\", ".5 ±.1"]])
    assert awkward.grid().splitlines()[2] == r"| \[a]\|\<b>&$#{}~^\\ | .5 ±.1 |"
