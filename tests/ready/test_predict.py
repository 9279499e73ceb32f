"""The ready model on single pairs."""

import json
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexrel
from lexrel.ready.labels import FINER, INVERSES
from lexrel.ready.shipped import READY

CASES = [
    ("wet", "dry", "antonym"),
    ("Oldest", "youngest", "antonym"),
    ("attorney", "lawyer", "synonym"),
    ("leather sofas", "leather couches", "synonym"),
    ("saigon", "ho chi minh city", "synonym"),
    ("golden retriever", "dog", "hypernym"),
    ("vehicle", "truck", "hyponym"),
    ("spoon", "democracy", "other"),
    ("dog food", "dog", "other"),
    ("june", "july", "sibling"),
    ("red shirt", "blue shirt", "sibling"),
    ("64GB", "128 gb", "sibling"),
    ("2 mm screw", "-2 mm screws", "sibling"),
    ("small hoodie", "large hoodie", "sibling"),
    ("XL", "medium", "sibling"),
    ("mice", "mouse", "form"),
    ("women", "woman", "form"),
    ("men", "man", "form"),
    ("adviser", "advisor", "form"),
    ("vloggers", "vlogger", "form"),
    ("wrote", "written", "form"),
    ("flavours", "flavor", "form"),
    ("Café", "cafe", "form"),
    ("e-mail", "email", "form"),
    ("1,000 ml", "1000ml", "form"),
    ("big", "big", "form"),
    ("hand", "finger", "meronym"),
    ("petal", "flower", "holonym"),
]
PAIRS = [case[:2] for case in CASES]
TERMS = st.text(
    st.characters(categories=["L", "N", "P", "S", "M"]), min_size=1, max_size=30
) | st.text("aes 1.-'&", min_size=1, max_size=9).filter(str.strip)


