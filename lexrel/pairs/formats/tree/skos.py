"""Reads the tree of a SKOS file, in Turtle or RDF/XML. Nothing that it refers to is fetched."""

import io
import logging
from collections import Counter, defaultdict
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import rdflib
from rdflib import RDF, RDFS, SKOS, Graph, Literal, Namespace

from lexrel.errors import LexrelError
from lexrel.pairs.formats.rows import TableError
from lexrel.pairs.formats.source import Source
from lexrel.pairs.formats.tree.nodes import Node, Nodes, Tree, assign_terms, check_limit, check_name
from lexrel.progress import first_few

_SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_ISO = Namespace("http://purl.org/iso25964/skos-thes#")
# ISO 25964 refines each of these two SKOS properties into three.
_REFINEMENTS = ("Generic", "Partitive", "Instantial")
_BROADER = [SKOS.broader, *(_ISO[f"broader{kind}"] for kind in _REFINEMENTS)]
_NARROWER = [SKOS.narrower, *(_ISO[f"narrower{kind}"] for kind in _REFINEMENTS)]

# For each predicate, the subjects and objects of its statements, in the file's order.
_Index: TypeAlias = defaultdict[Any, list[tuple[Any, Any]]]


class Concepts(NamedTuple):
    """What is needed to write a SKOS file back with new terms, and to lose nothing from it."""

    # Every statement of the file, in its order, and the prefixes that it declared.
    statements: list[tuple[Any, Any, Any]]
    prefixes: list[tuple[str, Any]]
    # Each term's concept.
    of_term: dict[str, Any]
    # The language of the labels that were taken, or None if they had no tag.
    language: str | None


class _StatementList(Graph):
    """A graph that only lists what the parser finds. A store's indexes would double the time."""

    def __init__(self) -> None:
        super().__init__(bind_namespaces="none")
        self.statements: list[tuple[Any, Any, Any]] = []
        self._concepts, self._is_a_concept = set[Any](), (RDF.type, SKOS.Concept)

    def add(self, triple: Any) -> "_StatementList":
        self.statements.append(triple)
        # Concepts are counted here so that parsing stops as soon as there are too many.
        if triple[1:] == self._is_a_concept:
            self._concepts.add(triple[0])
            check_limit(len(self._concepts))
        return self


def _parse(source: Source) -> _StatementList:
    is_xml, graph = source.format == "XML", _StatementList()
    # XML names its own encoding, so its bytes are passed on as they are.
    content = io.BytesIO(source.stream.read() if is_xml else source.read_text().encode())
    # Keep rdflib from rewriting literals, and from logging a traceback for a mistyped one.
    logger = logging.getLogger("rdflib.term")
    previous = logger.disabled, rdflib.NORMALIZE_LITERALS
    logger.disabled, rdflib.NORMALIZE_LITERALS = True, False
    try:
        # Without a base, relative IRIs would take in the path of the user's folder.
        graph.parse(content, publicID="file:///", format="xml" if is_xml else "turtle")
    except LexrelError:
        raise
    except Exception as error:  # rdflib passes on whatever its parsers raise.
        cause = " ".join(str(error).split())[:200]
        raise TableError(f"this {source.format} is not readable as RDF: {cause}") from None
    finally:
        logger.disabled, rdflib.NORMALIZE_LITERALS = previous
    return graph


def read_skos(source: Source, language: str | None) -> Tree:
    """Read the concepts that have a label as terms, preferring the labels in `language`."""
    graph = _parse(source)
    index: _Index = defaultdict(list)
    for subject, predicate, value in graph.statements:
        index[predicate].append((subject, value))
    # Each link is a concept and its parent.
    links = [link for name in _BROADER for link in index[name]]
    links += [link[::-1] for name in _NARROWER for link in index[name]]
    links = links or index[SKOS.broaderTransitive]
    concepts = _find_concepts(index, links)
    if not (labels := _find_labels(index, concepts)):
        raise TableError(f"this is {source.format}, but it has no SKOS concept with a label")
    tag = _choose_language(source, labels, language)
    nodes: Nodes = {c: Node(_best_label(labels[c], tag), []) for c in concepts if c in labels}
    for concept, parent in links:
        if concept in nodes and parent in nodes:
            nodes[concept].parents.append(parent)
    if unnamed := [str(concept) for concept in concepts if concept not in nodes]:
        source.note([], f"these have no label, and so are no terms: {first_few(unnamed)}")
    parents, terms = assign_terms(nodes)
    # Of several concepts that have become one term, the first stands for it.
    of_term = {terms[concept]: concept for concept in reversed(nodes)}
    return Tree(parents, Concepts(graph.statements, [*graph.namespaces()], of_term, tag or None))


def _find_concepts(index: _Index, links: list[tuple[Any, Any]]) -> list[Any]:
    """List what is typed as a concept, and then what is used as one but has no such type."""
    typed = [subject for subject, kind in index[RDF.type] if kind == SKOS.Concept]
    containers = (SKOS.ConceptScheme, SKOS.Collection)
    excluded = {subject for subject, kind in index[RDF.type] if kind in containers}
    tops = [top for top, _ in index[SKOS.topConceptOf]]
    tops += [top for _, top in index[SKOS.hasTopConcept]]
    return [*dict.fromkeys(typed + [one for one in chain(*links, tops) if one not in excluded])]


def _find_labels(index: _Index, concepts: list[Any]) -> dict[Any, list[Literal]]:
    """Return each concept's preferred labels or, if it has none, its RDFS labels."""
    forms, labels = dict(index[_SKOS_XL.literalForm]), dict[Any, list[Literal]]()
    indirect = [(concept, forms.get(label)) for concept, label in index[_SKOS_XL.prefLabel]]
    for given in (index[SKOS.prefLabel] + indirect, index[RDFS.label]):
        unlabelled = set(concepts) - labels.keys()
        for concept, label in given:
            if concept in unlabelled and isinstance(label, Literal) and label.strip():
                labels.setdefault(concept, []).append(label)
    return labels


def _tag(label: Literal) -> str:
    """Return the label's language tag, such as `en-gb`. It is empty if the label has none."""
    return (label.language or "").lower()


def _choose_language(source: Source, labels: dict[Any, list[Literal]], wanted: str | None) -> str:
    """Return the `wanted` tag, else English if half of the concepts have it, else the commonest."""
    tags = Counter(tag for own in labels.values() for tag in dict.fromkeys(map(_tag, own)))
    english = (t for t, count in tags.most_common() if t[:2] == "en" and 2 * count >= len(labels))
    tag = wanted.lower() if wanted else next(english, tags.most_common(1)[0][0])
    choice = f"--language chooses among {first_few([*tags])}"
    if not any(own.split("-")[0] in ("", tag.split("-")[0]) for own in tags):
        raise TableError(f"no label is in {tag!r}; {choice}")
    if len(tags) > 1 and not wanted:
        source.note([], f"the labels in {tag!r} are read; {choice}")
    return tag


def _best_label(labels: list[Literal], tag: str) -> str:
    """Prefer a label with this very tag, then one in the same language, then one with no tag."""

    def preference(label: Literal) -> tuple[bool, ...]:
        own = _tag(label)
        return own == tag, own.split("-")[0] == tag.split("-")[0], not own

    return check_name(" ".join(max(labels, key=preference).split()), 0)
