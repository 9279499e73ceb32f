"""The † follows each run's record. These tests change the committed records, in memory."""

import polars as pl
import pytest

from pipeline.evaluation import scored as scored_module
from pipeline.evaluation.scored import all_scored
from pipeline.params import load_params
from pipeline.report.answer import answers
from pipeline.report.outline import outline
from pipeline.report.results import Results
from pipeline.report.tables.costs import CostTables
from pipeline.report.tables.scores import ScoreTables
from pipeline.report.verdicts import Verdicts

BEST = "repelling-pair-sym-twin"
# By group and model: whether its runs used a transformer. Each is the reverse of what is committed.
CHANGED = {
    ("entailment", "fusion-lite"): False,
    ("entailment", "fusion"): False,
    ("evalution", "fusion-lite"): False,
    ("antonymy", "half-twin"): True,
    ("antonymy", BEST): True,
}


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
        params = load_params()
        scored = all_scored(params)
        published = pl.read_csv("data/published/scores.csv")
        scores, verdicts = ScoreTables(params, Results(scored, published), scored), Verdicts(params)
        return scores, verdicts, outline(scores, verdicts, [], {}).tables()


def names(table):
    return {row[0] for row in table.rows}


def marked(labels, cells):
    return {label for label, cell in zip(labels, cells, strict=True) if "†" in cell}


@pytest.mark.parametrize("kind", ["intervals", "cost"])
def test_one_name_is_marked_in_one_group_and_not_in_another(changed, kind):
    *_, tables = changed
    assert {"half-twin †", "fusion-lite †"} <= names(tables[f"{kind}-antonymy"])
    assert "half-twin" in names(tables[f"{kind}-dictionary"])
    assert "fusion-lite" in names(tables[f"{kind}-entailment"])


def test_a_table_of_runs_that_used_no_transformer_has_no_mark_for_them(changed):
    *_, tables = changed
    assert "fusion-lite" in names(tables["table2-three-metrics"]) & names(
        tables["scores-evalution"]
    )
    assert {"fusion-lite", "fusion †"} <= {*tables["classes-evalution-random"].header}
    assert {"fusion-lite †", "fusion †"} <= {*tables["classes-cogalex-v-random"].header}
    assert "†" not in tables["confusion-evalution-random-fusion-lite"].markdown()
    assert "† uses" in tables["confusion-cogalex-v-random-fusion-lite"].notes


def test_in_a_row_that_spans_groups_the_mark_goes_on_the_figures(changed):
    overview = changed[2]["overview"]
    groups = [heading.partition(",")[0] for heading in overview.header]
    rows = {row[0]: row for row in overview.rows}
    assert marked(groups, rows["half-twin"]) == {"antonymy"}
    assert marked(groups, rows["fusion-lite"]) == {"antonymy", "dictionary", "cogalex-v"}
    assert marked(groups, rows["best †"]) == {"Model"}


def test_so_it_does_in_a_column_of_the_readmes_tables(changed):
    scores, _, tables = changed

    def marked_rows(name, heading):
        rows, number = tables[name].rows, tables[name].header.index(heading)
        return marked([row[0] for row in rows], [row[number] for row in rows])

    antonyms = set(scores.params.datasets["antonymy"])
    assert marked_rows("headline", "Run here") == antonyms
    assert marked_rows("headline", "Ours: fusion-lite") == {*antonyms, "fallows"}
    assert marked_rows("field", "fusion-lite") == {"antonymy, lexical", "cogalex-v, random"}
    assert marked_rows("field", "best †") == set()


def test_the_figures_mark_each_point_by_its_own_run(changed):
    scores, *_ = changed
    panels = {
        t.partition(",")[0]: {p.model for p in ps} for t, ps in CostTables(scores).points().items()
    }
    assert "half-twin †" in panels["antonymy"] and "half-twin" in panels["dictionary"]
    series = {label.split()[0]: set(found) for label, found in scores.on_new_words().items()}
    assert {"run here †", "our fusion †"} <= series["nguyen-verb"]
    assert {"run here", "our fusion"} <= series["bless2011"]


def test_verdicts_and_the_answer_mark_only_the_runs_that_they_compare(changed):
    scores, verdicts, tables = changed
    assert {"Fusion beats CENN", "Repelling beats MoE-ASD †"} <= names(tables["verdicts"])
    summary = verdicts.summary()
    said = {each.name: f"{each.name}, {each.lead}" for each in verdicts.pooled}
    assert said["Repelling beats MoE-ASD"].endswith(") †")
    assert said["Repelling beats MoE-ASD"] in summary and "† uses" in summary
    assert said["Fusion beats CENN"].endswith(")")
    antonyms, entailment = answers(scores, verdicts.pooled)
    assert "our fusion †" in antonyms.ours and "†" in antonyms.claim
    assert "our fusion" in entailment.ours and "†" not in entailment.markdown()
