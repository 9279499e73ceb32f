"""`lexrel evaluate` on files as the field publishes them, and models that learn ratings."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score, f1_score

import lexrel
from tests import toy

PAIRS = [("wet", "dry"), ("ill", "sick"), ("elm", "tree"), ("june", "july"), ("fork", "cloud")]
RATED = (
    "WORD1 WORD2 POS TYPE MEAN SCORES..\n"
    "elm tree N hyp-1 5.75 6 6 5 6\n"
    "wet dry A ant 0.25 0 1\n"
    "poodle dog N hyp-1 5.9 6 6 6 6 6 5\n"
    "fruit apple N r-hyp-1 1.5 2\n"
    "fork cloud N no-rel 0.1 0 0 0\n"
)


def write(name, labels, pairs=PAIRS, header=""):
    rows = (
        "\t".join([*pair, str(label)]) + "\n" for pair, label in zip(pairs, labels, strict=True)
    )
    Path(name).write_text(header + "".join(rows))
    return name


@pytest.fixture
def scores(command):
    def scores(*arguments):
        outcome = command("evaluate", *arguments, "--json")
        assert not outcome.error
        return json.loads(outcome.out)

    return scores


@pytest.mark.parametrize("hypernym", ["HYP", "HYPER", "IsA"])
@pytest.mark.parametrize(("options", "sibling"), [([], "other"), (["--fine"], "sibling")])
def test_short_labels_are_read_as_the_models_own(scores, hypernym, options, sibling):
    short = scores(write("short.tsv", ["ANT", "SYN", hypernym, "COORD", "RANDOM"]), *options)
    full = write("full.tsv", ["antonym", "synonym", "hypernym", sibling, "other"])
    assert short == scores(full, *options) and short["accuracy"] == 1


def test_any_other_label_is_named_until_it_is_renamed(command, scores):
    gold = write(
        "gold.tsv", ["Opposite", "SYN", "hypo", "RANDOM", "RANDOM"], header="x\ty\tlabel\n"
    )
    assert "lacks: hypo, opposite; " in command("evaluate", gold).error
    renamed = ["--rename", "OPPOSITE=antonym", "--rename", "hypo=hypernym"]
    assert scores(gold, *renamed)["accuracy"] == 1
    assert "did you mean 'opposite'" in command("evaluate", gold, "--rename", "oposite=ant").error
    assert "takes LABEL=RELATION" in command("evaluate", gold, "--rename", "opposite").error


def test_hyp_beside_hyper_is_not_guessed_at(command):
    gold = write("gold.tsv", ["ANT", "SYN", "HYPER", "HYP", "RANDOM"])
    assert "give --rename HYP" in command("evaluate", gold).error


def test_short_and_full_labels_meet_in_a_file_of_predictions(scores):
    gold = write("gold.tsv", ["ANT", "SYN", "HYPER", "RANDOM", "RANDOM"])
    said = write("said.tsv", ["antonym", "antonym", "hypernym", "other", "other"])
    found = scores(gold, "--predictions", said)
    assert found["accuracy"] == 0.8 and list(found["labels"]) == ["ant", "hyper", "random", "syn"]


@pytest.mark.parametrize(
    "labels", ["False False True False False", "0 0 1 0 0", "no no yes no no", "ANT x HYPER y z"]
)
def test_positive_scores_one_relation_by_its_probability(command, scores, labels):
    gold = write("gold.tsv", labels.split(), header="left\tright\tlabel\n")
    found = scores(gold, "--positive", "Hypernym")
    assert (found["f1"], found["average_precision"]) == (1, 1) and "accuracy" not in found
    assert found["baseline"]["average_precision"] == pytest.approx(0.2)
    command("predict", "--input", gold, "--output", "said.csv")
    assert scores(gold, "--positive", "hypernym", "--predictions", "said.csv") == found
    assert "--positive RELATION" in command("evaluate", gold).error


def test_a_ragged_graded_file_gets_spearmans_correlation(command, scores):
    Path("rated.txt").write_text(RATED)
    rows = [line.split() for line in RATED.splitlines()[1:]]
    said = lexrel.load().predict_many([row[:2] for row in rows])
    expected = spearmanr([float(r[4]) for r in rows], [p.probabilities["hypernym"] for p in said])
    gold = ["rated.txt", "--label", "MEAN"]
    assert scores(*gold, "--positive", "hypernym")["spearman"] == pytest.approx(expected[0])
    assert "give --positive RELATION" in command("evaluate", *gold).error
    itself = [*gold, "--predictions", "rated.txt"]
    assert "'TYPE' holds no scores; give --predicted" in command("evaluate", *itself).error
    assert scores(*itself, "--predicted", "MEAN")["spearman"] == pytest.approx(1)
    assert "did you mean 'hypernym'" in command("evaluate", *gold, "--positive", "hypernim").error


@pytest.mark.parametrize("header", ["", "word1\tword2\tscore\n", "left\tright\tmy system\n"])
@pytest.mark.parametrize("comma", [".", ","])
def test_scores_are_correlated_with_ratings(scores, header, comma):
    truth, said = [0.5, 4.25, 6, 1.5, 0.1], [-2.5, 0.75, 0.5, 1e-05, -3.25]
    files = [
        write(name, [str(value).replace(".", comma) for value in values], header=header)
        for name, values in (("gold.tsv", truth), ("said.tsv", said))
    ]
    found = scores(files[0], "--predictions", files[1])
    assert found["spearman"] == pytest.approx(spearmanr(truth, said)[0])


def test_whole_numbers_are_classes_unless_they_are_said_to_be_ratings(scores):
    files = write("gold.tsv", [1, 2, 3, 3, 5]), "--predictions", write("said.tsv", [2, 3, 4, 4, 5])
    assert scores(*files)["accuracy"] == 0.2
    assert scores(*files, "--graded")["spearman"] == pytest.approx(1)


def test_scores_against_yes_and_no_have_an_f1_only_if_they_are_probabilities(scores):
    truth, said = [1, 0, 1, 0, 0], np.array([0.9, 0.6, 0.55, 0.2, 0.1])
    gold = write("gold.tsv", truth)
    found = scores(gold, "--predictions", write("said.tsv", said))
    assert found["f1"] == pytest.approx(f1_score(truth, said >= 0.5))
    assert found["average_precision"] == pytest.approx(average_precision_score(truth, said))
    logits = scores(gold, "--predictions", write("said.tsv", 10 * said - 5))
    assert "f1" not in logits and logits["average_precision"] == found["average_precision"]


@pytest.mark.parametrize(
    ("truth", "said", "message"),
    [
        ("1.5 2 n/a 4 5", "1.5 2 3 4 5", "gold.tsv: elm / tree has 'n/a' where a number"),
        ("1.5 2 3 4 5", "1.5 2 3 nan 5", "said.tsv: june / july has 'nan' where a number"),
        ("1.5 2 3 4 5", "ant syn hyper ant ant", "said.tsv: wet / dry has 'ant' where a number"),
        ("1.5 2 3 4 5", "0.5 0.5 0.5 0.5 0.5", "said.tsv: every pair has the score 0.5"),
        ("1 0 1 0 0", "0.5 0.5 0.5 0.5 0.5", "said.tsv: every pair has the score 0.5"),
        ("2.5 2.5 2.5 2.5 2.5", "1.5 2 3 4 5", "gold.tsv: every pair has the score 2.5"),
        ("1.5 2 3 4 5", "12 950 1,200 7 30", "said.tsv: the comma in '1,200' may mark thousands"),
        ("0 0 0 0 0", "0.1 0.2 0.3 0.4 0.5", "gold.tsv: no pair has the label"),
        ("ant syn ant syn syn", "0.1 0.2 0.3 0.4 0.5", "or --positive RELATION to score one"),
    ],
)
def test_what_cannot_be_scored_is_named(command, truth, said, message):
    header = "left\tright\tlabel\n"
    gold = write("gold.tsv", truth.split(), header=header)
    predictions = write("said.tsv", said.split(), header=header)
    assert message in command("evaluate", gold, "--predictions", predictions).error


@pytest.mark.parametrize("truth", ["1 0 1 0 0", "1.5 2 3 4 5"])
def test_a_copy_of_the_true_labels_is_not_scored_beside_a_column_of_scores(command, truth):
    gold = write("gold.tsv", truth.split())
    cells = [f"{float(label):.2f}\t0.{n}1" for n, label in enumerate(truth.split())]
    said = write("said.tsv", cells, header="left\tright\tlabel\tours\n")
    assert "could be in 'label' or 'ours'" in command("evaluate", gold, "--predictions", said).error


@pytest.mark.parametrize(
    ("truth", "names", "cells"),
    [
        ("1.5 2 3 4 5", "gold\tscore", "0.15 0.2 0.3 0.4 0.5"),
        ("1.5 2 3 4 5", "score\tcosine", "15 20 30 40 50"),
        ("True False True False False", "relation\tscore", "hyper coord hyper mero random"),
        ("True False True False False", "label\tours", "1 0 1 0 0"),
    ],
)
def test_nor_is_the_truth_in_other_terms(command, truth, names, cells):
    rows = [f"{cell}\t0.{9 - n}1" for n, cell in enumerate(cells.split())]
    files = (
        write("gold.tsv", truth.split()),
        write("said.tsv", rows, header=f"left\tright\t{names}\n"),
    )
    outcome = command("evaluate", files[0], "--predictions", files[1], "--positive", "hypernym")
    assert "give --predicted" in outcome.error


@pytest.mark.parametrize(
    ("truth", "said", "options"),
    [
        ("ant random-n random-v random-j ant", "antonym other other RANDOM antonym", []),
        ("True False True False False", "1 0 1 0 0", []),
        ("1 -1 1 -1 -1", "1 0 1 0 0", []),
        ("1 0 1 0 0", "1 -1 1 -1 -1", []),
        ("+1 -1 +1 -1 -1", "1 -1 1 -1 -1", []),
        ("yes no yes no no", "+1 -1 +1 -1 -1", []),
        ("1 -1 1 -1 -1", "True False True False False", []),
        ("True False True False False", "1 0 1 0 0", ["--positive", "false"]),
        ("1 0 1 -1 0", "hypernym form hypernym hyponym other", ["--positive", "hypernym"]),
    ],
)
def test_a_perfect_system_is_perfect_in_any_words(scores, truth, said, options):
    files = write("gold.tsv", truth.split()), write("said.tsv", said.split())
    found = scores(files[0], "--predictions", files[1], *options)
    assert found["f1" if options else "accuracy"] == 1


def test_beside_another_word_for_no_minus_one_is_no_answer(scores):
    files = write("gold.tsv", [1, 0, 1, 0, 0]), write("said.tsv", [1, 0, 1, 0, -1])
    assert scores(files[0], "--predictions", files[1])["accuracy"] == 0.8


@pytest.mark.parametrize(
    ("truth", "said", "options", "message"),
    [
        ("1 0 1 0 0", "ant syn ant syn syn", ["--positive", "antonyms"], "none of them counts"),
        ("1 0 1 0 0", "ant syn ant syn syn", [], "has none of the true labels"),
        ("hyper hyp ant ant ant", "1 0 0 0 0", ["--positive", "hyper"], "give --rename HYP"),
        ("ant syn ant syn syn", "1 2 3 4 5", ["--graded"], "give --label if another column"),
    ],
)
def test_words_that_do_not_meet_are_not_scored_as_wrong(command, truth, said, options, message):
    header = "left\tright\tlabel\n"
    gold = write("gold.tsv", truth.split(), header=header)
    predictions = write("said.tsv", said.split(), header=header)
    assert message in command("evaluate", gold, "--predictions", predictions, *options).error


def test_all_sides_are_scored_in_the_models_relations(command, scores):
    gold = write("gold.tsv", ["ANT", "SYN", "HYPER", "COORD", "HasProperty"])
    direct = scores(gold, "--against", gold)
    assert direct["against"]["accuracy"] == 1
    command("predict", "--input", gold, "--output", "said.tsv")
    assert scores(gold, "--predictions", "said.tsv", "--against", gold) == direct
    flags = write("flags.tsv", [1, 0, 0, 0, 0])
    assert "give --positive" in command("evaluate", flags, "--predictions", "said.tsv").error


def test_a_confidence_beside_labels_is_not_scored(scores):
    gold = write("gold.tsv", ["ant", "syn", "ant", "syn", "syn"])
    cells = [f"{said}\t0.{n}1" for n, said in enumerate(["ant", "syn", "ant", "syn", "ant"])]
    said = write("said.tsv", cells, header="w1\tw2\tsystem\tscore\n")
    assert scores(gold, "--predictions", said)["accuracy"] == 0.8


def test_repeated_pairs_are_matched_by_position_and_otherwise_must_agree(command, scores):
    pairs = [("bank", "shore"), ("wet", "dry"), ("bank", "shore")]
    gold = write("gold.tsv", ["synonym", "antonym", "hypernym"], pairs)
    assert scores(gold, "--predictions", gold)["accuracy"] == 1
    once = write("said.tsv", ["antonym", "synonym"], pairs[1:])
    assert scores(gold, "--predictions", once)["accuracy"] == pytest.approx(2 / 3)
    twice = write("said.tsv", ["antonym", "synonym", "other"], [*pairs[1:], pairs[0]])
    assert (
        "two predictions for bank / shore"
        in command("evaluate", gold, "--predictions", twice).error
    )


def test_against_tests_two_systems_on_the_same_pairs(command, scores):
    pairs, truth = [(f"a{n}", f"b{n}") for n in range(400)], np.arange(400) % 2
    names = np.array(["synonym", "antonym"])
    gold = write("gold.tsv", names[truth], pairs)
    for name, errors in (("ours", 40), ("weak", 80), ("close", 42)):
        write(name, names[truth ^ (np.arange(400) < errors)][::-1], pairs[::-1])
    found = scores(gold, "--predictions", "ours", "--against", "weak")
    margin = 1.96 * (0.9 * 0.1 / 400) ** 0.5
    assert found["intervals"]["accuracy"] == pytest.approx([0.9 - margin, 0.9 + margin], abs=0.002)
    lead = found["differences"]["accuracy"]
    assert (lead["low"], lead["high"]) == pytest.approx((0.1 - margin, 0.1 + margin), abs=0.002)
    assert (found["against"]["accuracy"], lead["verdict"]) == (0.8, "better")
    for ours, rival, verdict in (("weak", "ours", "worse"), ("ours", "close", "too close to tell")):
        assert verdict in command("evaluate", gold, "--predictions", ours, "--against", rival).out


def test_a_handful_of_pairs_gives_no_certainty(scores):
    gold = write("gold.tsv", ["ant", "syn", "ant"], PAIRS[:3])
    found = scores(
        gold, "--predictions", gold, "--against", write("x", ["syn", "ant", "syn"], PAIRS[:3])
    )
    assert found["intervals"]["accuracy"] == pytest.approx([0.025 ** (1 / 3), 1])
    assert found["differences"]["accuracy"]["verdict"] == "too close to tell"


@pytest.mark.parametrize(
    "options", [[], ["--split", "lexical"], ["--folds", "3", "--refit"], ["--symmetric"]]
)
def test_a_model_learns_ratings_and_predicts_scores_on_their_scale(command, scores, own, options):
    toy.rated_pairs().write_csv("rated.csv")
    given = ["--arch", "fusion-lite", "--vectors", own / "toy.vec", "--json", *options]
    trained = json.loads(command("train", "rated.csv", "--out", "m", *given).out)
    header, (*_, one), (*_, other) = command(
        "predict", "--input", "-", "--model", "m", stdin="word1\tword2\nt0p0\tt0n0\nt0n0\tt0p0\n"
    ).rows
    assert header == ["left", "right", "score"]
    if "--symmetric" in options:
        assert float(one) == pytest.approx(float(other), abs=0.01)
        return
    assert trained["spearman"] > 0.8 and 0 < float(other) < 2 < 4 < float(one) < 6
    command("predict", "--input", "rated.csv", "--model", "m", "--output", "said.csv")
    direct = scores("rated.csv", "--model", "m")["spearman"]
    assert scores("rated.csv", "--predictions", "said.csv")["spearman"] == pytest.approx(
        direct, 1e-3
    )


def test_a_model_of_ratings_refuses_what_needs_relations(command, own):
    trained = lexrel.train(toy.rated_pairs(), arch="cosine", vectors=own / "toy.vec")
    trained.model.save("m")
    assert trained.model.predict_frame([("t0p0", "t0n0")])["score"].dtype.is_float()
    Path("terms.txt").write_text("t0p0\nt0p1\n")
    for line in ("related t0p0", "synonyms terms.txt", "export --output x"):
        assert "this one gives ratings" in command(*line.split(), "--model", "m").error
    assert (
        "where scores need ratings" in command("evaluate", own / "pairs.csv", "--model", "m").error
    )


@pytest.mark.parametrize(
    ("last", "options", "message"),
    [
        ("a,b,unsure\n", [], "a / b has 'unsure' where a number is needed"),
        ("", ["--arch", "moe-asd"], "moe-asd learns labels, but these are ratings"),
        ("", ["--no-graded"], "different labels, and the limit is 50"),
    ],
)
def test_ratings_that_cannot_be_learnt_are_named(command, last, options, message):
    Path("rated.csv").write_text(toy.rated_pairs().write_csv() + last)
    assert message in command("train", "rated.csv", "--out", "m", *options).error
