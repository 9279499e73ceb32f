import shutil

import pytest
import torch
import transformers
from numpy.testing import assert_allclose, assert_array_equal

from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.errors import LexrelError
from lexrel.vectors.pretrained import memo
from lexrel.vectors.pretrained.cross_encoder import CrossEncoder
from lexrel.vectors.sources import open_source
from tests import tiny_transformers, toy

PAIRS = [("hot", "cold"), ("cold", "hot"), ("a", "b"), ("long" * 12, "x" * 60)]


@torch.no_grad()
def test_readings_equal_the_stock_models(tiny_cross_encoder):
    settings = CrossEncoderSettings(model=str(tiny_cross_encoder), layer=2, template="it is {}")
    ours = CrossEncoder(settings).embed(["\t".join(pair) for pair in PAIRS]).matrix
    stock = transformers.AutoModelForSequenceClassification.from_pretrained(tiny_cross_encoder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_cross_encoder)
    for row, (left, right) in zip(ours, PAIRS, strict=True):
        inputs = tokenizer(f"it is {left}", f"it is {right}", return_tensors="pt")
        output = stock(**inputs, output_hidden_states=True)
        assert_allclose(row[:3], output.logits[0, [2, 0, 1]], atol=1e-4)
        assert_allclose(row[3:], output.hidden_states[2][0].mean(dim=0), atol=1e-4)


def test_several_layers_from_one_pass_equal_a_pass_for_each(tiny_cross_encoder):
    keys = ["\t".join(pair) for pair in PAIRS]
    encoders = [
        CrossEncoder(CrossEncoderSettings(model=str(tiny_cross_encoder), layer=n)) for n in (1, 2)
    ]
    for encoder, table in zip(encoders, encoders[0].at_layers(keys, [1, 2]), strict=True):
        assert table.source == encoder.name
        assert_array_equal(table.matrix, encoder.embed(keys).matrix)


def test_a_model_that_is_no_nli_model_is_refused(tmp_path):
    config = transformers.BertConfig(vocab_size=40, **tiny_transformers.SIZE)
    tiny_transformers.save(transformers.BertForSequenceClassification, config, tmp_path)
    with pytest.raises(LexrelError, match="is no NLI model"):
        CrossEncoder(CrossEncoderSettings(model=str(tmp_path), layer=1)).embed(["a\tb"])


def test_a_words_vector_does_not_depend_on_its_batch(tiny_encoder):
    encoder = open_source(f"hf:{tiny_encoder}")
    together = encoder.embed(["cold", "hot", "ice cream", "tea"])
    assert_allclose(together.rows(["hot"]), encoder.embed(["hot"]).matrix, atol=1e-6)


def test_interrupted_encoding_resumes_and_computes_each_key_once(monkeypatch, tiny_encoder):
    monkeypatch.setattr(memo, "CHUNK", 10)
    asked = []

    class Source:
        name = pinned = recipe = "toy"
        folder, device = tiny_encoder, "cpu"
        patience = 30

        def embed(self, words):
            if len(asked) >= self.patience:
                raise InterruptedError
            asked.extend(words)
            return type(toy.vectors())(words, toy.vectors().rows(words))

    source = Source()
    with pytest.raises(InterruptedError):
        memo.embed_once(source, toy.WORDS)
    source.patience = 1000
    assert_array_equal(memo.embed_once(source, toy.WORDS).matrix, toy.vectors().matrix)
    assert asked == toy.WORDS


def test_kept_vectors_are_not_taken_for_other_weights_settings_or_code(
    tiny_cross_encoder, tmp_path, monkeypatch
):
    folder = shutil.copytree(tiny_cross_encoder, tmp_path / "model")
    computed, compute = [], memo._compute
    monkeypatch.setattr(memo, "_compute", lambda *job: computed.append(compute(*job)))

    def computes(key="a\tb", **changes):
        settings = CrossEncoderSettings(**{"model": str(folder), "layer": 1} | changes)
        computed.clear()
        memo.embed_once(CrossEncoder(settings), [key])
        return bool(computed)

    assert [computes(), computes()] == [True, False]
    assert computes("b\ta") and computes(layer=2) and computes(template="a {}")
    tiny_transformers.save_cross_encoder(folder, seed=1)
    assert [computes(), computes()] == [True, False]
    monkeypatch.setattr(memo, "code_digest", lambda module: f"{module}, edited")
    assert computes()
