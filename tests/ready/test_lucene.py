"""The synonyms file in Lucene, which analyses text for Solr, Elasticsearch and OpenSearch."""

import random
import re
import shutil
import subprocess
from itertools import chain, permutations, product
from pathlib import Path
from xml.etree import ElementTree

import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.formats.solr import Rule, has_stop_word, is_erased, parse_rule, write_synonyms

JARS = [
    str(jar)
    for name in ("core", "analyzers-common")
    for jar in Path("/usr/share/java").glob(f"lucene-{name}-8*.jar")
]
RECIPE = Path("docs/query-expansion.md").absolute()
AWKWARD = (
    "+\nplus\n@\nat\nIT\ninformation technology\nME\nMaine\nLED\nlight-emitting diode\n"
    "c++\ncpp\n20%\n20 percent\nchest of drawers\ndresser\n"
    "e-mail\nelectronic mail\nTV\ntelevision\n"
)
needs_lucene = pytest.mark.skipif(
    not (JARS and shutil.which("javac")), reason="needs liblucene8-java and a JDK"
)


def lucene(*arguments, lines):
    java = ["java", "-cp", ":".join(JARS), Path(__file__).with_name("Lucene.java"), *arguments]
    return subprocess.check_output(java, input=lines.encode()).decode().split("\n")[:-1]


def solr_steps():
    """The recipe's analyser for queries, with Lucene's names for Solr's factories."""
    [field] = re.findall(r"```xml\n(.*?)```", RECIPE.read_text(), re.S)
    for step in ElementTree.fromstring(field).find("analyzer[@type='query']"):
        name = re.fullmatch(r"solr\.(\w+?)(?:Tokenizer|Filter)Factory", step.attrib.pop("class"))[1]
        settings = " ".join([name, *chain(*step.attrib.items())])
        yield settings.replace("solr.", "org.apache.lucene.analysis.standard.")


def test_terms_that_would_spoil_the_file_are_left_out_and_named(command):
    outcome = command("synonyms", "-", stdin=AWKWARD)
    assert outcome.out == "e-mail, electronic mail\nTV, television\n"
    assert "'+', '@', 'at', 'IT', 'ME', 'c++', '20%'" in outcome.notes
    assert "--keep-stop-words): 'chest of drawers'" in outcome.notes
    kept = command("synonyms", "-", "--keep-stop-words", stdin=AWKWARD).out
    assert kept == "chest of drawers, dresser\n" + outcome.out


@needs_lucene
def test_the_recipes_analyser_adds_synonyms_and_nothing_to_common_words(command):
    command("synonyms", "-", "--output", "synonyms.txt", stdin=AWKWARD)
    assert lucene("rejected", lines=Path("synonyms.txt").read_text()) == []
    expected = {
        "send me one": "send me one",
        "she led 20 people": "she led 20 people",
        "fix it": "fix",
        "vitamin c": "vitamin c",
        "the new tv": "new television tv",
        "E-Mail": "electronic e mail mail",
    }
    assert lucene("tokens", *solr_steps(), lines="\n".join(expected)) == [*expected.values()]


@needs_lucene
def test_every_term_that_is_kept_loads_behind_a_stop_filter(tmp_path):
    parts = [*"ab1 -.,':_&/+%é猫²½😀", "\u2019", "\u0301", "of", "The", "IN", "it", "to "]
    generator = random.Random(0)
    terms = {"".join(generator.choices(parts, k=generator.randint(1, 5))) for _ in range(20_000)}
    kept = sorted(term.strip() for term in terms if not (is_erased(term) or has_stop_word(term)))
    assert len(kept) > 4000
    write_synonyms(tmp_path / "rules", [Rule(["lamp", t]) for t in [*kept, "&", "one of two"]])
    rejected = lucene("rejected", lines=(tmp_path / "rules").read_text(encoding="utf-8"))
    assert rejected == ["lamp, &", "lamp, one of two"]


@needs_lucene
def test_lucene_reads_every_term_as_it_was_written(tmp_path):
    signs = ["#", ",", "=>", "\\", "=", ">", " é "]
    groups = [[f"{a}{b}x", f"y{a}{b}".strip(), f"p{a}q{b}r"] for a, b in product(signs, repeat=2)]
    groups = [[term.strip() for term in group] for group in groups]
    write_synonyms(tmp_path / "rules", map(Rule, groups))
    read = lucene("mappings", lines=(tmp_path / "rules").read_text(encoding="utf-8"))
    expected = ["\t".join(pair) for group in groups for pair in permutations(group, 2)]
    assert sorted(read) == sorted(expected)


@needs_lucene
def test_rules_are_read_as_lucene_reads_them():
    parts = [*"aabbé,,  \t#=>", "=>", "\\", "\\,", "\\\\", "\u00a0"]
    generator = random.Random(0)
    lines = {
        "x" + "".join(generator.choices(parts, k=generator.randint(0, 9))) for _ in range(4000)
    }
    read, refused = [], []
    for line in sorted(lines):
        try:
            read.append((line, parse_rule(line)))
        except LexrelError:
            refused.append(line)
    assert min(len(read), len(refused)) > 200
    expected = [
        "\t".join(pair)
        for _, (inputs, outputs, _) in read
        for pair in (product(inputs, outputs) if outputs else permutations(inputs, 2))
    ]
    assert lucene("mappings", lines="\n".join(line for line, _ in read)) == expected
    # Lucene passes over an arrow with nothing on one side, which can only be a slip.
    stricter = set(refused) - set(lucene("rejected", lines="\n".join(refused)))
    assert [line for line in stricter if not re.search(r"=>(?:,*$|=>)|^x?,*$", line)] == []


@needs_lucene
def test_a_misspelt_query_finds_the_right_word_and_not_the_other_way_round(command):
    Path("old.txt").write_text("umbrella, gamp\n")
    command("synonyms", "-", "--existing", "old.txt", "--output", "synonyms.txt", stdin="umbrela")
    found = lucene("tokens", *solr_steps(), lines="umbrela\numbrella")
    assert [set(each.split()) for each in found] == [{"umbrella", "gamp"}] * 2
