import json
from statistics import stdev

import numpy as np
import pandas
import pytest

import lexrel
from lexrel.api.splitting import hold_out
from lexrel.models.core.registry import create
from lexrel.pairs.table import vocabulary
from tests import toy

PAIRS = toy.antonym_pairs()


def train(command, own, *options):
    light = ["--arch", "fusion-lite", "--vectors", own / "toy.vec"]
    return command("train", own / "pairs.csv", "--out", "model", *light, *options)


def keys(pairs):
    return [frozenset(row[:2]) for row in pairs.rows()]


def test_folds_test_every_pair_once_and_never_train_on_it():
    splits = hold_out(PAIRS, create("moe-asd", toy.ANTONYMY), "random", 0, 4)
    assert sorted(row for split in splits for row in split.test.rows()) == sorted(PAIRS.rows())
    for split in splits:
        assert len(split.validation) and sum(map(len, split)) == len(PAIRS)
        assert not set(keys(split.test)) & {*keys(split.train), *keys(split.validation)}


def test_lexical_folds_share_no_word_with_their_training():
    for split in hold_out(PAIRS, create("fusion-lite", toy.ANTONYMY), "lexical", 0, 3):
        assert not set(vocabulary(split.test)) & set(vocabulary(split.train))


def test_the_score_comes_with_its_spread(command, own):
    scores = json.loads(train(command, own, "--folds", 3, "--json").out)
    assert scores["pairs"] == sum(fold["pairs"] for fold in scores["folds"])
    assert scores["spread"]["accuracy"] == stdev(fold["accuracy"] for fold in scores["folds"])
    assert len(lexrel.load("model").pairs) == scores["pairs"] - scores["folds"][0]["pairs"]
    assert "± over folds" in train(command, own, "--folds", 2, "--overwrite").out


@pytest.mark.parametrize("options", [[], ["--folds", 2], ["--split", "lexical"]])
def test_refit_keeps_the_scores_and_trains_on_every_pair(command, own, options):
    scored = train(command, own, *options).out
    assert train(command, own, *options, "--refit", "--overwrite").out == scored
    assert set(keys(lexrel.load("model").pairs)) == set(keys(PAIRS))


@pytest.mark.parametrize("folds", [1, 0, 21])
def test_too_few_or_too_many_folds_are_refused(command, own, folds):
    assert "from 2 to 20" in train(command, own, "--folds", folds).error


def test_an_array_and_a_pandas_frame_train_like_rows(own):
    rows = PAIRS.rows()
    given = [rows, np.array(rows), pandas.DataFrame(rows, columns=PAIRS.columns)]
    trained = [lexrel.train(each, arch="fusion-lite", vectors=own / "toy.vec") for each in given]
    assert trained[0].scores == trained[1].scores == trained[2].scores
