"""SKOS, as lexrel reads it and as a thesaurus tool finds it after lexrel has written it."""

from pathlib import Path

import pytest
from rdflib import DCTERMS, RDF, SKOS, Graph, Literal, URIRef
from rdflib.compare import to_isomorphic

import lexrel
from lexrel.errors import LexrelError
from lexrel.pairs.formats.tree import nodes
from tests.loopback import serve

PREFIXES = """# Our thesaurus
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix : <https://example.org/t/> .
"""
THESAURUS = f"""{PREFIXES}
:scheme a skos:ConceptScheme ; skos:prefLabel "Garden"@en ; skos:hasTopConcept :1, :2 .
:1 a skos:Concept ; skos:prefLabel "Pflanze"@de, "plant"@en ; skos:narrower :3 .
:2 a skos:Concept ; skos:prefLabel "timber"@en, "Holz"@de ; skos:notation "007"^^xsd:integer .
:3 a skos:Concept ; skos:prefLabel "tree"@en, "Baum"@de ; skos:broader :2 ;
    skos:altLabel "arbor"@en ; :height "1.23456789012"^^xsd:double ; :seen "May"^^xsd:date ;
    skos:note [ :text "Two\\nlines" ] .
"""
TREE = {"plant": [], "timber": [], "tree": ["timber", "plant"]}
XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE rdf:RDF {} [<!ENTITY skos "http://www.w3.org/2004/02/skos/core#"> {}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="&skos;">
  <skos:Concept rdf:about="#a"><skos:prefLabel>Caf\xe9
    tables{}</skos:prefLabel><skos:broader rdf:resource="#b"/></skos:Concept>
  <rdf:Description rdf:about="#b"><skos:prefLabel>Tables</skos:prefLabel></rdf:Description>
</rdf:RDF>
"""


def written(command, *arguments, terms=""):
    given = ["-"] if terms else []
    outcome = command(
        "taxonomy", *given, *arguments, "--output", "out.ttl", "--overwrite", stdin=terms
    )
    assert not outcome.error
    return Graph().parse("out.ttl")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_broader_and_narrower_both_give_parents(read, encoding, capsys):
    assert read(THESAURUS, encoding) == TREE
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.parametrize("syntax", ["xml", "pretty-xml", "nt", "longturtle"])
def test_each_syntax_gives_the_same_tree(read, syntax):
    found = read(Graph().parse(data=THESAURUS).serialize(format=syntax))
    assert {term: {*parents} for term, parents in found.items()} == {t: {*TREE[t]} for t in TREE}


def test_a_language_can_be_chosen(read):
    assert [*read(THESAURUS, language="DE")] == ["Pflanze", "Holz", "Baum"]
    with pytest.raises(LexrelError, match="no label is in 'fr'; --language chooses among 'de'"):
        read(THESAURUS, language="fr")
    assert [*read(THESAURUS.replace("@en", "@fi").replace(', "plant"@fi', ""))][2] == "Baum"


def test_xml_names_its_own_encoding(read):
    assert read(XML.format("", "", ""), "latin-1") == {"Café tables": ["Tables"], "Tables": []}


def test_labels_of_skos_xl_and_concepts_with_none(read, capsys):
    text = PREFIXES + ':a xl:prefLabel [ xl:literalForm "oak" ] ; skos:broader :elsewhere .'
    assert read(text) == {"oak": []}
    assert "so are no terms: 'https://example.org/t/elsewhere'" in capsys.readouterr().err


@pytest.mark.parametrize(
    "link", ["skos:broaderTransitive", "<http://purl.org/iso25964/skos-thes#broaderGeneric>"]
)
def test_other_links_to_a_parent(read, link):
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    text = f':a skos:prefLabel "Eiche"@de ; {label} "A1"@en ; {link} :b . :b {label} "Baum" .'
    assert read(PREFIXES + text) == {"Eiche": ["Baum"], "Baum": []}


def test_reading_fetches_nothing(read, tmp_path):
    (tmp_path / "more.txt").write_text("secret")
    with serve(tmp_path) as server:
        url, local = f"{server.url}/more.txt", (tmp_path / "more.txt").as_uri()
        entities = f'<!ENTITY far SYSTEM "{url}"> <!ENTITY near SYSTEM "{local}">'
        assert "Café tables" in read(
            XML.format(f'SYSTEM "{url}"', entities, "&far;&near;"), "latin-1"
        )
        imports = f"<{url}> <http://www.w3.org/2002/07/owl#imports> <{url}> ."
        assert read(THESAURUS + imports) == TREE
        with pytest.raises(LexrelError, match="can't tell"):
            read(f'{{"@context": "{url}", "@id": "a", "prefLabel": "oak", "inScheme": "b"}}')
        assert server.requests == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (THESAURUS[:-30], "this Turtle is not readable as RDF"),
        (XML.format("", "", "")[:-20], "this XML is not readable as RDF"),
        (PREFIXES + ":a :b :c .", "no SKOS concept with a label"),
        ("<?xml version='1.0'?><categories><category/></categories>", "no SKOS concept"),
        (THESAURUS + ":1 skos:broader :3 .", "the tree has a cycle"),
    ],
    ids=range(5),
)
def test_what_is_no_thesaurus_is_refused(read, text, message):
    with pytest.raises(LexrelError, match=f"tree.txt: .*{message}"):
        read(text)


def test_parsing_stops_at_the_limit(read, monkeypatch):
    monkeypatch.setattr(nodes, "MAX_TERMS", 2)
    with pytest.raises(LexrelError, match="more than 2 terms"):
        read(THESAURUS + "not Turtle")


def test_a_new_scheme_has_what_a_thesaurus_tool_looks_for(command):
    Path("tree.txt").write_text("Men > Shoes\nWomen > Shoes\nWomen > Hats & Caps\n")
    base = "https://example.org/shop/"
    graph = written(command, "--existing", "tree.txt", "--base", base)
    [scheme] = graph.subjects(RDF.type, SKOS.ConceptScheme)
    assert graph.value(scheme, SKOS.prefLabel) == graph.value(scheme, DCTERMS.title)
    assert graph.value(scheme, SKOS.prefLabel).language == "en"
    concepts = set(graph.subjects(RDF.type, SKOS.Concept))
    assert all(concept.startswith(base) for concept in concepts)
    assert concepts == set(graph.subjects(SKOS.inScheme, scheme))
    tops = set(graph.objects(scheme, SKOS.hasTopConcept))
    assert (
        tops
        == set(graph.subjects(SKOS.topConceptOf))
        == {URIRef(base + n) for n in ("Men", "Women")}
    )
    below = {low for top in tops for low in graph.objects(top, SKOS.narrower)}
    assert below == concepts - tops == set(graph.subjects(SKOS.broader))
    labels = sorted(graph.value(concept, SKOS.prefLabel) for concept in below)
    assert labels == [Literal(name, "en") for name in ("Hats & Caps", "Shoes", "Shoes")]


def test_two_trees_with_their_own_bases_share_nothing(command):
    Path("tree.txt").write_text("Möbel > Stühle\n", encoding="utf-8")
    one = written(command, "--existing", "tree.txt", "--base", "urn:one:", "--language", "de")
    other = written(command, "--existing", "tree.txt", "--base", "https://example.org/two")
    assert set(one.subjects()).isdisjoint(other.subjects())
    assert {label.language for label in one.objects(None, SKOS.prefLabel)} == {"de"}


def test_a_thesaurus_keeps_its_statements_and_gains_the_new_terms(command):
    Path("old.ttl").write_text(THESAURUS)
    graph = written(command, "--existing", "old.ttl", terms="oak")
    for name in ("note", "seen"):
        assert any(predicate.endswith(name) for predicate in graph.predicates())
    old = Graph().parse("old.ttl")
    assert all(s in graph for s in old if all(isinstance(part, URIRef | Literal) for part in s))
    assert '"007"' in Path("out.ttl").read_text()
    oak = graph.value(None, SKOS.prefLabel, Literal("oak", "en"))
    assert graph.value(oak, SKOS.broader) == URIRef("https://example.org/t/3")
    [scheme] = graph.subjects(RDF.type, SKOS.ConceptScheme)
    assert graph.value(oak, SKOS.inScheme) == scheme == URIRef("https://example.org/t/scheme")
    Path("out.ttl").rename("again.ttl")
    assert to_isomorphic(written(command, "--existing", "again.ttl")) == to_isomorphic(graph)


def test_a_new_root_takes_the_place_of_the_top_concepts(command):
    Path("old.ttl").write_text(THESAURUS)
    graph = written(command, "--existing", "old.ttl", "--root", "nature", terms="nature")
    [top] = graph.objects(None, SKOS.hasTopConcept)
    assert [*graph.subjects(SKOS.topConceptOf)] == [top]
    assert len([*graph.objects(top, SKOS.narrower)]) == 2


def test_only_what_is_true_is_added_to_a_thesaurus(command):
    Path("old.ttl").write_text(
        PREFIXES
        + """:s1 a skos:ConceptScheme ; skos:hasTopConcept :a . :a skos:prefLabel "tool" .
        :s2 a skos:ConceptScheme . :p skos:topConceptOf :s2 ; skos:prefLabel "plant" .
        :q skos:broader :p ; skos:prefLabel "tree" ; skos:narrower :c .
        :c a skos:Collection ; skos:prefLabel "trees by size" .
        :d a skos:Concept ; skos:prefLabel "old" ;
            <http://www.w3.org/2002/07/owl#deprecated> true ."""
    )
    graph = written(command, "--existing", "old.ttl")

    def found(predicate):
        return {(one[-1], other[-2:]) for one, other in graph.subject_objects(predicate)}

    assert found(SKOS.topConceptOf) == {("a", "s1"), ("p", "s2")}
    assert found(SKOS.inScheme) == {("a", "s1"), ("p", "s2"), ("q", "s2"), ("d", "s1")}


