"""Writes a taxonomy as a SKOS concept scheme, in Turtle."""

import re
from collections.abc import Sequence
from typing import IO, Any
from urllib.parse import quote

from rdflib import DC, DCTERMS, OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.plugins.serializers.turtle import TurtleSerializer

from lexrel.pairs.formats.tree.nodes import PATH_SIGN, Tree
from lexrel.uses.taxonomy.placing import Placement

_SCHEME, _TERMS = "urn:lexrel:taxonomy", "urn:lexrel:term:"
_NOT_IN_AN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`]')


class _Turtle(TurtleSerializer):
    """A Turtle serialiser that loses no digit of a number, and accepts malformed IRIs."""

    def label(self, node: Any, position: int) -> str:
        # The short form of a number that rdflib would write keeps only seven of its digits.
        if isinstance(node, Literal):
            return node.n3()
        # Some published IRIs hold a space or another sign that Turtle has no way to write.
        if isinstance(node, URIRef) and _NOT_IN_AN_IRI.search(node):
            node = URIRef(_NOT_IN_AN_IRI.sub(lambda sign: quote(sign[0]), node))
        return super().label(node, position)


def write_skos(
    stream: IO[bytes],
    rows: Sequence[Placement],
    existing: Tree,
    title: str,
    language: str,
    base: str | None,
) -> None:
    """Write the tree. If `existing` came from SKOS, its IRIs and its statements are kept."""
    graph, concepts = Graph(store="SimpleMemory"), dict[str, Any]()
    if old := existing.concepts:
        concepts |= old.of_term
        for prefix, namespace in old.prefixes:
            graph.bind(prefix, namespace, replace=True)
        for statement in old.statements:
            graph.add(statement)
    scheme = next(graph.subjects(RDF.type, SKOS.ConceptScheme), None)
    if scheme is None:
        scheme = next(graph.objects(None, SKOS.inScheme), URIRef(base or _SCHEME))
        graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    # Some thesaurus tools look for a scheme's label, and others for its title.
    if {SKOS.prefLabel, DCTERMS.title, DC.title, RDFS.label}.isdisjoint(graph.predicates(scheme)):
        for predicate in (SKOS.prefLabel, DCTERMS.title):
            graph.add((scheme, predicate, Literal(title, language)))

    stem = _TERMS if base is None else base if base.endswith(("/", "#", ":")) else f"{base}/"
    for term, parent, _ in (row for row in rows if row.term not in concepts):
        concept = URIRef(stem + quote(term, safe=""))
        while (concept, None, None) in graph:
            concept += "_"
        # `Men > Shoes` is only lexrel's way to tell that concept from the other one named Shoes.
        above = next(iter(existing.parents.get(term, ())), parent)
        label = Literal(term.removeprefix(f"{above}{PATH_SIGN}"), language)
        graph.add((concepts.setdefault(term, concept), SKOS.prefLabel, label))
    _state_both_ways(graph, SKOS.broader, SKOS.narrower)
    _state_both_ways(graph, SKOS.topConceptOf, SKOS.hasTopConcept)
    edges = {row[:2] for row in rows}
    # A correction may have taken an old edge away.
    for term, parents in existing.parents.items():
        for parent in (parent for parent in parents if (term, parent) not in edges):
            graph.remove((concepts[term], SKOS.broader, concepts[parent]))
            graph.remove((concepts[parent], SKOS.narrower, concepts[term]))
    stated = set(graph.subjects(SKOS.broader))
    for term, parent, _ in rows:
        is_old = concepts[term] in stated and parent in existing.parents.get(term, ())
        if parent is not None and not is_old:
            graph.add((concepts[term], SKOS.broader, concepts[parent]))
            graph.add((concepts[parent], SKOS.narrower, concepts[term]))
            graph.remove((concepts[term], SKOS.topConceptOf, None))
            graph.remove((None, SKOS.hasTopConcept, concepts[term]))
    for concept in concepts.values():
        graph.add((concept, RDF.type, SKOS.Concept))
    _put_in_schemes(graph, scheme)
    _Turtle(graph).serialize(stream)


def _put_in_schemes(graph: Graph, default: Any) -> None:
    """Put a concept that has no scheme in its parent's, and name the top concepts of each."""
    concepts = set(graph.subjects(RDF.type, SKOS.Concept))
    tops = (one for one in concepts if concepts.isdisjoint(graph.objects(one, SKOS.broader)))
    waiting = [(top, default) for top in sorted(tops, key=str)]
    for concept, inherited in waiting:
        if concept in concepts:
            concepts.remove(concept)
            stated = (graph.value(concept, way) for way in (SKOS.topConceptOf, SKOS.inScheme))
            scheme = next(filter(None, stated), inherited)
            graph.add((concept, SKOS.inScheme, scheme))
            waiting += [(below, scheme) for below in graph.objects(concept, SKOS.narrower)]
            if not (graph.value(concept, SKOS.broader) or graph.value(concept, OWL.deprecated)):
                graph.add((concept, SKOS.topConceptOf, scheme))
                graph.add((scheme, SKOS.hasTopConcept, concept))


def _state_both_ways(graph: Graph, one: URIRef, other: URIRef) -> None:
    """Add the inverse of each statement made with either of two inverse predicates.

    Thesaurus tools walk down from the scheme, and infer no statement from its inverse.
    """
    links = [*graph.subject_objects(one), *(pair[::-1] for pair in graph.subject_objects(other))]
    for lower, upper in links:
        if not any(isinstance(end, Literal) for end in (lower, upper)):
            graph.add((lower, one, upper))
            graph.add((upper, other, lower))
