"""Trained networks, scored again under each decision rule."""

import pytest

from lexrel.errors import LexrelError
from pipeline.evaluation.analyses.rules import evaluate_rules
from pipeline.params import load_params
from pipeline.report.cells import signed
from pipeline.report.tables.rules import rule_tables
from pipeline.tables import read_facts
from pipeline.training.train import train
from tests.pipeline.project import BEST, editing_params


def compare_with(rival):
    with editing_params() as params:
        params["models"]["antonymy"]["half-twin"] = {"family": "parasiamese", "inputs": "words"}
        claim = {"group": "antonymy", "split": "random", "compare": {BEST: rival}}
        params["evaluation"] |= {"claims": {"It helps": claim}, "rules": ["It helps"]}
    for model in (BEST, rival):
        train("antonymy", model)


def test_a_models_own_rule_gives_its_recorded_score_and_the_table_its_lead(prepared):
    compare_with("half-twin")
    evaluate_rules()
    f1 = read_facts("rules")["It helps"]["f1"]
    # In this project both take the margin that is best on validation.
    assert f1[BEST]["own"] == pytest.approx(f1[BEST]["difference"])
    assert f1["half-twin"]["own"] == pytest.approx(f1["half-twin"]["parasiamese"])
    assert len(set(f1[BEST].values())) > 2
    [table] = rule_tables(load_params()).values()
    lead = dict(zip(table.header, table.rows[-1], strict=True))["Φ(p)"]
    assert lead == signed(f1[BEST]["repelled"] - f1["half-twin"]["repelled"])
    assert "stale" not in table.title
    with editing_params() as params:
        params["models"]["antonymy"]["half-twin"]["patience"] = 1
    [table] = rule_tables(load_params()).values()
    assert table.title.endswith("(stale)")


def test_a_model_without_two_distances_is_refused(prepared):
    compare_with("cosine")
    with pytest.raises(LexrelError, match="cosine is not of the parasiamese family"):
        evaluate_rules()