def test_an_iri_with_a_space_is_written_as_turtle_allows(command):
    Path("old.rdf").write_bytes(XML.format("", "", "").replace("#b", "#b c").encode("latin-1"))
    assert URIRef("file:///#b%20c") in written(command, "--existing", "old.rdf").subjects()


def test_a_new_concept_never_takes_an_old_iri(command):
    Path("old.ttl").write_text(THESAURUS)
    graph = written(command, "--existing", "old.ttl", "--base", "https://example.org/t/", terms="3")
    assert len(set(graph.subjects(RDF.type, SKOS.Concept))) == 4


def test_a_term_with_several_parents_has_a_row_for_each(command):
    Path("old.ttl").write_text(THESAURUS)
    outcome = command("taxonomy", "-", "--existing", "old.ttl", stdin="oak")
    edges = [["tree", "timber"], ["tree", "plant"], ["oak", "tree"]]
    assert [row[:2] for row in outcome.rows[3:]] == edges
    assert "2 of 4 terms have a parent" in outcome.notes
    rows = lexrel.load().taxonomy(existing="old.ttl", language="de")
    assert rows[2:] == [("Baum", "Holz", 1), ("Baum", "Pflanze", 1)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--base", "https://example.org/"], "--base is for SKOS"),
        (["--base", "my shop", "--output", "a.ttl"], "--base takes an IRI"),
        (["--base", "https://a.example/><b", "--output", "a.ttl"], "--base takes an IRI"),
        (["--language", "not a tag"], "--language takes a tag"),
    ],
)
def test_wrong_options(command, options, message):
    assert message in command("taxonomy", "-", *options, stdin="oak").error
