"""The tree of a SKOS file, in Turtle or RDF/XML. Nothing that the file refers to is fetched."""

import io
import logging
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

import rdflib
from rdflib import RDF, RDFS, SKOS, Graph, Literal, Namespace

from lexrel.errors import LexrelError
from lexrel.pairs.formats.rows import TableError
from lexrel.pairs.formats.source import Source
from lexrel.pairs.formats.tree.nodes import Node, Nodes, Tree, check_limit, checked_name, named
from lexrel.progress import first_few

SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_ISO = Namespace("http://purl.org/iso25964/skos-thes#")
_BROADER, _NARROWER = (
    [SKOS[way], *(_ISO[way + kind] for kind in ("Generic", "Partitive", "Instantial"))]
    for way in ("broader", "narrower")
)


class Concepts(NamedTuple):
    # Every statement of the file, in its order, and the prefixes that it declared.
    statements: list[tuple[Any, Any, Any]]
    prefixes: list[tuple[str, Any]]
    # Each term's concept.
    of_term: dict[str, Any]
    # The language of the labels that were taken, or None if they had no tag.
    language: str | None


class _Statements(Graph):
    """Keeps what the parser finds in a list. A store's indexes would double the time."""

    def __init__(self) -> None:
        super().__init__(bind_namespaces="none")
        self.found: list[tuple[Any, Any, Any]] = []
        self._concepts, self._typed = set[Any](), (RDF.type, SKOS.Concept)

    def add(self, triple: Any) -> "_Statements":
        self.found.append(triple)
        if triple[1:] == self._typed:
            self._concepts.add(triple[0])
            check_limit(len(self._concepts))
        return self


@contextmanager
def as_written() -> Iterator[None]:
    """Keep rdflib from rewriting literals, and from logging a traceback for a mistyped one."""
    logger, normalised = logging.getLogger("rdflib.term"), rdflib.NORMALIZE_LITERALS
    was_disabled, logger.disabled, rdflib.NORMALIZE_LITERALS = logger.disabled, True, False
    try:
        yield
    finally:
        logger.disabled, rdflib.NORMALIZE_LITERALS = was_disabled, normalised


def _parsed(source: Source) -> _Statements:
    # XML names its own encoding.
    is_xml, graph = source.format == "XML", _Statements()
    content = io.BytesIO(source.stream.read() if is_xml else source.whole_text().encode())
    try:
        with as_written():
            # Relative IRIs would otherwise take in the path of the user's folder.
            graph.parse(content, publicID="file:///", format="xml" if is_xml else "turtle")
    except LexrelError:
        raise
    except Exception as error:  # rdflib passes on whatever its parsers raise
        said = " ".join(str(error).split())[:200]
        raise TableError(f"this {source.format} is not readable as RDF: {said}") from None
    return graph


def _language(label: Literal) -> str:
    return (label.language or "").lower()


def read_skos(source: Source, language: str | None) -> Tree:
    graph = _parsed(source)
    said: dict[Any, list[tuple[Any, Any]]] = defaultdict(list)
    for subject, predicate, value in graph.found:
        said[predicate].append((subject, value))
    links = [link for name in _BROADER for link in said[name]]
    links += [link[::-1] for name in _NARROWER for link in said[name]]
    links = links or said[SKOS.broaderTransitive]
    # A concept need not be typed as one, but a scheme or a collection is none.
    kinds = {
        kind: dict[Any, None]() for kind in (SKOS.Concept, SKOS.ConceptScheme, SKOS.Collection)
    }
    for subject, kind in said[RDF.type]:
        kinds.get(kind, {})[subject] = None
    concepts, *other = kinds.values()
    tops = [link[:1] for link in said[SKOS.topConceptOf]] + [
        n[1:] for n in said[SKOS.hasTopConcept]
    ]
    concepts |= {
        one: None for one in chain(*links, *tops) if not any(one in kind for kind in other)
    }
    forms, labels = dict(said[SKOS_XL.literalForm]), dict[Any, list[Literal]]()
    indirect = [(concept, forms.get(label)) for concept, label in said[SKOS_XL.prefLabel]]
    for given in (said[SKOS.prefLabel] + indirect, said[RDFS.label]):
        unlabelled = concepts.keys() - labels.keys()
        for concept, label in given:
            if concept in unlabelled and isinstance(label, Literal) and label.strip():
                labels.setdefault(concept, []).append(label)
    if not labels:
        raise TableError(f"this is {source.format}, but it has no SKOS concept with a label")
    tags = Counter(tag for own in labels.values() for tag in dict.fromkeys(map(_language, own)))
    # English wins among the languages that at least half of the concepts have.
    english = (t for t, count in tags.most_common() if t[:2] == "en" and 2 * count >= len(labels))
    tag = language.lower() if language else next(english, tags.most_common(1)[0][0])
    choice = f"--language chooses among {first_few([*tags])}"
    if not any(own.split("-")[0] in ("", tag.split("-")[0]) for own in tags):
        raise TableError(f"no label is in {tag!r}; {choice}")
    if len(tags) > 1 and not language:
        source.note([], f"the labels in {tag!r} are read; {choice}")

    def name(concept: Any) -> str:
        def fit(label: Literal) -> tuple[bool, ...]:
            own = _language(label)
            return own == tag, own.split("-")[0] == tag.split("-")[0], not own

        return checked_name(" ".join(max(labels[concept], key=fit).split()), 0)

    nodes: Nodes = {concept: Node(name(concept), []) for concept in concepts if concept in labels}
    for concept, parent in links:
        if concept in nodes and parent in nodes:
            nodes[concept].parents.append(parent)
    if unnamed := [str(concept) for concept in concepts if concept not in nodes]:
        source.note([], f"these have no label, and so are no terms: {first_few(unnamed)}")
    parents, terms = named(nodes)
    of_term = {terms[concept]: concept for concept in reversed(nodes)}
    return Tree(parents, Concepts(graph.found, [*graph.namespaces()], of_term, tag or None))
