"""The tables of scores, their Markdown, and the committed report and README."""

from pathlib import Path
from types import SimpleNamespace

import polars as pl

from pipeline.evaluation.scored import Scored
from pipeline.papers import PublishedScores
from pipeline.report.answer import answers
from pipeline.report.facts import verdicts
from pipeline.report.formats.readme import readme_results, readme_scores
from pipeline.report.formats.spreadsheet import spreadsheet_rows
from pipeline.report.marks import starred
from pipeline.report.outline import outline
from pipeline.report.results import Column, Results
from pipeline.report.table import Table
from pipeline.report.write import score_tables
from pipeline.training.runs import Run


def scored(model, confusion):
    seeds = {
        n: SimpleNamespace(test={"f1": value}, unanswered=0) for n, value in enumerate([0.8, 0.9])
    }
    origin = SimpleNamespace(vectors="toy", pretrained=True)
    record = SimpleNamespace(origin=origin, seeds=seeds, confusion=confusion)
    return Scored(Run("g", model, "d", "random", (0, 1)), record, [])


def test_ours_stand_beside_published_figures_with_their_spread_and_vectors():
    published = pl.DataFrame([("d", "random", "m", "f1", 0.7, "Some paper")], orient="row")
    runs = [scored("m", [[5, 5], [5, 5]]), scored("flat", [[150, 0], [49, 1]])]
    columns = [Column(split, ("d",), split, "f1") for split in ("random", "lexical")]
    table = Results(runs, PublishedScores(published)).table("", ["m", "flat", "not run"], columns)
    assert table.header == ["Model", "random"]
    assert table.rows == [["m †", ".850 ±.071 (.700)"], ["flat †", ".850 ±.071 ‡"]]
    assert spreadsheet_rows(table) == [
        ("Model", "random", "random, SD", "random, published", "random, marks"),
        ("m †", "0.850", "0.071", "0.700", ""),
        ("flat †", "0.850", "0.071", "", "‡"),
    ]
    assert "in parentheses, from Some paper." in table.note and "vectors: toy" in table.note
    assert [mark for mark in "★†‡±" if mark in table.notes] == ["†", "‡", "±"]


def test_the_starred_model_leads_its_papers_main_table():
    published = pl.read_csv("data/published/scores.csv")
    for paper, metric in (("the antonym paper", "f1"), ("the entailment paper", "weighted_f1")):
        rows = published.filter(paper=paper, metric=metric)
        rows = rows.filter(pl.col("split") == rows["split"][0])
        rows = rows.filter(pl.len().over("model") >= 3)  # not those with a figure or two
        means = rows.group_by("model").agg(pl.col("value").mean()).sort("value", descending=True)
        assert [m for m in means["model"] if starred(m) != m] == [means["model"][0]]


def test_markdown_keeps_cells_as_text():
    awkward = Table("", ["Word", "F1"], [["[a]|<b>&$#{}~^\\", ".5 ±.1"]])
    assert awkward.grid().splitlines()[2] == r"| \[a]\|\<b>&$#{}~^\\ | .5 ±.1 |"


def test_the_committed_report_is_short_and_has_the_same_tables_in_each_format():
    stems = {file.stem for file in Path("reports/tables").iterdir()}
    on_page = Path("reports/index.html").read_text(encoding="utf-8").count("<table>")
    in_markdown = Path("reports/README.md").read_text(encoding="utf-8").count("\n| ---")
    assert 0 < len(stems) == on_page == in_markdown <= 39


def test_results_csv_has_every_test_score_of_every_model():
    recorded = {
        (each.run.dataset, each.run.split, each.name, seed, metric): value
        for each in score_tables().scored
        for seed, scores in each.record.seeds.items()
        for metric, value in scores.test.items()
    }
    rows = pl.read_csv("reports/results.csv").drop("vectors").rows()
    assert recorded and recorded == {row[:-1]: row[-1] for row in rows}


def test_the_readme_shows_the_committed_results():
    scores, text = score_tables(), Path("README.md").read_text(encoding="utf-8")
    found = verdicts(scores.params)
    results = readme_results(outline(scores, found, answers(scores, found), {}))
    assert results in text and readme_scores(scores) in text
    assert len((results + readme_scores(scores)).splitlines()) <= 36
