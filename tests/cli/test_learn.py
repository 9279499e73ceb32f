import json
import shutil
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import lexrel
from lexrel.uses.export import DEFAULT_LABELS, Specialisation, learn_specialisation
from tests import toy

PAIRS = toy.antonym_pairs()


@pytest.mark.parametrize(
    "options",
    [
        ["--arch", "fusion-lite", "--split", "lexical"],
        ["--arch", "moe-asd", "--set", "experts=8", "--set", "max_epochs=10"],
        ["--arch", "svm-concat"],
    ],
)
def test_a_trained_folder_beats_the_baseline_and_needs_nothing_else(command, own, options):
    shutil.copy(own / "toy.vec", "mine.vec")
    outcome = command(
        "train", own / "pairs.csv", "--out", "m", "--vectors", "mine.vec", "--json", *options
    )
    scores = json.loads(outcome.out)
    assert scores["accuracy"] > 0.9 > scores["baseline"]["accuracy"]
    Path("mine.vec").unlink()
    Path("m").rename("moved")
    assert command("predict", "t3p0", "t3n0", "--model", "moved").rows[1][2] == "antonym"


def test_many_labels_of_the_users_own(command, own):
    names = {"hypernym": "Broader", "hyponym": "NARROWER", "other": "peer"}
    rows = (f"{a},{b},{names[label]}\n" for a, b, label in toy.directed_pairs().rows())
    Path("terms.csv").write_text("from,to,kind\n" + "".join(rows))
    options = [
        "--arch",
        "fusion-lite",
        "--vectors",
        own / "toy.vec",
        "--left",
        "from",
        "--right",
        "to",
    ]
    assert (
        "commonest label"
        in command("train", "terms.csv", "--out", "m", "--label", "kind", *options).out
    )
    assert command("predict", "t3n0", "t3p0", "--model", "m").rows[1][2] == "NARROWER"


