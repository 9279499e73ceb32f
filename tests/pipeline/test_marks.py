"""The † and the stale mark follow each run. These tests change the committed runs, in memory."""

import re

import pytest

from pipeline.evaluation import scored as scored_module
from pipeline.report import facts
from pipeline.report.answer import answers
from pipeline.report.figures import draw
from pipeline.report.formats.readme import readme_results
from pipeline.report.outline import outline
from pipeline.report.write import score_tables

BEST = "repelling-pair-sym-twin"
# By group and model: whether its runs used a transformer. Each is the reverse of what is committed.
CHANGED = {
    ("entailment", "fusion-lite"): False,
    ("entailment", "fusion"): False,
    ("evalution", "fusion-lite"): False,
    ("antonymy", "half-twin"): True,
    ("antonymy", BEST): True,
}


def reported():
    scores = score_tables()
    verdicts = facts.verdicts(scores.params)
    found = answers(scores, verdicts)
    return scores, found, outline(scores, verdicts, found, {}).tables()


@pytest.fixture(scope="module")
def changed():
    read_records = scored_module.read_records

    def read_changed(group, model):
        records = read_records(group, model)
        if (group, model) in CHANGED:
            for key, record in records.items():
                origin = record.origin.model_copy(update={"pretrained": CHANGED[group, model]})
                records[key] = record.model_copy(update={"origin": origin})
        return records

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scored_module, "read_records", read_changed)
        return reported()


def names(table):
    return {row[0] for row in table.rows}


def marked(labels, cells):
    return {label for label, cell in zip(labels, cells, strict=True) if "†" in cell}


def test_one_name_is_marked_in_one_group_and_not_in_another(changed):
    *_, tables = changed
    rows = {(row[0], row[1].partition(",")[0]) for row in tables["cost-by-model"].rows}
    assert {("half-twin †", "antonymy"), ("fusion-lite †", "antonymy")} <= rows
    assert {("half-twin", "dictionary"), ("fusion-lite", "entailment")} <= rows
    assert "fusion-lite" in names(tables["table2-three-metrics"])
    assert {"fusion-lite", "fusion †"} <= names(tables["scores-evalution"])


def test_in_a_row_that_spans_groups_the_mark_goes_on_the_figures(changed):
    overview = changed[2]["overview"]
    groups = [heading.partition(",")[0] for heading in overview.header]
    rows = {row[0]: row for row in overview.rows}
    assert marked(groups, rows["half-twin"]) == {"antonymy"}
    assert marked(groups, rows["fusion-lite"]) == {
        "antonymy",
        "dictionary",
        "cogalex-v",
        "cogalex-vi",
        "hyperlex",
    }
    assert marked(groups, rows["best †"]) == {"Model"}


def test_so_it_does_in_a_column(changed):
    scores, _, tables = changed

    def marked_rows(name, heading):
        rows, number = tables[name].rows, tables[name].header.index(heading)
        return marked([row[0] for row in rows], [row[number] for row in rows])

    antonyms = set(scores.params.datasets["antonymy"])
    assert marked_rows("headline", "Run here") == antonyms
    assert marked_rows("headline", "Ours: fusion-lite") == {
        *antonyms,
        "fallows",
        "cogalex-v",
        *scores.params.datasets["cogalex-vi"],
        "hyperlex",
    }
    assert marked_rows("field", "fusion-lite") == {
        "antonymy, lexical",
        "cogalex-v, random",
        "cogalex-vi, random",
    }
    assert marked_rows("field", "best †") == set()


def test_verdicts_and_the_answer_mark_only_the_runs_that_they_compare(changed):
    *_, tables = changed
    assert {"Fusion beats CENN", "Repelling beats MoE-ASD †"} <= names(tables["verdicts"])
    assert {"Repelling beats not repelling †", "CENN beats sCENN"} <= names(tables["answer"])


def make_stale(monkeypatch, is_stale):
    def differences(params, run, record):
        return ["settings"] if is_stale(run) else []

    monkeypatch.setattr(scored_module, "differences", differences)


def test_when_every_run_is_stale_nothing_that_rests_on_one_is_unmarked(monkeypatch, tmp_path):
    make_stale(monkeypatch, lambda run: True)
    scores, found, tables = reported()
    # These describe the data, the searches, the simulation and the stages, and no trained model.
    others = {"table1", "splits", "leaks", "caveats", "table5", "readings", "level", "costs"}
    assert len(tables) > 2 * len(others)
    for name, table in tables.items():
        if name not in {*others, "stale"} and "(stale)" not in table.title:
            measured = [" ".join(row) for row in table.rows if "as published" not in row[0]]
            assert all("(stale)" in row for row in measured if re.search(r"\.\d|%", row)), name
    for each in found:
        assert each.outcome.count("(stale)") == 1 and each.details.count("(stale)") == 2
    drawn = draw(scores.params, found, tmp_path)
    assert drawn and all("(stale)" in picture.caption for picture in drawn.values())
    whole = outline(scores, facts.verdicts(scores.params), found, {})
    points, grid, meanings = readme_results(whole).split("\n\n")
    assert all("(stale)" in text for text in [*grid.splitlines()[2:], *points.split("\n- ")])
    assert "A stale figure" in meanings.replace("\n", " ")


def test_one_stale_model_marks_only_what_rests_on_it(monkeypatch):
    make_stale(monkeypatch, lambda run: (run.group, run.model) == ("entailment", "svm-diff"))
    _, (antonyms, entailment), tables = reported()

    def stale_rows(name):
        return {row[0] for row in tables[name].rows if "(stale)" in " ".join(row)}

    assert stale_rows("overview") == {"svm-diff"} and stale_rows("headline") == set()
    assert all("SVM on diff" in claim for claim in stale_rows("verdicts")) and stale_rows(
        "verdicts"
    )
    assert stale_rows("answer") == {"CENN beats the SVM on diff"}
    assert entailment.details.count("(stale)") == 1
    assert "(stale)" not in entailment.outcome + antonyms.outcome + antonyms.details
