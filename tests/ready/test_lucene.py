"""The synonyms file in Lucene, which analyses text for Solr, Elasticsearch and OpenSearch."""

import random
import re
from itertools import permutations, product
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.pairs.formats.solr import Rule, parse_rule, write_synonyms
from lexrel.uses.synonyms.analyser import has_stop_word, is_erased, tokens
from tests.ready.lucene import analyser, lucene, needs_lucene

AWKWARD = (
    "+\nplus\n@\nat\nIT\ninformation technology\nME\nMaine\nLED\nlight-emitting diode\n"
    "c++\ncpp\n20%\n20 percent\nchest of drawers\ndresser\n"
    "e-mail\nelectronic mail\nTV\ntelevision\n"
)


def test_terms_that_would_spoil_the_file_are_left_out_and_named(command):
    outcome = command("synonyms", "-", stdin=AWKWARD)
    plain = "e-mail, electronic mail\nTV, television\n"
    assert outcome.out == "chest of drawers, dresser\n" + plain
    assert "'+', '@', 'at', 'IT', 'ME', 'c++', '20%'" in outcome.notes
    assert command("synonyms", "-", "--keep-stop-words", stdin=AWKWARD).out == outcome.out
    filtered = command("synonyms", "-", "--no-keep-stop-words", stdin=AWKWARD)
    assert filtered.out == plain and "for their stop words: 'chest of drawers'" in filtered.notes


def test_a_phrase_is_left_out_too_if_it_needs_a_sign_that_is_erased():
    signed = ["20% off", "20 % off", "$20 gift card", "€5 note", '9" tin', "6' pole", "c++ book"]
    signed += ["c# jobs", "learn .net", "<5 kg", "-5 degrees", "90° bend", "grade a+ eggs", "CO₂"]
    plain = ["salt & pepper", "t-shirt", "men's boots", "80's music", "jeans - blue", "1.5 l jug"]
    assert [term for term in signed + plain if is_erased(term)] == signed


@needs_lucene
def test_the_recipes_analyser_adds_synonyms_and_nothing_to_common_words(command):
    command("synonyms", "-", "--output", "synonyms.txt", "--no-keep-stop-words", stdin=AWKWARD)
    assert lucene("rejected", lines=Path("synonyms.txt").read_text()) == []
    expected = {
        "send me one": "send me one",
        "she led 20 people": "she led 20 people",
        "fix it": "fix it",
        "vitamin c": "vitamin c",
        "the new tv": "the new television tv",
        "E-Mail": "electronic e mail mail",
    }
    assert lucene("tokens", analyser("query"), lines="\n".join(expected)) == [*expected.values()]


@needs_lucene
def test_every_term_that_is_kept_loads_behind_a_stop_filter(tmp_path):
    parts = [*"ab1 -.,':_&/+%é猫²½😀", "\u2019", "\u0301", "of", "The", "IN", "it", "to "]
    generator = random.Random(0)
    terms = {"".join(generator.choices(parts, k=generator.randint(1, 5))) for _ in range(30_000)}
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
def test_a_term_is_cut_into_the_tokens_that_lucene_gives():
    parts = [*"abZ19 -.,;':_&/+%éß猫のカ²😀®", "\u2019", "\u0301"]
    generator = random.Random(0)
    terms = [
        "a" + "".join(generator.choices(parts, k=generator.randint(1, 6))) for _ in range(9999)
    ]
    expected = lucene("tokens", analyser("index"), lines="\n".join(terms))
    assert [(term, " ".join(tokens(term))) for term in terms] == [
        *zip(terms, expected, strict=True)
    ]
