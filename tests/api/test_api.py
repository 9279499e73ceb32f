import shutil
from itertools import islice, repeat

import polars as pl
import pytest

import lexrel
from lexrel.encoders.settings import CrossEncoderSettings
from tests import toy


@pytest.fixture(scope="module")
def trained(tiny_encoder, tiny_cross_encoder):
    reader = CrossEncoderSettings(model=str(tiny_cross_encoder), layer=1)
    return lexrel.train(
        toy.antonym_pairs().rows(), vectors=f"hf:{tiny_encoder}", cross_encoder=reader
    )


def test_fusion_saves_with_its_local_transformers_and_answers_for_any_word(trained, tmp_path):
    assert trained.scores.accuracy > trained.baseline.accuracy
    trained.model.save(tmp_path / "saved")
    loaded = lexrel.load((tmp_path / "saved").rename(tmp_path / "moved"))
    before, after = (model.predict("never seen", "wörd") for model in (trained.model, loaded))
    assert after.probabilities == pytest.approx(before.probabilities, abs=1e-6)
    files = {path.suffix for path in (tmp_path / "moved").rglob("*") if path.is_file()}
    assert files == {".json", ".safetensors", ".parquet"}


def test_predict_many_reads_an_endless_stream(trained):
    answers = list(islice(trained.model.predict_many(repeat(("t0p0", "t0n0"))), 3))
    assert [answer.relation for answer in answers] == ["antonym"] * 3


@pytest.mark.parametrize("part", ["sources.json", "pairs.parquet", "vectors"])
def test_a_folder_that_lacks_a_part_is_damaged(trained, tmp_path, part):
    trained.model.save(tmp_path / "model")
    shutil.move(tmp_path / "model" / part, tmp_path)
    with pytest.raises(lexrel.LexrelError, match="is damaged"):
        lexrel.load(tmp_path / "model")


@pytest.mark.parametrize("rows", [[("a", "b")], ["abc"], [("a", None, "c")]])
def test_malformed_rows_are_named(rows):
    with pytest.raises(lexrel.LexrelError, match=r"must be \(left, right, label\)"):
        lexrel.train(rows)


@pytest.mark.parametrize(
    "given",
    [
        {"up": "down"},
        ["up"],
        "up",
        [{"left": "a", "right": "b"}],
        [{"a", "b"}],
        [("a", "b", "c")],
        7,
    ],
)
def test_what_merely_unpacks_into_two_is_no_pair(trained, given):
    with pytest.raises(lexrel.LexrelError, match=r"must be \(left, right\)"):
        list(trained.model.predict_many(given))


@pytest.mark.parametrize(
    "columns",
    [
        {"w1": ["t0p0"], "w2": ["t0n0"]},
        {"id": [7], "right": ["t0n0"], "left": ["t0p0"]},
        {"ab": ["t0p0"], "cd": ["t0n0"]},
    ],
)
def test_a_data_frames_rows_are_its_pairs(trained, columns):
    assert list(trained.model.predict_many(pl.DataFrame(columns))) == [
        trained.model.predict("t0p0", "t0n0")
    ]


def test_a_data_frame_of_unclear_columns_is_refused(trained):
    frame = pl.DataFrame({"ab": ["a", "b"], "cd": ["c", "d"], "ef": ["e", "f"]})
    with pytest.raises(lexrel.LexrelError, match="name two columns left and right"):
        list(trained.model.predict_many(frame))


def test_train_takes_the_commands_column_options(tmp_path):
    frame = toy.antonym_pairs().select(art=pl.col("label") + "É", zu="right", von="left")
    (tmp_path / "pairs.csv").write_bytes(frame.write_csv().encode("cp1252"))
    for given in (tmp_path / "pairs.csv", frame):
        options = {"left": "von", "right": 2, "label": "art", "encoding": "cp1252"}
        relator = lexrel.train(given, arch="majority", **options).model
        assert relator.spellings == {"antonymé": "antonymÉ", "synonymé": "synonymÉ"}
        assert set(relator.pairs.drop("label").rows()) < set(frame.select("von", "zu").rows())


@pytest.mark.parametrize("split", ["random", "lexical"])
def test_a_pair_is_not_held_out_from_itself_in_another_case(split):
    rows = toy.antonym_pairs().rows()
    rows += [(left.upper(), right.upper(), label) for left, right, label in rows]
    learnt = set(lexrel.train(rows, arch="majority", split=split).model.pairs.drop("label").rows())
    assert learnt == {(left.swapcase(), right.swapcase()) for left, right in learnt}
