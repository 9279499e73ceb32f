import sys
from pathlib import Path

import pytest
import rdflib
from rdflib.namespace import RDF, SKOS

import lexrel
from lexrel.uses.taxonomy.outputs import draw_tree, write_taxonomy
from lexrel.uses.taxonomy.placing import Placement
from lexrel.vectors.writer import write_word2vec
from tests import toy

MARKUP = '</bdi><img id="injected" src=x>&amp; $items'
QUOTED = 'a "b" \\n c\\> . <d> é 🙂'
ROWS = [
    Placement("alone", None, 0),
    Placement("Home", None, 0),
    Placement("Chairs", "Home", 0.9),
    Placement("Café Stools", "Chairs", 0.31),
    Placement(MARKUP, "Café Stools", 0.8),
    Placement(QUOTED, "Home", 1),
]


def test_it_prints_a_table_of_the_terms_as_they_are_spelt(command):
    outcome = command("taxonomy", "-", "--root", "trees", stdin="Term,Count\nOaks,3\nTREE,5\n")
    assert [row[:2] for row in outcome.rows] == [["term", "parent"], ["Oaks", "TREE"], ["TREE", ""]]
    assert float(outcome.rows[1][2]) > 0.5
    assert "1 of 2 terms have a parent" in outcome.notes


def test_beside_a_list_the_encoding_is_not_that_of_the_tree(command):
    Path("terms.txt").write_bytes("café".encode("cp1252"))
    Path("tree.tsv").write_bytes("café\tshop".encode())
    outcome = command("taxonomy", "terms.txt", "--existing", "tree.tsv", "--encoding", "cp1252")
    assert [row[0] for row in outcome.rows] == ["term", "café", "shop"]


def test_on_a_terminal_it_draws_the_tree(command, monkeypatch):
    Path("tree.txt").write_text("plant > tree\n")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    asked = "taxonomy", "-", "--existing", "tree.txt"
    assert command(*asked, stdin="oak").out == "plant\n└── tree\n    └── oak\n"
    assert command(*asked, "--output", "-", stdin="oak").rows[2] == ["tree", "plant", "1.0"]


def test_the_drawing_marks_doubts_and_ends_with_the_lone_terms():
    assert list(draw_tree(ROWS)) == [
        "Home",
        "├── Chairs",
        "│   └── Café Stools  (? 0.31)",
        f"│       └── {MARKUP}",
        f"└── {QUOTED}",
        "alone",
    ]


def test_a_term_with_two_parents_is_drawn_under_both_and_its_children_once():
    edges = [("a", None), ("b", None), ("c", "a"), ("c", "b"), ("d", "c")]
    drawn = draw_tree([Placement(*edge, 1) for edge in edges])
    assert list(drawn) == ["a", "└── c", "    └── d", "b", "└── c"]


def test_skos_reads_back_as_the_same_tree(tmp_path):
    write_taxonomy(tmp_path / "tree.TTL", ROWS)
    graph = rdflib.Graph().parse(tmp_path / "tree.TTL", format="turtle")
    label = {c: str(graph.value(c, SKOS.prefLabel)) for c in graph.subjects(RDF.type, SKOS.Concept)}
    found = {name: label.get(graph.value(concept, SKOS.broader)) for concept, name in label.items()}
    assert found == {row.term: row.parent for row in ROWS}
    scheme = graph.value(predicate=RDF.type, object=SKOS.ConceptScheme)
    assert {label[top] for top in graph.subjects(SKOS.topConceptOf, scheme)} == {"Home", "alone"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a file of terms"),
        (["terms.txt", "--existing", "ring.txt"], "ring.txt: the tree has a cycle"),
        (["terms.txt", "--root", "plant"], "the root 'plant' is not in the list"),
        (["terms.txt", "--existing", "ring.txt", "--output", "ring.txt"], "is also an input"),
        (["terms.txt", "--output", "a.tsv", "--review", "a.tsv"], "named for two outputs"),
        (["terms.txt", "--output", "a.json"], ".parquet, .ttl, .html"),
        (["long.txt"], "more than 25,000 terms"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(command, arguments, message):
    files = {"terms.txt": "oak\ntree\n", "ring.txt": "a > b\nb > a\n"}
    files["long.txt"] = "".join(f"term x{n}x\n" for n in range(25_001))
    for name, text in files.items():
        Path(name).write_text(text)
    assert message in command("taxonomy", *arguments).error
    assert {file.name: file.read_text() for file in Path().iterdir()} == files


def test_a_trained_model_serves_if_it_has_the_label(command, own):
    terms = "\n".join(toy.WORDS[:12])
    assert (
        "no label hypernym" in command("taxonomy", "-", "--model", own / "model", stdin=terms).error
    )
    # Each topic's first word is the parent of its others.
    pairs = [
        (a, b, "hypernym" if a[:-2] == b[:-2] and b.endswith("p0") else "other")
        for number, a in enumerate(toy.WORDS)
        for b in toy.WORDS[max(number - 7, 0) : number + 7]
        if a != b
    ]
    vectors = toy.vectors()
    vectors.matrix[:, 0] = [3 * word.endswith("p0") for word in vectors.words]
    write_word2vec(vectors, Path("toy.vec"))
    lexrel.train(pairs, arch="fusion-lite", vectors="toy.vec").model.save("model")
    rows = command("taxonomy", "-", "--model", "model", stdin=terms).rows[1:]
    expected = [[w, "" if w.endswith("p0") else f"{w[:-2]}p0"] for w in toy.WORDS[:12]]
    assert [row[:2] for row in rows] == expected
