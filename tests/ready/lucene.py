"""Runs Lucene, the core of Solr, Elasticsearch and OpenSearch, with the recipe's settings."""

import re
import shutil
import subprocess
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

import pytest

JARS = [
    str(jar)
    for name in ("core", "analyzers-common")
    for jar in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")
]
RECIPE = Path("docs/query-expansion.md").absolute()
needs_lucene = pytest.mark.skipif(
    not (JARS and shutil.which("javac")), reason="needs liblucene8-java and a JDK"
)


def lucene(*arguments, lines):
    java = ["java", "-cp", ":".join(JARS), Path(__file__).with_name("Lucene.java"), *arguments]
    return subprocess.check_output(java, input=lines.encode()).decode().split("\n")[:-1]


def analyser(kind):
    """The recipe's analyser for the index or for a query, with Lucene's names for the factories."""
    [field] = re.findall(r"```xml\n(.*?)```", RECIPE.read_text(), re.S)
    steps = []
    for step in ElementTree.fromstring(field).find(f"analyzer[@type='{kind}']"):
        name = re.fullmatch(r"solr\.(\w+?)(?:Tokenizer|Filter)Factory", step.attrib.pop("class"))[1]
        steps.append(" ".join([name, *chain(*step.attrib.items())]))
    return ",".join(steps).replace("solr.", "org.apache.lucene.analysis.standard.")


def hits(*searches):
    """Each search is (files of rules, documents, queries). Yields, for each file of each search,
    the set of (query, "and" or "phrase", document) that match.
    """
    lines = "\n".join("\t".join(map("|".join, search)) for search in searches)
    found = iter(lucene("hits", analyser("index"), analyser("query"), lines=lines))
    for files, documents, queries in searches:
        for _ in files:
            yield {
                (query, kind, documents[int(number)])
                for query in queries
                for kind in ("and", "phrase")
                for number in next(found).split()
            }
