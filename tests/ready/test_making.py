"""The code of `make ready`, on a toy WordNet and a tiny network; and the committed results."""

import json
import random
import re
from itertools import chain, combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import transformers

from lexrel.pairs.table import make_pairs
from lexrel.pairs.wordnet.database import read_wordnet
from lexrel.pairs.wordnet.relations import Candidate
from lexrel.ready.compact import CompactWords, expand, squeeze
from lexrel.ready.labels import COARSE, FINE, INVERSES
from lexrel.ready.layers.main_layer import logits
from lexrel.ready.lexicon.evidence import LINKS, evidence
from lexrel.ready.lexicon.forms import Forms, pack_forms
from lexrel.ready.lexicon.senses import Senses, Usage
from lexrel.ready.lexicon.thesaurus import Thesaurus
from lexrel.ready.networks.cross_encoder import SmallNetwork, log_softmax
from lexrel.ready.networks.sentence_encoder import SentenceEncoder
from lexrel.ready.packing import from_lines, unpack
from lexrel.ready.pieces import PairReader
from lexrel.ready.signed import SignedWords
from pipeline.params import load_params
from pipeline.ready import fusion_scores
from pipeline.ready.cards import render_cards
from pipeline.ready.evaluation.sets import PARTS, gold_groups, read_by_kind, read_rows
from pipeline.ready.evaluation.settings import CHOICE
from pipeline.ready.evaluation.term_lists import is_counted, trade_lists
from pipeline.ready.layers import adopt
from pipeline.ready.layers.adopt import compare_losses
from pipeline.ready.layers.main_layer import LayerExamples, fit_layer, held_out_losses
from pipeline.ready.material.encoder import encoder_files
from pipeline.ready.material.lexicon import sense_arrays, sense_shares
from pipeline.ready.material.sampler import PairSampler
from pipeline.ready.material.signed import SignedSettings, learn_signed, signed_pairs
from pipeline.ready.material.web import web_neighbours
from pipeline.ready.settings import load_settings
from pipeline.ready.student import training
from pipeline.ready.student.export import to_onnx
from pipeline.ready.student.network import Student
from pipeline.ready.student.tokens import make_tokenizer
from tests import toy_wordnet

FORMS = Forms(pack_forms([("hot", "JJR", "hotter"), ("cold", "JJR", "colder")], {}))
PAIRS = [("ab", "cd"), ("ba", "dc"), ("a b", "c"), ("a", "b"), ("abcd", "dd")]


class NoVectors(frozenset):
    def closeness(self, one, other):
        return 0.0


@pytest.fixture(scope="module")
def wordnet(tmp_path_factory):
    return read_wordnet(toy_wordnet.write(tmp_path_factory.mktemp("wordnet")))


@pytest.fixture(scope="module")
def reader():
    generator = np.random.default_rng(0)
    tokens, words = (generator.normal(size=(8, width)).astype("f") for width in (16, 4))
    table = CompactWords(squeeze(words) | {"words": from_lines("abcdefgh")}, FORMS)
    return PairReader(make_tokenizer(dict.fromkeys("▁abcd", -1.0)), squeeze(tokens), table)


@pytest.fixture
def stock(tiny_cross_encoder):
    torch.manual_seed(0)
    return transformers.AutoModel.from_pretrained(tiny_cross_encoder).eval()


def tensors(reader, pairs):
    read = list(reader.batches(pairs, 100))
    return [r for rows, _ in read for r in rows], [[*map(torch.from_numpy, b)] for _, b in read]


@pytest.mark.parametrize(
    ("left", "right", "links"),
    [
        ("sofas", "couch", {"same_sense": 1}),
        ("hotter", "colder", {"opposite": 1, "opposed": 1}),
        ("boiling", "cold", {"opposed": 0.36}),
        ("boiling", "hot", {"alike": 1}),
        ("dog", "animal", {"kind_of": 0.6}),
        ("dessert", "ice-cream", {"has_kind": 1}),
        ("dog food", "cat food", {"same_parent": 1}),
        ("paw", "dog", {"part_of": 1}),
        ("paw", "sofa", {}),
    ],
)
def test_the_packed_lexicon_finds_each_kind_of_link(wordnet, left, right, links):
    senses = Senses(
        sense_arrays(wordnet, dict.fromkeys(wordnet.senses, 0.5), sense_shares(wordnet))
    )
    found = evidence(Thesaurus(senses, FORMS, NoVectors()), left, right)
    assert {k: v for k, v in zip(LINKS, found.links, strict=True) if v} == pytest.approx(links)


