"""What is given as a synonyms file is read as one only if it is in Solr's format."""

import json

import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.formats.solr import read_synonyms
from lexrel.pairs.formats.writer import write_rows

GROUPS = [["rug", "mat"], ["pan", "skillet"], ["pot", "saucepan"]]
RECORDS = [{"id": number, "words": group} for number, group in enumerate(GROUPS)]


def lines(template):
    return "".join(template.format(*group) + "\n" for group in GROUPS)


@pytest.mark.parametrize(
    ("text", "seems"),
    [
        (json.dumps(GROUPS), "JSON"),
        (json.dumps(RECORDS, indent=2), "JSON"),
        ("\n".join(map(json.dumps, RECORDS)), "JSON"),
        (json.dumps({"filter": {"synonyms": lines("{}, {}").splitlines()}}, indent=1), "JSON"),
        (json.dumps(dict(GROUPS)), "JSON"),
        (lines("-\n  - {}\n  - {}"), "YAML"),
        ("synonyms:\n" + lines('  - "{0}, {1} => {0}"'), "YAML"),
        ("---\n" + lines("{}: [{}, other]"), "YAML"),
        ("<?xml version='1.0'?>\n<synonyms/>\n", "XML"),
        (lines("<group><a>{}</a>, <a>{}</a></group>"), "XML"),
        (lines("s(100001,1,'{}',n,1,0)."), "WordNet's Prolog format"),
        (lines("{}\t{}"), "a table with tabs"),
        (lines("{};{}, other"), "a table with tabs"),
        ("term,synonyms\n" + lines("{},{}"), "a table with the header"),
        ("left,right,label\n" + lines("{},{},kin"), "a table with the header"),
        ("left,right,relation\n" + lines("{},{},kin"), "a table with the header"),
        ("Term, Synonyms\n" + lines("{}, {}"), "a table with the header"),
        (lines("{},{},antonym"), "a table of pairs"),
        (lines("{},{},0.93"), "a table of pairs"),
        (lines('"{}","{}"'), "CSV"),
        (lines('{} = ["{}", "other"]'), "a program's code"),
        (lines("{} > {}"), "a tree"),
        (lines("{}\n{}"), "a list of terms"),
    ],
)
def test_another_format_is_refused_and_named(tmp_path, text, seems):
    (tmp_path / "rules.txt").write_text(text)
    with pytest.raises(LexrelError, match=f"rules.txt.*: this is not a Solr file.* be {seems}"):
        read_synonyms(tmp_path / "rules.txt")


@pytest.mark.parametrize(("suffix", "seems"), [(".xlsx", "workbook"), (".parquet", "Parquet")])
def test_a_binary_table_is_refused_and_named(tmp_path, suffix, seems):
    write_rows(tmp_path / f"rules{suffix}", ["a", "b"], GROUPS)
    with pytest.raises(LexrelError, match=f"not a Solr file.*{seems}"):
        read_synonyms(tmp_path / f"rules{suffix}")


@pytest.mark.parametrize(
    "rule",
    [
        "left, right",
        "query, search",
        "word,term",
        "[sic], thus",
        "{x} => x",
        '"tv", "telly"',
        "-ve, negative",
        "16:9, widescreen",
        "re: => about",
        "rug,\tmat",
        "r&d; => research",
        "caf\ufffd, cafe",
    ],
)
def test_an_odd_rule_is_still_a_rule(tmp_path, rule):
    (tmp_path / "rules.txt").write_text(rule, encoding="utf-8")
    assert len(read_synonyms(tmp_path / "rules.txt").rules) == 1


def test_rules_of_one_term_beside_others_are_no_list(tmp_path):
    (tmp_path / "rules.txt").write_text("rug\npan\npot\ntv, telly\n")
    assert len(read_synonyms(tmp_path / "rules.txt").rules) == 4