def test_only_a_model_is_overwritten_and_only_when_asked(command, own):
    train = ["train", own / "pairs.csv", "--arch", "majority", "--out"]
    assert not command(*train, "m").error
    assert "give --overwrite" in command(*train, "m").error
    assert not command(*train, "m", "--overwrite").error
    Path("m/notes.txt").write_text("mine")
    assert "also holds notes.txt" in command(*train, "m", "--overwrite").error
    assert "is not a lexrel model" in command(*train, ".", "--overwrite").error
    assert Path("m/notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (PAIRS.filter(label="antonym").rows(), "needs two labels or more"),
        (PAIRS.rows()[:12], "too few pairs"),
        ([*PAIRS.rows(), ("t0n0", "t0p0", "synonym")], "conflicting labels, such as t0n0 / t0p0"),
        (
            [(f"{a}x", f"{b}x", label) for a, b, label in PAIRS.rows()],
            "most of the words are unknown",
        ),
    ],
)
def test_pairs_that_cannot_be_learnt_are_named(command, own, rows, message):
    Path("pairs.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    options = ["--out", "m", "--arch", "fusion-lite", "--vectors", own / "toy.vec"]
    assert message in command("train", "pairs.tsv", *options).error
    assert not Path("m").exists()


def test_evaluate_scores_a_model_and_its_predictions_file_alike(command, own):
    gold = own / "pairs.csv"
    direct = json.loads(command("evaluate", gold, "--model", own / "model", "--json").out)
    command("predict", "--input", gold, "--model", own / "model", "--output", "said.parquet")
    assert (
        json.loads(command("evaluate", gold, "--predictions", "said.parquet", "--json").out)
        == direct
    )
    assert direct["accuracy"] > 0.95
    PAIRS[1:].write_csv("short.csv")
    assert "lacks 1 of the pairs" in command("evaluate", gold, "--predictions", "short.csv").error


def predictions(names, template):
    rows = [("wet", "dry", "antonym", "synonym"), ("ill", "sick", "synonym", "antonym")] * 2
    Path("gold.csv").write_text("".join("{},{},{}\n".format(*row) for row in rows))
    lines = "".join(template.format(*row[:2], gold=row[2], said=row[3]) + "\n" for row in rows)
    Path("said.csv").write_text(f"{names}\n{lines}")
    return ["evaluate", "gold.csv", "--predictions", "said.csv", "--json"]


@pytest.mark.parametrize(
    ("names", "template"),
    [
        ("left,right,label,Model prediction", "{},{},{gold},{said}"),
        ("left,right,y_pred,y_true", "{},{},{said},{gold}"),
        ("left,right,relation,pred_score,pred_label", "{},{},{gold},0.5,{said}"),
        ("left,right,relation,label", "{},{},{said},{gold}"),
        ("left,right,gold,label", "{},{},{gold},{said}"),
    ],
)
def test_the_column_of_predictions_is_the_one_that_is_scored(command, names, template):
    assert json.loads(command(*predictions(names, template)).out)["accuracy"] == 0


@pytest.mark.parametrize("names", ["label,ours", "relation,label", "pred_a,pred_b", "truth,ours"])
def test_two_columns_that_could_be_the_predictions_are_asked_about(command, names):
    arguments = predictions(f"left,right,{names}", "{},{},{gold},{said}")
    assert "give --predicted" in command(*arguments).error
    assert json.loads(command(*arguments, "--predicted", 4).out)["accuracy"] == 0


@pytest.mark.parametrize("answer", ["other", "LABEL_1", "0"])
def test_the_true_labels_are_not_scored_beside_answers_in_other_words(command, answer):
    arguments = predictions("left,right,label,answer", "{},{},{gold}," + answer)
    assert "could be in 'label' or 'answer'" in command(*arguments).error


def test_labels_are_printed_as_they_were_spelt(command, own):
    names = {"antonym": "OppositeOf", "synonym": "SAME"}
    PAIRS.with_columns(PAIRS["label"].replace(names)).write_csv("own.csv")
    options = ["--out", "m", "--arch", "fusion-lite", "--vectors", own / "toy.vec"]
    for arguments in (
        ["train", "own.csv", *options],
        ["evaluate", "own.csv", "--model", "m"],
        ["audit", "own.csv", "own.csv"],
        ["convert", "own.csv"],
    ):
        assert "OppositeOf" in command(*arguments).out
    header, row = command("predict", "t0p0", "t0n0", "--model", "m").rows
    assert row[2] == "OppositeOf" and "p_oppositeof" in header


def test_export_sets_antonyms_apart_and_gensim_loads_it(command, own):
    outcome = command("export", "--model", own / "model", "--output", "out.txt")
    before, after = map(float, outcome.out.splitlines()[-1].split()[-3::2])
    assert "held-out words" in outcome.out and after >= before
    vectors = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format("out.txt")
    assert vectors.similarity("t0p0", "t0p1") > 0.7 > 0.1 > vectors.similarity("t0p0", "t0n0")


def test_a_saved_map_of_export_gives_the_same_vectors_and_figures(own, tmp_path):
    relator = lexrel.load(own / "model")
    learnt = learn_specialisation(relator.judge.word_vectors, relator.pairs, *DEFAULT_LABELS)
    learnt.save(tmp_path / "map.npz")
    loaded = Specialisation.load(tmp_path / "map.npz")
    assert_array_equal(loaded.apply(toy.vectors()).matrix, learnt.apply(toy.vectors()).matrix)
    assert loaded[2:] == learnt[2:]


def test_audit_counts_reversed_pairs(command):
    Path("train.tsv").write_text("hot\tcold\tantonym\nbig\tlarge\tsynonym\n")
    Path("test.tsv").write_text("cold\thot\tantonym\nup\tdown\tantonym\n")
    leaks = json.loads(command("audit", "train.tsv", "test.tsv", "--json").out)["leakage"]
    assert (leaks["reversed"], leaks["no_word_seen"]) == (1, 1)
    assert "50.0%" in command("audit", "train.tsv", "test.tsv").out


def test_convert_and_vectors_print_what_was_read(command):
    Path("pairs.csv").write_text("Word 1;Word 2;Relation\r\nnull;007;Other\r\n")
    assert command("convert", "pairs.csv").rows == [
        ["left", "right", "label"],
        ["null", "007", "other"],
    ]
    Path("glove.txt").write_text("up 0.5 1\nnan 2 -1\n")
    assert command("vectors", "glove.txt", "nan").rows == [["nan", "2.0", "-1.0"]]
    assert "no vector for down" in command("vectors", "glove.txt", "down").error