def test_the_packed_lexicon_marks_what_wordnet_calls_offensive(wordnet):
    senses = Senses(
        sense_arrays(wordnet, dict.fromkeys(wordnet.senses, 0.5), sense_shares(wordnet))
    )
    for word, usage in ("cur", Usage.OFFENSIVE), ("dog", Usage.PLAIN):
        assert [*map(senses.usage, senses.synsets(senses.number(word)))] == [usage]
        assert senses.is_vulgar(senses.number(word)) == (usage is Usage.OFFENSIVE)


def test_a_short_form_or_a_slip_is_described_by_its_neighbours_unless_its_vector_is_noise(wordnet):
    everyday = ["animal", "cold", "couch", "dog", "hot", "paw", "sofa"]
    axes = dict(zip([*everyday, "zzq"], np.eye(8), strict=True))
    furniture = (axes["couch"] + axes["sofa"]) / 2**0.5
    vectors = axes | dict.fromkeys(["ikea", "soffa", "chesterfield"], furniture)
    found = web_neighbours(everyday, everyday, everyday, FORMS, dict(sorted(vectors.items())))
    assert list(found) == ["ikea", "soffa"]
    counts = dict.fromkeys(wordnet.senses, 0.5), sense_shares(wordnet)
    senses = Senses(sense_arrays(wordnet, *counts, neighbours=found))
    assert {"couch", "sofa"} < set(senses.web_neighbours("ikea"))
    assert senses.web_neighbours("zzq") == []


def test_no_barred_repeated_or_disputed_pair_is_drawn(wordnet):
    sampler = PairSampler(wordnet, {frozenset(("paw", "sofa"))}, {"any": 9}, random.Random(0))
    offered = [("sofa", "paw"), ("dog", "animal"), ("dog", "sofa"), ("sofa", "dog"), ("a", "a")]
    [drawn] = sampler.draw("any", "other", (Candidate(1, *pair, "n") for pair in offered))
    assert {drawn.left, drawn.right} == {"dog", "sofa"}


def test_four_bits_keep_a_vectors_direction():
    matrix = np.random.default_rng(0).normal(3, np.arange(1, 65), (50, 64)).astype("f")
    error = expand(squeeze(matrix), slice(None)) - matrix
    assert np.linalg.norm(error) < 0.12 * np.linalg.norm(matrix)


def test_the_student_starts_as_the_stock_network_whatever_lengths_share_a_step(stock, reader):
    _, batches = tensors(reader, PAIRS)
    assert len(batches) > 1
    for states, (tokens, _, _) in zip(
        Student(stock, 2, 1, 4).states(*batches), batches, strict=True
    ):
        expected = stock(inputs_embeds=tokens, output_hidden_states=True).hidden_states[2]
        torch.testing.assert_close(states, expected, atol=1e-4, rtol=1e-4)


def test_a_turned_pair_gets_the_inverse_label():
    pairs = make_pairs([("a", "b", "hypernym")] * 20)
    asked, targets = training.shuffle_and_reverse(
        pairs, np.eye(len(FINE))[[FINE.index("hypernym")] * 20], 0
    )
    labelled = {(pair, FINE[row.argmax()]) for pair, row in zip(asked, targets, strict=True)}
    assert labelled == {(("a", "b"), "hypernym"), (("b", "a"), "hyponym")}


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_it_learns_resumes_exactly_and_survives_export(stock, reader, monkeypatch, precision):
    monkeypatch.setattr(training, "_STEPS_BETWEEN_SAVES", 10)
    monkeypatch.setattr(training, "_WARM_UP_STEPS", 1)
    changes = {"batch_size": 5, "learning_rate": 0.005, "precision": precision}
    settings = load_settings().student.model_copy(update=changes)
    lesson = PAIRS * 40, np.eye(len(FINE), dtype="f")[[0, 1, 2, 3, 4] * 40]

    def trained(rate):
        torch.manual_seed(0)
        training.train(student := Student(stock, 2, 1, 4), reader, lesson, settings, rate)
        return student

    whole = trained(lambda _: 1)
    with pytest.raises(ZeroDivisionError):
        trained(lambda done: 1 / (done < 0.6))
    resumed = trained(lambda done: 1 / (done >= 0.5))
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), atol=0, rtol=0)

    rows, batches = tensors(reader, PAIRS)
    logits = whole.logits(*batches).detach().numpy()
    assert logits.argmax(axis=1).tolist() == rows
    if not hasattr(torch.onnx, "ops"):
        pytest.skip("the export needs torch 2.8")
    graph = to_onnx(whole, next(reader.batches(PAIRS[:2], 100))[1])
    exported = SmallNetwork(graph, reader)._one_way(PAIRS)[rows]
    assert np.exp(exported) == pytest.approx(np.exp(log_softmax(logits)), abs=0.05)
    assert str(Path.cwd()).encode() not in graph


