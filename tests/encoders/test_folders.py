"""Hugging Face folders as people have them: broken, with pooling settings, or with a decoder."""

import json
import shutil

import pytest
import torch
import transformers
from numpy.testing import assert_allclose
from safetensors.torch import load_file, save_file

import lexrel
from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.errors import LexrelError
from lexrel.vectors.pretrained import memo
from lexrel.vectors.pretrained.cross_encoder import CrossEncoder
from lexrel.vectors.sources import open_source
from tests import tiny_transformers, toy

NLI = {"id2label": {0: "contradiction", 1: "neutral", 2: "entailment"}}
IDS = {"vocab_size": 40, "pad_token_id": 0, "eos_token_id": 3, "decoder_start_token_id": 2}
BART = transformers.BartConfig(
    d_model=16,
    encoder_layers=2,
    decoder_layers=2,
    encoder_ffn_dim=8,
    decoder_ffn_dim=8,
    **IDS,
    **NLI,
)
T5 = {"d_model": 16, "d_kv": 4, "d_ff": 8, "num_layers": 2, "num_heads": 2, **IDS, **NLI}


@pytest.fixture
def folder(tiny_encoder, tmp_path):
    return shutil.copytree(tiny_encoder, tmp_path / "encoder")


def vector(folder, **options):
    return open_source(f"hf:{folder}", **options).embed(["hot"]).matrix[0]


@torch.no_grad()
def states(folder, text, auto=transformers.AutoModel):
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    return auto.from_pretrained(folder)(**tokens).last_hidden_state[0]


def rewrite_weights(folder, change):
    weights = change(load_file(folder / "model.safetensors"))
    save_file({k: v.clone() for k, v in weights.items()}, folder / "new", {"format": "pt"})
    (folder / "new").replace(folder / "model.safetensors")


def describe(folder, pooling, *later, prompt=None):
    modules = [("Transformer", ""), ("Pooling", "1_Pooling"), *later]
    listed = [{"type": f"sentence_transformers.models.{k}", "path": at} for k, at in modules]
    (folder / "modules.json").write_text(json.dumps(listed))
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps(pooling))
    prompts = {"prompts": {"query": prompt or "unused"}, "default_prompt_name": prompt and "query"}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))


def test_a_folder_with_no_tokenizer_is_refused(folder):
    for file in folder.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(LexrelError, match="tokenizer"):
        vector(folder)


@pytest.mark.parametrize(
    "change",
    [
        lambda weights: {k: v for k, v in weights.items() if "layer.1." not in k},
        lambda weights: {k: v[:8] if "layer.1." in k else v for k, v in weights.items()},
    ],
)
def test_missing_weights_are_refused(folder, change):
    rewrite_weights(folder, change)
    with pytest.raises(LexrelError, match=r"weights are missing .* such as encoder\.layer\.1"):
        vector(folder)


def test_a_cut_file_of_weights_is_refused(folder):
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:-9])
    with pytest.raises(LexrelError, match="cannot load the transformer"):
        vector(folder)


def test_an_unused_pooler_may_be_missing(folder, tiny_encoder):
    rewrite_weights(folder, lambda weights: {k: v for k, v in weights.items() if "pooler" not in k})
    assert_allclose(vector(folder), vector(tiny_encoder))


def test_a_cross_encoder_with_no_head_is_refused(tiny_cross_encoder, tmp_path):
    folder = shutil.copytree(tiny_cross_encoder, tmp_path / "nli")
    rewrite_weights(
        folder, lambda weights: {k: v for k, v in weights.items() if "classif" not in k}
    )
    with pytest.raises(LexrelError, match="such as classifier"):
        CrossEncoder(CrossEncoderSettings(model=str(folder), layer=1)).embed(["a\tb"])


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda s: s[0]),
        ({"pooling_mode": "lasttoken"}, lambda s: s[-1]),
        ({"pooling_mode": "mean_sqrt_len_tokens"}, lambda s: s.sum(0) / 5**0.5),
        ({"pooling_mode": "weightedmean"}, lambda s: torch.arange(1.0, 6) @ s / 15),
        (
            {"pooling_mode_mean_tokens": True, "pooling_mode_max_tokens": True},
            lambda s: torch.cat([s.amax(0), s.mean(0)]),
        ),
    ],
)
def test_an_encoder_pools_as_its_settings_say(folder, pooling, expected):
    describe(folder, pooling, ("Normalize", "2_Normalize"))
    assert_allclose(vector(folder), expected(states(folder, "hot")), atol=1e-5)
    assert_allclose(vector(folder, own_pooling=False), states(folder, "hot").mean(0), atol=1e-5)


