import shutil
from itertools import islice, repeat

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
