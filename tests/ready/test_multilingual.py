"""The shipped multilingual model, whose encoders are downloaded on first use."""

import pytest

import lexrel
from tests.api.test_languages import PAIRS, ROWS, TERMS


@pytest.fixture(scope="module")
def multilingual():
    return lexrel.load("multilingual")


@pytest.mark.parametrize(
    ("left", "right", "relation"),
    [
        ("heiß", "kalt", "antonym"),
        ("anfangen", "beginnen", "synonym"),
        ("Stuhl", "Möbel", "hypernym"),
        ("coche", "automóvil", "synonym"),
        ("animal", "perro", "hyponym"),
        ("cuchara", "democracia", "other"),
        ("快", "慢", "antonym"),
        ("蘋果", "水果", "hypernym"),
    ],
)
def test_plain_cases(multilingual, left, right, relation):
    assert multilingual.predict(left, right).relation == relation


@pytest.mark.parametrize(
    ("groups", "others"),
    [
        ([["Sofa", "Couch"], ["Arzt", "Doktor"]], "Montag Dienstag rot blau Hund Katze heiß kalt"),
        ([["coche", "automóvil"], ["alumno", "estudiante"]], "lunes martes perro gato mesa silla"),
        ([["自行車", "腳踏車"], ["高興", "快樂"]], "星期一 星期二 狗 貓 桌子 椅子 熱 冷"),
    ],
    ids=["german", "spanish", "chinese"],
)
def test_synonyms_are_merged_and_siblings_and_opposites_are_not(multilingual, groups, others):
    assert multilingual.synonyms([*groups[0], *groups[1], *others.split()]) == groups


@pytest.mark.parametrize(
    ("word", "opposite", "others"),
    [
        ("groß", "klein", "riesig Tisch"),
        ("rico", "pobre", "adinerado mesa"),
        ("快", "慢", "迅速 桌子"),
    ],
)
def test_related_searches_the_users_words(multilingual, word, opposite, others):
    found = multilingual.related(word, "antonym", 1, [opposite, *others.split()])
    assert [answer.right for answer in found] == [opposite]


@pytest.mark.parametrize(
    "edges",
    [
        pytest.param(
            {"Stuhl": "Möbel", "Bürostuhl": "Stuhl", "Apfel": "Obst"},
            marks=pytest.mark.xfail(strict=True, reason="it takes Apfel and Obst for synonyms"),
        ),
        {"Stuhl": "Möbel", "Bürostuhl": "Stuhl"},
        {"perro": "animal", "manzana": "fruta", "silla": "muebles", "silla de oficina": "silla"},
        {"狗": "動物", "蘋果": "水果", "椅子": "家具", "辦公椅": "椅子"},
    ],
    ids=["german", "german-furniture", "spanish", "chinese"],
)
def test_taxonomy_finds_plain_parents(multilingual, edges):
    rows = multilingual.taxonomy(sorted({*edges, *edges.values()}))
    assert {row.term: row.parent for row in rows}.items() >= edges.items()


def test_a_pair_that_does_not_stand_out_is_reviewed_and_not_merged(multilingual, tmp_path):
    terms = "schön hübsch reizend entzückend wunderschön attraktiv bezaubernd herrlich"
    assert multilingual.synonyms(terms.split(), review=tmp_path / "review.tsv") == []
    assert "near miss" in (tmp_path / "review.tsv").read_text()


def test_a_tree_keeps_words_apart_that_differ_in_an_accent_and_takes_corrections(multilingual):
    edges = {"año": "período", "ano": "orificio"}
    corrected = multilingual.corrected([(*edge, "hypernym") for edge in edges.items()])
    rows = corrected.taxonomy([*edges, *edges.values()])
    assert {row.term: row.parent for row in rows}.items() >= edges.items()


def test_words_in_a_script_that_it_cannot_read_are_not_merged(multilingual, capsys):
    assert multilingual.synonyms(["ᏣᎳᎩ", "ᎠᎹ", "Sofa", "Couch"]) == [["Sofa", "Couch"]]
    assert "cannot read the script" in capsys.readouterr().err


def test_it_reads_the_scripts_of_which_the_english_fusion_has_only_the_alphabets(multilingual):
    others = {
        "горячий",
        "ζεστός",
        "حار",
        "गरम",
        "ร้อน",
        "あつい",
        "コーヒー",
        "뜨거운",
        "热",
        "大人",
    }
    terms = others | {"café", "heiß", "5 µg"}
    assert multilingual.judge.unreadable(terms) == set()
    assert lexrel.load("fusion").judge.unreadable(terms) == others


def test_a_saved_copy_keeps_its_settings(multilingual, tmp_path):
    multilingual.save(tmp_path / "copy")
    assert lexrel.load(tmp_path / "copy").judge.settings == multilingual.judge.settings


TOO_FEW = pytest.mark.xfail(strict=True, reason="61 pairs are too few for fusion, in English too")


@pytest.mark.parametrize("step", [1, pytest.param(9, marks=TOO_FEW)])
def test_spanish_pairs_train_on_its_encoders_by_default(step, multilingual, capsys):
    rows = [row for n, row in enumerate(ROWS) if row[2] == "synonym" or n % step == 0]
    relator = lexrel.train(rows, refit=True).model
    assert "--multilingual" in capsys.readouterr().err
    assert relator.judge.sources.places() == multilingual.judge.sources.places()
    groups = relator.synonyms(TERMS)
    assert ["coche", "automóvil"] in groups and all(group in PAIRS for group in groups)


def test_a_model_with_no_label_for_unrelated_terms_does_not_merge_them():
    opposites = (
        "alto bajo; rico pobre; día noche; abrir cerrar; lleno vacío; amor odio; lento rápido; "
        "subir bajar; guerra paz; dulce amargo; ganar perder; claro oscuro"
    )
    rows = [(*pair, "synonym") for pair in PAIRS]
    rows += [(*pair.split(), "antonym") for pair in opposites.split("; ")]
    relator = lexrel.train(rows, refit=True).model
    terms = ["coche", "automóvil", "gato", "zumo", "gafas", "ordenador", "empezar", "ventana"]
    assert relator.synonyms(terms, 0.5) == [["coche", "automóvil"]]