@pytest.mark.skipif(not hasattr(torch.onnx, "ops"), reason="the export needs torch 2.8")
def test_the_converted_encoder_gives_the_stock_ones_vectors(tiny_encoder):
    graph, tokenizer, table = encoder_files(str(tiny_encoder)).values()
    texts = ["hot", "cold hot", "hot cold hot"]
    stock = transformers.AutoModel.from_pretrained(tiny_encoder)
    read = transformers.AutoTokenizer.from_pretrained(tiny_encoder)
    means = [stock(**read(t, return_tensors="pt")).last_hidden_state.mean(dim=1) for t in texts]
    expected = torch.nn.functional.normalize(torch.cat(means)).detach().numpy()
    found = SentenceEncoder(graph, tokenizer, unpack(table)).rows(texts)
    assert (found * expected).sum(axis=1).min() > 0.99
    assert (found @ expected.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_no_trade_and_no_counted_pair_is_in_both_parts():
    assert not trade_lists("validation").keys() & trade_lists("test").keys()
    one, other, *_ = chain(*trade_lists("test")["garden"])
    assert not is_counted((other.upper(), one), "validation")


def test_a_senses_count_goes_by_its_key(tmp_path):
    folder = toy_wordnet.write(tmp_path)
    index = (folder / "index.sense").read_text()
    (folder / "index.sense").write_text(re.sub(r"(?m)^(seat%.* 2) 0$", r"\1 90", index))
    senses = read_wordnet(folder).senses["seat"]
    assert [(s.synset.words[0], s.rank, s.tags) for s in senses] == [
        ("seat", 1, 15),
        ("bench", 2, 90),
    ]


def test_signed_vectors_reach_the_antonyms_of_synonyms_and_lack_what_is_held_out(wordnet):
    book = {"torrid": {"synonym": ["hot"]}, "gelid": {"synonym": ["cold"], "antonym": ["tepid"]}}
    ties = signed_pairs(wordnet, book, {frozenset(("gelid", "tepid"))})
    assert not {"tepid", "sofa"} & {word for pair in ties for word in pair}
    settings = SignedSettings.parse(
        load_settings().signed | {"steps": 200, "batch_size": 32, "random_weight": 0.01}, ""
    )
    signed = SignedWords(learn_signed(ties, settings, 0), FORMS)
    assert (
        signed.signed_cosine("torrid", "gelid") < -0.7
        and signed.signed_cosine("torrid", "hotter") > 0.7
    )
    assert signed.signed_cosine("torrid", "sofa") == 0
    assert set(signed.extremes("torrid", -1, 2)) == {"cold", "gelid"}


def test_the_layer_is_calibrated_mirrors_itself_and_takes_coarse_labels():
    generator, count = np.random.default_rng(0), 2000
    linked = generator.random(count) < 0.5
    is_hypernym = generator.random(count) < np.where(linked, 0.8, 0.1)
    hypernym, other = (np.isin(FINE, labels) for labels in (["hypernym"], ["other", "sibling"]))
    right = np.where(is_hypernym[:, None], hypernym, other)
    features = {"bias": np.ones(count), "kind_of": linked, "has_kind": np.zeros(count)}
    examples = LayerExamples(
        features, right, np.zeros_like(right) | np.isin(FINE, ["hyponym"]), np.ones(count) / count
    )
    layer = fit_layer(examples, 1e-5)
    scores = logits(layer, features) - 99 * examples.ruled_out
    said = np.exp(log_softmax(scores))[:, FINE.index("hypernym")]
    assert (said[linked].mean(), said[~linked].mean()) == pytest.approx((0.8, 0.1), abs=0.03)
    assert layer["has_kind"] == {label: layer["kind_of"][INVERSES[label]] for label in FINE}
    assert held_out_losses(examples, 1e-5, 2).mean() < held_out_losses(examples, 10, 2).mean()


def test_a_networks_gain_comes_with_its_standard_error():
    found = compare_losses(np.array([1.0, 2, 3, 4]), np.array([1.0, 1, 3, 3]), np.full(4, 0.25))
    assert found == {"shipped": 2.5, "new": 2, "gain": 0.5, "standard_error": 0.25}


def test_a_network_is_not_compared_with_itself(tmp_path, monkeypatch):
    record = tmp_path / "adoption.json"
    record.write_text("the last comparison")
    monkeypatch.setattr(adopt, "WORK", adopt.MODEL_FOLDER)
    monkeypatch.setattr(adopt, "ADOPTED", tmp_path / "adopted")
    monkeypatch.setattr(adopt, "ADOPTION", record)
    monkeypatch.setattr(adopt, "_training_pairs", lambda: adopt.make_pairs([("a", "b", "other")]))
    adopt.ready_adopt()
    assert record.read_text() == "the last comparison"
    assert (tmp_path / "adopted/network.onnx").is_file()


def answering(probabilities):
    """Return a model of the five coarse labels that gives these probabilities."""
    task = SimpleNamespace(
        labels=COARSE, targets=lambda pairs: np.array([*map(COARSE.index, pairs["label"])])
    )
    rows = np.array([[row.get(label, 0) for label in COARSE] for row in probabilities], "f")
    return SimpleNamespace(task=task, probabilities=lambda *_: rows, decide=lambda p: p.argmax(1))


def test_the_record_of_a_shipped_fusion_by_hand():
    model = answering([{"antonym": 1}, {"synonym": 0.75, "antonym": 0.25}, {"synonym": 1}])
    test = make_pairs([("a", "b", "antonym"), ("c", "d", "antonym"), ("e", "f", "synonym")])
    record = json.loads(json.dumps(fusion_scores.held_out_scores(model, test, None)))
    antonym = record["labels"]["antonym"]
    assert (antonym["precision"], antonym["recall"]) == (1, 0.5)
    assert antonym["predicted_as"] == dict.fromkeys(COARSE, 0) | {"antonym": 1, "synonym": 1}
    assert record["confidence"] == {
        "0.7 to 0.9": {"pairs": 1, "mean_probability": 0.75, "accuracy": 0},
        "0.9 to 1.0": {"pairs": 2, "mean_probability": 1, "accuracy": 1},
    }


def test_on_cogalex_a_hyponym_counts_as_unrelated(monkeypatch):
    test = make_pairs([("a", "b", "ant"), ("c", "d", "syn"), ("e", "f", "hyp")])
    monkeypatch.setattr(fusion_scores, "read_gold", lambda *_: test)
    model = answering([{"antonym": 1}, {"synonym": 1}, {"hyponym": 1}])
    encoders = SimpleNamespace(spaces={}, cross_encoders=[])
    record = json.loads(json.dumps(fusion_scores.cogalex_scores(load_params(), model, encoders)))
    assert list(record) == ["English", "German", "Chinese", "Italian"]
    f1 = {"syn": 1, "ant": 1, "hyp": 0}
    assert record["German"] == {"pairs": 3, "score": 2 / 3, "f1": f1, "antonym_or_synonym": 1}


def test_the_shipped_settings_are_the_chosen_ones_and_the_cards_are_current(ready):
    assert (
        ready.judge.settings.model_dump().items()
        >= json.loads(CHOICE.read_text())["settings"].items()
    )
    for path, text in render_cards().items():
        assert path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize("name", ["catalogue", "opposites"])
def test_the_model_labelled_lists_share_no_pair_with_each_other_or_the_training(ready, name):
    validation, test = (
        {frozenset((group[0], other)) for group in read_rows(name, part) for other in group[1:]}
        for part in PARTS
    )
    assert not validation & test
    assert not (validation | test) & set(map(frozenset, ready.pairs.select("left", "right").rows()))


def test_the_logs_the_senses_and_the_rare_words_of_validation_are_not_those_of_test():
    validation, test = (
        {frozenset(pair) for group in gold_groups("log", part) for pair in combinations(group, 2)}
        | {
            frozenset((w, o))
            for w, kinds in read_by_kind("senses", part).items()
            for o in chain(*kinds.values())
        }
        | {word for [word] in read_rows("rare", part)}
        for part in PARTS
    )
    assert len(test) > 900 and not validation & test