@pytest.mark.parametrize(("included", "start"), [(True, 0), (False, 4)])
def test_the_default_prompt_is_put_first(folder, included, start):
    describe(folder, {"pooling_mode": "mean", "include_prompt": included}, prompt="ask")
    assert_allclose(vector(folder), states(folder, "askhot")[start:].mean(0), atol=1e-5)


def test_a_dense_module_is_applied(folder):
    describe(folder, {"pooling_mode": "cls"}, ("Dense", "2_Dense"))
    (folder / "2_Dense").mkdir()
    (folder / "2_Dense/config.json").write_text('{"activation_function": "torch.nn.Tanh"}')
    save_file({"linear.weight": torch.eye(4, 16)}, folder / "2_Dense/model.safetensors")
    assert_allclose(vector(folder), states(folder, "hot")[0, :4].tanh(), atol=1e-5)


def test_a_module_that_cannot_be_run_is_refused(folder):
    describe(folder, {"pooling_mode": "cls"}, ("LSTM", "2_LSTM"))
    with pytest.raises(LexrelError, match="can't run a LSTM module"):
        vector(folder)


@pytest.mark.parametrize("kind", ["T5EncoderModel", "T5ForConditionalGeneration"])
def test_t5_gives_its_encoders_states(tmp_path, kind):
    tiny_transformers.save(getattr(transformers, kind), transformers.T5Config(**T5), tmp_path)
    expected = states(tmp_path, "hot", transformers.T5EncoderModel).mean(0)
    assert_allclose(vector(tmp_path), expected, atol=1e-5)


def test_bart_gives_its_last_states(tmp_path):
    tiny_transformers.save(transformers.BartModel, BART, tmp_path)
    assert_allclose(vector(tmp_path), states(tmp_path, "hot").mean(0), atol=1e-5)


@pytest.mark.parametrize("config", [BART, transformers.T5Config(**T5)], ids=["bart", "t5"])
@torch.no_grad()
def test_a_cross_encoder_with_a_decoder(tmp_path, config):
    auto = transformers.AutoModelForSequenceClassification
    tiny_transformers.save(auto.from_config, config, tmp_path)
    reader = CrossEncoder(CrossEncoderSettings(model=str(tmp_path), layer=1))
    ours = reader.embed(["hot\tcold", "[SEP]\tab"]).matrix[0]
    tokens = transformers.AutoTokenizer.from_pretrained(tmp_path)(
        "hot", "cold", return_tensors="pt"
    )
    stock = auto.from_pretrained(tmp_path)(**tokens, output_hidden_states=True)
    assert_allclose(ours[:3], stock.logits[0, [0, 2, 1]], atol=1e-5)
    assert_allclose(ours[3:], stock.encoder_hidden_states[1][0].mean(0), atol=1e-5)


def test_the_cpu_can_be_chosen_where_there_is_a_gpu(folder, monkeypatch):
    expected = vector(folder)
    with pytest.raises(LexrelError, match="unknown device 'gpu'"):
        vector(folder, device="gpu")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(LexrelError, match="finds no CUDA"):
        vector(folder, device="cuda")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert_allclose(vector(folder, device="cpu"), expected)


def test_work_for_a_gpu_stays_in_one_process(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr("lexrel.encoders.device._gpu_fault", lambda: "")
    monkeypatch.delenv("LEXREL_DEVICE")
    monkeypatch.setattr(memo, "fan_out", lambda *_: ["from the workers"])
    assert memo.run_jobs(abs, [(-1,), (-2,)], "auto", "") == [1, 2]
    assert memo.run_jobs(abs, [(-1,), (-2,)], "cpu", "") == ["from the workers"]


def test_a_trained_model_keeps_its_encoders_own_pooling(folder, tmp_path):
    describe(folder, {"pooling_mode": "cls"})
    trained = lexrel.train(toy.antonym_pairs(), arch="cosine", vectors=f"hf:{folder}")
    trained.model.save(tmp_path / "model")
    found = lexrel.load(tmp_path / "model").judge.word_vectors.embed(["hot"]).matrix[0]
    assert_allclose(found, states(folder, "hot")[0], atol=1e-5)