def test_all_the_shipped_models_fit_in_70_megabytes():
    files = [path for path in READY.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    assert sum(path.stat().st_size for path in files) <= 70e6


@pytest.mark.parametrize(("left", "right", "fine"), CASES)
def test_each_kind_of_pair(ready, left, right, fine):
    assert ready.predict(left, right, fine=True).relation == fine
    assert ready.predict(left, right).relation == FINER.get(fine, fine)


def test_an_accessory_is_neither_its_thing_nor_a_kind_of_it(ready):
    assert ready.predict("phone case", "phone").relation == "other"


@pytest.mark.parametrize("pair", [("c++", "c#"), ("1.5 m", "15 m"), ("news", "new"), ("1 2", "12")])
def test_what_only_looks_like_a_form_is_none(ready, pair):
    assert ready.predict(*pair, fine=True).relation != "form"


@given(TERMS, TERMS)
def test_any_pair_gets_probabilities_that_mirror_and_add_up(ready, left, right):
    fine, back = ready.predict(left, right, fine=True), ready.predict(right, left, fine=True)
    assert sum(fine.probabilities.values()) == pytest.approx(1)
    mirrored = {INVERSES[label]: value for label, value in back.probabilities.items()}
    assert mirrored == pytest.approx(fine.probabilities)
    assert ready.predict(left, right).relation == FINER.get(fine.relation, fine.relation)


def test_an_answer_does_not_depend_on_the_other_pairs(ready):
    together = [answer.probability for answer in ready.predict_many(PAIRS)]
    assert [ready.predict(*p).probability for p in PAIRS] == pytest.approx(together, abs=1e-4)


def test_the_columns_grow_only_when_asked(command):
    plain = ["left", "right", "relation", "probability"]
    plain += ["p_antonym", "p_synonym", "p_hypernym", "p_hyponym", "p_other"]
    assert command("predict", "mice", "mouse").rows[0] == plain
    header, row = command("predict", "mice", "mouse", "--fine", "--explain").rows
    assert header == [*plain, "p_sibling", "p_form", "p_meronym", "p_holonym", "source"]
    assert (row[2], row[-1]) == ("form", "lexicon")
    record = json.loads(command("predict", "mice", "mouse", "--json").out)
    assert list(record) == [*plain[:4], "probabilities"]


def test_explain_says_who_spoke(command):
    given = "left,right,source\nwet,dry,a\ndemocracy,teaspoon,b\n"
    header, *rows = command("predict", "--input", "-", "--explain", stdin=given).rows
    assert header[-2:] == ["source", "input_source"]
    assert [row[-2:] for row in rows] == [["both", "a"], ["model", "b"]]
    assert command("predict", "--input", "-", stdin=given).rows[0][-1] == "source"
    assert command("predict", "wet", "dry", "--explain", "--no-lexicon").rows[1][-1] == "model"


@pytest.mark.parametrize(
    ("rows", "warnings"),
    [
        ("热\t冷\n" * 1030, 1),
        ("schwierig\teinfach\nglücklich\ttraurig\n", 1),
        ("zorblax kettle\tkettle\n5 µm\t10 µm\ncafé\tbistro\n", 0),
    ],
    ids=["chinese", "german", "english"],
)
def test_other_languages_get_one_warning(command, rows, warnings):
    outcome = command("predict", "--input", "-", stdin=f"left\tright\n{rows}")
    assert len(outcome.rows) == 1 + rows.count("\n")
    assert outcome.notes.count("does not look like English") == warnings


def test_terms_that_it_cannot_read_are_not_taken_for_one(ready):
    terms = ["猫", "狗", "стол", "шкаф", "😀", "🚗", "red 大", "red 小"]
    answers = ready.predict_many(combinations(terms, 2), fine=True)
    assert {answer.relation for answer in answers} == {"other"}
    assert ready.synonyms([*terms, "sofa ★", "couch ★"]) == [["sofa ★", "couch ★"]]


def test_the_three_commands_import_neither_torch_nor_transformers(tmp_path):
    (tmp_path / "terms.txt").write_text("sofa\ncouch\n")
    (tmp_path / "pairs.csv").write_text("left,right,label\nsofa,couch,other\n")
    script = """
import sys
from lexrel.cli import app
app(["predict", "wet", "dry"], standalone_mode=False)
assert "polars" not in sys.modules
for line in "predict --input pairs.csv", "related cold", "synonyms terms.txt --review r.tsv":
    app([*line.split(), "--corrections", "pairs.csv"], standalone_mode=False)
assert not {"torch", "transformers", "requests"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True)


def test_frames_and_arrays_go_in_and_a_frame_comes_out(ready):
    rows = [["wet", "dry"], ["oak", "tree"]]
    for given_pairs in (rows, np.array(rows), pl.DataFrame(rows, ["a", "b"], orient="row")):
        frame = ready.predict_frame(given_pairs, explain=True)
        assert frame["relation"].to_list() == ["antonym", "hypernym"]
        assert frame.columns[-1] == "source" and frame["p_other"].dtype == pl.Float64
    assert type(next(ready.predict_many(np.array(rows))).left) is str
    asked = pandas.DataFrame(rows, columns=["right", "left"], index=[7, 3])
    assert ready.predict_frame(asked)["relation"].to_dict() == {7: "antonym", 3: "hyponym"}
    assert ready.predict_frame([]).shape == (0, 9)


def probability(relator, pair):
    return relator.predict(*pair).probability


def test_it_can_be_shared_pickled_and_forked(ready):
    expected = [probability(ready, pair) for pair in PAIRS]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(probability, [ready] * len(PAIRS), PAIRS)) == expected
    assert probability(pickle.loads(pickle.dumps(ready)), PAIRS[0]) == expected[0]
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    context.Process(target=lambda: queue.put(probability(ready, PAIRS[0])), daemon=True).start()
    assert queue.get(timeout=60) == expected[0]


def test_it_saves_like_any_model_and_damage_is_named(ready, tmp_path):
    ready.save(tmp_path / "copy")
    ready.save(tmp_path / "copy", overwrite=True)
    assert lexrel.load(tmp_path / "copy").predict("oak", "tree") == ready.predict("oak", "tree")
    assert set(ready.pairs["label"]) == set(ready.relations)
    (tmp_path / "copy/network.onnx").write_bytes(b"cut")
    with pytest.raises(lexrel.LexrelError, match="onnx does not match"):
        lexrel.load(tmp_path / "copy")


def test_a_folder_goes_before_a_ready_model_of_its_name(command, own):
    Path("fusion").symlink_to(own / "model")
    assert command("predict", "t0p0", "t0n0", "--model", "fusion").rows[0][-1] == "p_antonym"
    assert "fine relations" in command("predict", "a", "b", "--model", "fusion", "--fine").error


def test_long_terms_that_differ_only_past_what_the_network_reads_are_no_synonyms(ready):
    start = "~|" * 45
    assert ready.predict(f"{start} oak", f"{start} mug").relation == "other"


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_the_longest_terms_take_under_600_megabytes_on_any_number_of_cores():
    script = """
import random, re, lexrel
random.seed(0)
signs = lambda count: "".join(random.choices("!#%^*~|{}", k=count))
pairs = [(signs(100), signs(count)) for count in (*range(1, 33, 2), 100)]
# This ligature becomes eighteen letters.
list(lexrel.load().predict_many([*pairs, ("\\ufdfa" * 100, "\\u33ae" * 100)]))
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    environment = os.environ | {"LEXREL_JOBS": "64"}
    assert int(subprocess.check_output([sys.executable, "-c", script], env=environment)) < 585_000
