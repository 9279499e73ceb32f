"""The rules about English apply only to a model of English. The lists here are model-labelled."""

import json
from itertools import combinations

import numpy as np
import pytest

import lexrel
from lexrel.api.language import look_english
from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.errors import LexrelError
from lexrel.pairs.table import make_pairs
from lexrel.ready.lexicon.swapping import is_unsafe_in_any_language
from lexrel.ready.neighbours import cosines_and_margins
from lexrel.ready.shipped import READY
from lexrel.vectors.table import Vectors, unit_length
from lexrel.vectors.writer import write_word2vec
from tests import toy

SPANISH = (
    "coche automóvil; ordenador computadora; gafas anteojos; zumo jugo; alumno estudiante; "
    "comenzar empezar; médico doctor; rápido veloz; bonito hermoso; regalo obsequio; "
    "cabello pelo; contestar responder; enfermo doliente; viejo anciano; camarero mesero"
)
PAIRS = [pair.split() for pair in SPANISH.split("; ")]
TERMS = [term for pair in PAIRS for term in pair]
ROWS = [(a, b, "synonym" if [a, b] in PAIRS else "other") for a, b in combinations(TERMS, 2)]


@pytest.fixture(scope="module")
def spanish(tmp_path_factory):
    """A user's own model, whose vectors put each two synonyms side by side."""
    folder, random = tmp_path_factory.mktemp("spanish"), np.random.default_rng(0)
    matrix = random.normal(size=(len(PAIRS), 40)).repeat(2, axis=0)
    matrix += 0.05 * random.normal(size=matrix.shape)
    write_word2vec(Vectors(TERMS, matrix.astype(np.float32)), folder / "es.vec")
    trained = lexrel.train(ROWS, arch="fusion-lite", vectors=folder / "es.vec", refit=True)
    trained.model.save(folder / "model")
    return folder / "model"


@pytest.mark.parametrize(
    ("terms", "english"),
    [
        ("sofa couch lamp Ektorp golden_retriever", True),
        ("t1p0 sku-12 500 ab", True),
        ("Wagen Auto Gift Fahrstuhl Aufzug", False),
        ("coche automóvil pan mesa gafas", False),
        ("狗 動物 USB", False),
    ],
)
def test_the_words_tell_whether_pairs_are_english(terms, english):
    assert (
        look_english(make_pairs((a, b, "x") for a, b in combinations(terms.split(), 2))) == english
    )


def test_a_spanish_model_merges_spanish_synonyms(spanish):
    assert lexrel.load(spanish).synonyms(TERMS) == PAIRS


def test_a_folder_that_records_no_language_is_judged_by_its_pairs(spanish, tmp_path):
    lexrel.load(spanish).save(older := tmp_path / "older")
    description = json.loads((older / "model.json").read_text())
    assert description.pop("judge") == {"english": False}
    (older / "model.json").write_text(json.dumps(description))
    assert lexrel.load(older).synonyms(TERMS) == PAIRS
    lexrel.load(older).save(older, overwrite=True)
    assert json.loads((older / "model.json").read_text())["judge"] == {"english": False}


def test_related_needs_the_users_words_and_no_word_class(spanish):
    relator = lexrel.load(spanish)
    assert [a.right for a in relator.related("coche", "synonym", candidates=TERMS)] == ["automóvil"]
    with pytest.raises(LexrelError, match=r"built-in words are English.*--words"):
        relator.related("coche", "synonym")
    with pytest.raises(LexrelError, match="--pos needs the English lexicon"):
        relator.related("coche", "synonym", candidates=TERMS, pos="noun")


def test_a_correction_covers_no_english_plural(spanish):
    relator = lexrel.load(spanish, corrections=[("pie", "pata", "synonym")])
    assert relator.predict("pata", "pie").source == "correction"
    assert relator.predict("pata", "pies").source == "model"


@pytest.mark.parametrize("keep_stop_words", [True, False])
def test_english_function_words_are_terms_like_any_other(spanish, keep_stop_words, capsys):
    groups = [["Not", "Elend"], ["barco a vapor", "vapor"]]
    relator = lexrel.load(spanish, corrections=[(*pair, "synonym") for pair in groups])
    assert relator.synonyms([*groups[0], *groups[1]], 1, keep_stop_words=keep_stop_words) == groups
    assert ("only English stop words" in capsys.readouterr().err) != keep_stop_words


@pytest.mark.parametrize(
    ("left", "right", "unsafe"),
    [
        ("botella 500 ml", "botella 750 ml", True),
        ("botella 500 ml", "botella 500 l", True),
        ("Größe M", "Größe XL", True),
        ("vitamina c", "vitamina d", True),
        ("iPhone 15", "iPhone 15 Pro", True),
        ("iPhone", "iPhone 15", True),
        ("星期一", "星期二", True),
        ("cuero de zapatos", "zapatos de cuero", True),
        ("coche", "automóvil", False),
        ("Sofa 3 Sitze", "Couch 3 Sitze", False),
        ("star-trek", "Star Trek", False),
        ("星期一", "周一", False),
        ("一般", "普通", False),
        ("狗", "犬", False),
        ("किताब", "पुस्तक", False),
        ("หนังสือ", "ตำรา", False),
    ],
)
def test_numbers_codes_and_word_order_keep_terms_apart_in_any_language(left, right, unsafe):
    assert (
        is_unsafe_in_any_language(left, right) == is_unsafe_in_any_language(right, left) == unsafe
    )


def test_a_pair_in_a_crowd_of_equally_near_terms_has_no_margin():
    noise = np.random.default_rng(0).normal(size=(10, 200))
    centres = np.eye(200)[[0] * 8 + [1] * 2]
    rows = unit_length((centres + 0.02 * noise).astype(np.float32))
    for listed, pair in ((rows, (8, 9)), (rows[-3:], (1, 2))):
        found = cosines_and_margins(listed)
        assert found.pop(pair) == pytest.approx((0.92, 0.92), abs=0.05)
        assert max(margin for _, margin in found.values()) < 0.1


@pytest.mark.parametrize("arch", ["fusion", "finetuned", "best"])
def test_a_script_that_a_transformer_cannot_read_gets_a_warning_and_no_confidence(
    arch, tiny_encoder, tiny_cross_encoder, capsys
):
    relator = lexrel.train(
        toy.antonym_pairs().head(60),
        arch=arch,
        vectors=None if arch == "finetuned" else f"hf:{tiny_encoder}",
        cross_encoder=CrossEncoderSettings(model=str(tiny_cross_encoder), layer=1),
        settings={} if arch == "fusion" else {"max_epochs": 1},
    ).model
    assert relator.predict("T0P0", "café").probability != 0.5
    assert "cannot read" not in capsys.readouterr().err
    assert relator.predict("горячий", "t0p0").probability == 0.5
    assert "cannot read the script of 'горячий'" in capsys.readouterr().err


def test_the_ready_model_names_the_multilingual_one_and_is_unsure_of_another_script(capsys):
    answer = lexrel.load().predict("热", "冷")
    assert (answer.relation, answer.probability) == ("other", 0.2)
    assert "--model multilingual" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "english"), [("fusion", True), ("multilingual", False)])
def test_a_shipped_model_records_its_language(name, english):
    assert json.loads((READY / name / "model.json").read_text())["judge"]["english"] == english
