"""The order of a model's settings, the command that shows it, and the settings that do nothing."""

import copy
import json
import re
import shutil
from pathlib import Path

import pytest

from lexrel.errors import LexrelError
from pipeline.check import check
from pipeline.inspection.settings import settings
from pipeline.params import load_params, read_yaml
from pipeline.training.models import create_model
from pipeline.training.records import differences, read_records
from pipeline.training.runs import plan
from pipeline.training.settings import recorded_winner
from pipeline.tuning.choose import _models
from pipeline.workflows.finetune import finetune
from tests.pipeline.project import stage_keys

SHIPPED = read_yaml(Path("params.yaml").read_text())
BEST = "repelling-pair-sym-twin"
NGUYEN = "datasets.antonymy.nguyen-verb"
GONE = object()


@pytest.fixture
def change(tmp_path, monkeypatch):
    """Writes the shipped params, with these dotted names changed, beside the shipped records."""
    for folder in ("reports/search", "data/published"):
        shutil.copytree(folder, tmp_path / folder)
    (tmp_path / "reports/scores").symlink_to(Path("reports/scores").absolute())
    shutil.copy("dvc.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)

    def change(changes):
        written = copy.deepcopy(SHIPPED)
        for path, value in changes.items():
            *parents, key = path.split(".")
            section = written
            for parent in parents:
                section = section[parent]
            if value is GONE:
                del section[key]
            else:
                section[key] = value
        Path("params.yaml").write_text(json.dumps(written))
        return load_params()

    return change


def used(params, group, name, split="random"):
    return create_model(params, group, name, split=split).settings


def test_each_source_overrides_the_one_before(change):
    child = {"family": "parasiamese", "inputs": "words", "like": "siamese"}
    Path("reports/search/antonymy/child.json").write_text(
        '{"best": {"settings": {"patience": 14}}}'
    )
    changes = {"models.antonymy.child": child, "families.parasiamese.patience": GONE}
    changes |= {"models.antonymy.siamese.preset": GONE}
    found = [used(change(changes), "antonymy", "child").patience]
    for source in (
        {"families.parasiamese.patience": 11},
        {"models.antonymy.siamese.patience": 12},
        {"models.antonymy.child.preset": "search"},
        {"models.antonymy.child.patience": 15},
    ):
        changes |= source
        found.append(used(change(changes), "antonymy", "child").patience)
    assert found == [10, 11, 12, 14, 15]


def test_an_own_learning_rate_wins_in_every_shipped_block_that_has_one(change):
    change({})
    blocks = {
        (group, name): f"{section}.{group}.{name}.learning_rate"
        for section in ("models", "finetune")
        for group, some in SHIPPED[section].items()
        for name in some
        if "learning_rate" in SHIPPED["families"].get(load_params().block(group, name).family, ())
    }
    rates = {block: 0.005 + number / 1e6 for number, block in enumerate(blocks)}
    params = change({blocks[block]: rate for block, rate in rates.items()})
    assert len(blocks) > 40
    for block, rate in rates.items():
        for run in plan(params, *block):
            assert used(params, *block, run.split).learning_rate == rate, run
    members = used(params, "antonymy", "best", "lexical").members
    assert members["finetuned"]["learning_rate"] == rates["antonymy", "finetuned"]
    model = _models(params, params.search.choices["input"], {})["random"][BEST]
    assert (model.settings.learning_rate, model.settings.acceptance_factor) == (
        rates["antonymy", BEST],
        None,
    )


@pytest.mark.parametrize(
    ("preset", "key", "value", "threshold"),
    [
        ("search", "acceptance_margin", 3.5, -3.5),
        ("search", "acceptance_margin", None, None),
        ("table5", "acceptance_factor", 0.5, -2.0),
    ],
)
def test_an_own_threshold_replaces_one_given_in_the_other_form(
    change, preset, key, value, threshold
):
    params = change(
        {f"models.antonymy.{BEST}.{k}": v for k, v in ((key, value), ("preset", preset))}
    )
    assert create_model(params, "antonymy", BEST, split="random").fixed_threshold == threshold


@pytest.mark.parametrize(
    ("path", "value", "touched"),
    [
        ("models.antonymy.siamese.learning_rate", 0.005, {"siamese"}),
        (
            "models.antonymy.parasiamese.hidden",
            [9],
            {"parasiamese", "parasiamese-encoder", "parasiamese-reseeded"},
        ),
        (
            "models.antonymy.repelling-pair.architecture",
            "repelling-pair-sym",
            {"repelling-pair", "repelling-pair-encoder"},
        ),
    ],
)
def test_a_change_gives_a_block_and_its_children_a_new_key_and_stale_scores(
    change, path, value, touched
):
    def keys(changes):
        change(changes)
        return stage_keys("antonymy")

    before, after = keys({}), keys({path: value})
    assert {name for name in before if before[name] != after[name]} == touched
    params = load_params()
    stale = {
        name
        for name in before
        for run in plan(params, "antonymy", name)[:1]
        if differences(params, run, read_records("antonymy", name)[run.dataset, run.split])
    }
    assert stale == touched


def test_a_list_is_the_same_with_and_without_brackets(change):
    lists = {
        "groups.antonymy.seeds": ([3, 4], "3, 4"),
        "groups.dictionary.seeds": ([3], 3),
        "groups.antonymy.splits": (["random"], "random"),
        "search.spaces.parasiamese.hidden": ([[8], [8, 8]], "[8], [8, 8]"),
        "search.spaces.cenn.input_norm": ([None, 1.5], "null, 1.5"),
        "evaluation.switched_pairs.antonymy": (["moe-asd", "cosine"], "moe-asd, cosine"),
    }
    bracketed, bare = (change({k: forms[n] for k, forms in lists.items()}) for n in (0, 1))
    assert bracketed == bare and bare.groups["antonymy"].seeds == (3, 4)
    layers = used(change({"families.distiller.layers": "7, 5"}), "antonymy", "distiller").layers
    assert layers == (7, 5)


def shown(capsys, group, name):
    settings(group, name)
    return [re.split(r"  +", line) for line in capsys.readouterr().out.splitlines()]


def test_the_command_shows_each_value_and_its_source(change, capsys):
    child = "repelling-pair-encoder"
    params = change(
        {
            f"models.antonymy.{child}.learning_rate": 0.005,
            "models.antonymy.repelling-pair.centre": False,
        }
    )
    rows = {row[0]: row[1:] for row in shown(capsys, "antonymy", child)}
    assert rows.keys() >= dict(used(params, "antonymy", child)).keys()
    patience = recorded_winner("antonymy/repelling-pair", "")["patience"]
    expected = {
        "add_reversed": ["false", "class default"],
        "loss": ["pair", "architecture: repelling-pair"],
        "max_epochs": ["60", "family: families.parasiamese"],
        "centre": ["false", "parent block: models.antonymy.repelling-pair"],
        "patience": [str(patience), "parent's search: reports/search/antonymy/repelling-pair.json"],
        "learning_rate": ["0.005", f"own key: models.antonymy.{child}"],
    }
    assert {key: rows[key] for key in expected} == expected
    assert rows["pulls"][2].startswith("no effect")


def test_the_command_tells_splits_and_a_blends_members_apart(capsys):
    rows = {row[0]: row[1:2] for row in shown(capsys, "antonymy", "parasiamese")}
    for split, search in (("random", "parasiamese"), ("lexical", "parasiamese/lexical")):
        assert rows[f"hidden ({split})"] == [
            str(recorded_winner(f"antonymy/{search}", "")["hidden"])
        ]
    assert rows["score (random, lexical)"] == ["repelled"]
    assert rows["activation (repeated)"] == ["tanh or relu"]
    rows = shown(capsys, "evalution", "best")
    assert ["member fusion: fusion"] in rows and ["member finetuned: finetuned"] in rows
    assert ["max_epochs", "3", "own key: finetune.evalution.finetuned"] in rows


def test_the_command_names_a_misspelt_model():
    with pytest.raises(LexrelError, match="did you mean 'siamese'"):
        settings("antonymy", "siamse")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({f"{NGUYEN}.sample": 100}, "sample has no effect on the published split 'random'"),
        ({"datasets.entailment.bless2011.sample": 100}, "published split 'lexical'"),
        ({f"{NGUYEN}.splits.random.seed": 0}, "random: seed has no effect on a published"),
        ({f"{NGUYEN}.splits.random.validation": 0.1}, "validation has no effect"),
        ({"datasets.cogalex-v.cogalex-v.splits.random.test": 0.1}, "test has no effect"),
        ({f"{NGUYEN}.same_as": "other.tsv"}, "same_as has no effect"),
        ({"models.antonymy.repelling-pair.pulls": "synonyms"}, "repelling-pair.pulls has no"),
        ({"models.antonymy.siamese.symmetric": False}, "siamese fixes it"),
        ({"models.entailment.lr-diff.gammas": [1]}, "lr-diff.gammas has no effect"),
        ({"models.entailment.fusion.graph": False}, "needs a task of two symmetric labels"),
        ({"finetune.evalution.best.max_epochs": 1}, "finetune.evalution.best.max_epochs has no"),
        ({"finetune.evalution.best.blends": GONE}, "name its members' blocks in blends"),
        ({"families.blend": {"max_epochs": 1}}, "families.blend.max_epochs has no effect"),
        ({"families.cenn.threshold": 0.3}, "reports/search/entailment/snn.json overrides it"),
        ({"families.moe.halve_every": None, "families.moe.halve_unit": "batches"}, "halve_unit"),
        (
            {"models.antonymy.siamese.negative_margin": 1.8},
            "must be above positive_margin; on the split repeated, positive_margin is 2.0 from "
            "data/published/table5.csv",
        ),
        ({"families.mo": {}}, "did you mean 'moe'"),
        ({"families.parasiamese.patience": 7}, "search/antonymy/siamese.json overrides it"),
        ({"models.antonymy.repelling-triplet.positive_margin": 0}, "the negative margin alone"),
        (
            {
                f"models.antonymy.moe-asd.{key}": 1
                for key in ("experts", "learning_rate", "patience")
            },
            "moe-asd.preset has no effect",
        ),
        (
            {
                "search.trials.antonymy/fusion": 2,
                "search.spaces.fusion": {"single_weight": "0.1, 1"},
            },
            "fusion.single_weight has no effect",
        ),
        ({"models.antonymy.mine": {"inputs": "words"}}, "needs `architecture` or `like`"),
        ({"models.antonymy.mine": {"inputs": "words", "like": "parasiamese-encoder"}}, "one level"),
        ({"search.spaces.parasiamese.loss": ["pair", "triplet"]}, "parasiamese.loss has no effect"),
        ({"search.spaces.parasiamese.activation": ["tanh", "rleu"]}, "activation: rleu"),
        ({"search.spaces.mo": {"patience": [1]}}, "did you mean 'moe'"),
        ({"search.choices.directions.models": ["siamese"]}, "options.directions has no effect"),
        ({"search.choices.antonymy-base.models": ["fusion-lite"]}, "reads no cross-encoder"),
        ({"search.choices.fusion-order.resplit": True}, "resplit has no effect"),
        ({"search.sample.dictonary": 5}, "group in search.sample: 'dictonary'"),
        ({"search.prune": ["entailmen"]}, "group in search.prune"),
        ({"search.start_from.dictionary": "antonimy"}, "group in search.start_from"),
        ({"search.start_from.antonymy": "dictionary"}, "cannot both start from a group"),
        ({"search.datasets.antonymy": ["fallows"]}, "dataset in search.datasets.antonymy"),
        ({"vectors.by_group": {"entailmen": "spacy-lg"}}, "group in vectors.by_group"),
        ({"evaluation.rules": ["Repelling wins"]}, "claim in evaluation.rules"),
        ({"search.splits.dictonary": "random"}, "group in search.splits: 'dictonary'"),
        ({"search.splits.evalution": "lexical"}, "split in search.splits.evalution"),
        ({"groups.other": SHIPPED["groups"]["antonymy"]}, "group in datasets: 'other'"),
        ({"groups.antonymy.task.inverses.antonim": "antonym"}, "did you mean 'antonym'"),
        ({"pretrained.evalution.splits": ["random", "lexical"]}, "pretrained.evalution.splits"),
        ({"evaluation.overlap_allowed": ["falows"]}, "did you mean 'fallows'"),
        ({"evaluation.case_study": ["fallows", "a", "b"]}, "dataset in evaluation.case_study"),
    ],
)
def test_check_refuses_a_setting_that_would_have_no_effect(change, changes, message):
    with pytest.raises(LexrelError, match=message) as raised:
        change(changes)
        check()
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    "changes",
    [
        {"models.antonymy.siamese.pulls": "synonyms"},
        {"models.antonymy.siamese.patience": 5},
        {"families.parasiamese.input_norm": 2},
        {"search.run": ["antonymy/siamese"], "search.seed": 1},
        {"models.antonymy.moe-asd.learning_rate": 0.005},
        {"models.entailment.cenn.learning_rate": 0.005},
        # It is above the winner's positive margin, though not above the family's.
        {
            "models.antonymy.siamese.negative_margin": 1.8,
            "models.antonymy.siamese.splits": "random",
            "models.antonymy.siamese.repeats": GONE,
        },
        {"families.parasiamese.pulls": "synonyms", "families.fusion.state_weight": 1},
        {"search.spaces.moe.halve_every": [None, 5], "search.spaces.moe.halve_unit": ["batches"]},
        {
            "models.antonymy.fusion.product_weight": 0,
            "models.antonymy.fusion.product_sharpness": GONE,
        },
        {"datasets.dictionary.fallows.sample": 5000},
        {"datasets.cogalex-v.cogalex-v.splits.random.seed": 1},
    ],
)
def test_check_passes_a_setting_that_has_an_effect(change, changes):
    change(changes)
    check()
    assert Path("reports/keys/params").exists()


def test_fine_tuning_checks_its_blocks_before_it_starts(change):
    change({"finetune.evalution.best.max_epochs": 1})
    with pytest.raises(LexrelError, match="max_epochs has no effect"):
        finetune("evalution", "best")
