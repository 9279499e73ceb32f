"""Term lists: each gives its terms, or a refusal that says how to settle it."""

import io
import json
import random
import re
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.formats.solr import Rule, write_synonyms
from lexrel.pairs.formats.word_list import OPTIONS, read_word_list

TERMS = ["rug", "door mat", "café", "007", "null", "kettle"]
COUNTS = [1200, 85, 40, 7, 3, 2]


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "terms.DAT"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def lines(template):
    rows = enumerate(zip(TERMS, COUNTS, strict=True))
    return "".join(template.format(term, count, n=n) + "\n" for n, (term, count) in rows)


PLAIN, COUNTED = lines("{}"), lines("{},{}")
RULED = "# " + "-" * 20 + "\n"
SAME_TERMS = {
    "plain": PLAIN,
    "gaps, padding and repeats": lines(" {} \n") + PLAIN,
    "utf-16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "a header": "Keyword\n" + PLAIN,
    "a title and a header": "Our list, in May\n\nSearch term\n" + PLAIN,
    "comments": "# Our list, in May\n#\n# Draft\n" + PLAIN + "// the end\n",
    "quoted": '"query"\n' + lines('"{}"'),
    "empty columns": ";term;;\n" + lines(";{};;"),
    "empty columns, no header": lines("{},,"),
    "counts": COUNTED,
    "counts after a space": "term, count\n" + lines("{}, {}"),
    "the first count empty": COUNTED.replace(",1200", ","),
    "the first count unknown": COUNTED.replace("1200", "N/A"),
    "the first index lost": lines("{n}\t{}").replace("0", "#REF!", 1),
    "counts first": "n;term\n" + lines("{1};{0}"),
    "missing counts": "term,count\n" + COUNTED.replace(",85", "").replace(",40", ",n/a"),
    "unknown names": "Begriff;Anzahl;Anteil\n" + lines("{};{};0,5 %"),
    "a title and unknown names": "Made by us, in May\nBegriff,Anzahl\n" + COUNTED,
    "declared separator": "sep=:\nterm:count\n" + lines("{}:{}"),
    "markdown": "| term | count |\n|---|---|\n" + lines("| {} | {} |"),
    "an index": lines("{n}\t{}"),
    "pandas": ",0\n" + lines("{n},{}"),
    "pandas, named": ",product\n" + lines("{n},{}"),
    "pandas' counts": ",count\n" + COUNTED,
    "psql": " term | count\n------+------\n" + lines(" {} | {}"),
    "fenced": "```csv\nquery\n" + PLAIN + "```\n",
    "spoilt figures": "name,hits\n" + COUNTED.replace(",85", ",#DIV/0!").replace(",3", ",inf"),
    "a word for a figure": lines("{}\t{}").replace("85", "many"),
    "ids": lines("q{n}\t{}"),
    "ids and addresses": "Product ID,name,link\n" + lines("A-{n},{},https://a.example/{n}"),
    "dates": lines('"Mar {n}, 2024",{},2024-03-01T10:00:00Z,1/3/24'),
    "years as names": "keyword,2023,2024\n" + lines("{0},{1},{1}"),
    "a header that says so": "category,Search Query\n" + lines("home,{}"),
    "a commented header": "# term\tcount\n" + lines("{}\t{}"),
    "search console": "Top queries,Clicks,CTR,Position\n" + lines('{},"{:,}",4.5%,1.2'),
    "analytics": f"{RULED}# All data\n# 20240101-20240131\n{RULED}\nSearch Term,Searches,Time\n"
    + lines("{},{},00:01:12")
    + ",1337,00:01:00\n",
    "a title set off, and no header": "Our list\n\n" + COUNTED,
    "lines of a report": "Report\nFrom,2024-01-01\n\nterm,count\n" + COUNTED,
    "descriptions": "name,description\n" + lines("{0},All about the {0}"),
    "a total first": "Search term,Events\n,1337,Grand total\n" + COUNTED,
    "a total under an index": "#,term,count\n" + lines("{n},{},{}") + "Total,,1337\n",
    "joined": "term,count\n" + COUNTED + "\ufeffterm,count\n" + COUNTED,
    "json": json.dumps(TERMS),
    "indented json": json.dumps(TERMS, indent=2),
    "json objects": json.dumps([{"id": n, "name": term} for n, term in enumerate(TERMS)]),
    "json pairs": json.dumps(list(zip(TERMS, COUNTS, strict=True))),
    "json lines": lines('{{"hits": {1}, "q": "{0}"}}'),
    "json lines of arrays": lines('["{}", {}]'),
    "json lines of strings": "\n".join(map(json.dumps, TERMS)),
}


@pytest.mark.parametrize("name", SAME_TERMS)
def test_ways_of_saving(file, name):
    assert read_word_list(file(SAME_TERMS[name])) == TERMS


ODD = [
    '6" nail',
    "#1 fan",
    "#sale",
    "1. FC Ulm",
    "- 5 volts",
    "caf\ufffd",
    "c#",
    "1,000",
    "&",
    "%",
    "=1+1",
    "mat, round",
    "a|b",
]
ODD += ["x; y", "a => b", "total", "long term", "name", "-", '"', '"big" deal', "2 way", "[UNK]"]


@pytest.mark.parametrize("term", ODD)
def test_an_odd_term_stays_whole_wherever_it_stands(file, term, capsys):
    for terms in ([term, "rug", "pan"], ["rug", term, "pan"], ["rug", "pan", term]):
        assert read_word_list(file("\n".join(terms))) == terms
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    "terms",
    [
        ODD,
        ["rug", "term", "query", "keyword"],
        ["door mat", "keyword", "tea pot"],
        ["#sale", "#new", "#word"],
        ["1,000", "10,000 steps", "2,500 pieces"],
        ["1. FC Ulm", "1. FC Gera", "1. FSV Trier"],
        ["size 4", "size 6", "size 8"],
        ["2 seater", "3 seater", "4 seater"],
        ["7", "12", "1984"],
        ["wire, 3m", "wire, 8m", "tape, 25m", "cord, 50m"],
        ["milk, 1%", "milk, 2%", "cream, 30%"],
        ["juice 0,2", "juice 1,5", "tonic 0,75", "crate"],
        ["juice 0,2", "juice 1,5", "juice, fresh"],
        ["wire 3x1,5", "wire 3x2,5", "wire 5x1,5"],
        ["0,2 l", "2,5 l", "0,75 l", "crate"],
        ["1,4-dioxane", "2,3-butanediol", "N,N-dimethylaniline", "acetone"],
        ["2345678 X", "2345678 Y", "8765432 X"],
        ["RUG", "MAT", "", "TERMS", "PAN"],
        ["Door mat", "", "Words", "Kettle", "Pan"],
    ],
)
def test_a_plain_list_loses_no_term(file, terms):
    assert read_word_list(file("\n".join(terms))) == list(filter(None, terms))


@pytest.mark.parametrize("indent", range(1, 9))
@pytest.mark.parametrize("last", ["rug", "12 cup tin"])
def test_an_indented_list_is_not_taken_for_counts(file, indent, last):
    terms = ["2 door chest", "3 door chest", "4 ring hob", last]
    assert read_word_list(file("".join(" " * indent + term + "\n" for term in terms))) == terms


def test_the_same_gap_in_every_line_parts_no_columns(file):
    terms = read_word_list(file("pixel  7\npixel  8\nnokia  3\n"))
    assert [term.split() for term in terms] == [["pixel", "7"], ["pixel", "8"], ["nokia", "3"]]


@pytest.mark.parametrize("content", ["ps4,9\nps5,8\n", "ps4, 9\nps5, 8\n"])
def test_a_column_number_parts_lines_that_could_be_terms(file, content):
    assert read_word_list(file(content)) == content.splitlines()
    assert read_word_list(file(content), column="1") == ["ps4", "ps5"]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("Our list\n" + COUNTED, 1),
        (COUNTED.replace(",1200", "").replace(",40", ""), 1),
        ("All topics\n\nTOP\n" + COUNTED.replace("007", "\nRISING\n007"), 1),
        ("term,count\n" + COUNTED + "\nCountry,Users\nPeru,4\nChad,2\n", 9),
        ("term,count,time\n" + lines("{},{},00:01") + "\nDay,Searches\n1/1/24,30\n", 9),
        ("term,count\n" + COUNTED + "\nExported in May\n", 9),
        (COUNTED + "term,count\nrug,1\n", 7),
    ],
)
def test_a_heading_a_footnote_or_a_second_table_is_refused(file, content, line):
    with pytest.raises(LexrelError, match=f"line {line}: .*; (delete any|put the header)"):
        read_word_list(file(content))


@pytest.mark.parametrize("template", ["{1:7} {0}", "{0:12}{1:6}", "{n}. {0}", "- {0}"])
def test_spaces_make_no_columns_and_a_note_says_so(file, template, capsys):
    whole = [" ".join(line.split()) for line in lines(template).splitlines()]
    assert read_word_list(file(lines(template))) == whole
    assert "each is read as one term" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "terms"),
    [
        ('"mat, round"\n"6"" nail"\n"# of legs"\n', ["mat, round", '6" nail', "# of legs"]),
        ("keyword,90\nrug,8\n", ["keyword", "rug"]),
        ("term,count\n#sale,9\n# of legs,8\n#new,7\n", ["#sale", "# of legs", "#new"]),
        ("term,count\nrug,9\ntotal,8\nquery,7\npan,6\n", ["rug", "total", "query", "pan"]),
        ("term,count\na => b,9\nrug,8\n", ["a => b", "rug"]),
        ("query,count\n4711,9\n4712,8\n", ["4711", "4712"]),
        ("ps4,9\nps5,8\nrug,7\n", ["ps4", "ps5", "rug"]),
        ("model,sold\nps4,9\nps5,8\n", ["ps4", "ps5"]),
        ('"#"\nrug\n', ["#", "rug"]),
        ("term,count\nrug,9\nTotal,9\n", ["rug", "Total"]),
        ('["# of legs", "term", 7]', ["# of legs", "term", "7"]),
        ('["term", "word"]', ["term", "word"]),
    ],
)
def test_a_term_that_looks_like_something_else_is_kept(file, content, terms):
    assert read_word_list(file(content)) == terms


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("Search term\n" + PLAIN, "line 1: read as a header, .* give --no-header"),
        (PLAIN + "# of legs\n", "line 7: passed over"),
        (COUNTED + ",2\n", "line 7: passed over"),
        ("rug, mat\npan\ntv, telly\npot\n", "line 1, 3: each is read as one term"),
        (COUNTED, "line 1: read as a table, with the term 'rug'; .* quotation marks"),
        ("- 5 volts\n- 9 volts\n", "line 1, 2: each is read as one term"),
        ("rug, 12\npan, 7\n", "line 1, 2: each is read as one term"),
        ("rug 12\npan 7\npot 3\n", "line 1, 2, 3: each is read as one term"),
    ],
)
def test_a_doubtful_reading_is_noted(file, content, note, capsys):
    read_word_list(file(content))
    assert re.search(note, capsys.readouterr().err)


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (lines("floor {n}\t{}"), "2"),
        (lines("{},room {n}"), "1"),
        ("room,name,count\n" + lines("hall {n},{},{}"), "Name"),
        ("Search term,Keyword\n" + lines("{},floor {n}"), "search term"),
        ("Shopper Search Term,Keyword,Clicks\n" + lines("{0},floor,{1}"), "1"),
        ("Keyword,Matched query\n" + lines("floor,{}"), "matched query"),
        ("left,right,label\n" + lines("{},mat,other"), "left"),
        ("A title\nroom;name\n" + lines("hall {n};{}"), "name"),
        (lines('{{"a": "hall", "b": "{}"}}'), "b"),
    ],
)
def test_two_columns_that_could_be_the_terms_are_settled_by_an_option(file, content, column):
    with pytest.raises(LexrelError, match=r"line \d: .*--column"):
        read_word_list(file(content))
    assert read_word_list(file(content), column=column) == TERMS


@pytest.mark.parametrize("header", ["item,state,stock\n", "SKU,state,stock\n", ""])
def test_part_numbers_can_be_the_terms(file, header):
    path = file(header + "XK-20,sold,4\nXK-21,sold,9\nXK-22,ordered,70\n")
    with pytest.raises(LexrelError, match=r"the terms could be in .*; give --column"):
        read_word_list(path)
    assert read_word_list(path, column="1") == ["XK-20", "XK-21", "XK-22"]


def test_the_header_options(file):
    assert read_word_list(file("Begriff\n" + PLAIN), header=True) == TERMS
    assert read_word_list(file("Begriff\n" + PLAIN), column="Begriff") == TERMS
    assert read_word_list(file("query\n" + PLAIN), header=False) == ["query", *TERMS]
    assert read_word_list(file("a,b\n" + lines("{},x")), column="1", header=True) == TERMS


@pytest.mark.parametrize(
    "content",
    [
        "rug, mat\n",
        "rug, mat\npan, skillet, frying pan\n",
        "rug,mat\npan,skillet\n",
        "rug,mat\npan,skillet,frying pan\n",
        "# ours\n#floors\nrug, mat\n\n#kitchen\npan, skillet\n",
        "rugs => rug\npans=>pan\n",
        "rugs => rug\n",
        "rug, mat => carpet\npan, skillet\nkettle\n",
        "query, search\nrug, mat\n",
        "rug, mat\n2, two\n",
        "4k, uhd\n",
        "ps4, playstation 4\nps5, playstation 5\nps3, playstation 3\n",
        "2, two\n12, twelve, dozen\n3, three\n",
    ],
)
def test_a_synonyms_file_is_refused_as_such(file, content):
    with pytest.raises(
        LexrelError, match=r"line \d: .*this is a synonyms file, not a list of terms"
    ):
        read_word_list(file(content))


def test_our_own_synonyms_are_refused_too(tmp_path):
    write_synonyms(tmp_path / "out.txt", [Rule(["1,000", "thousand"]), Rule(["#sale", "a => b"])])
    with pytest.raises(LexrelError, match=r"this is a synonyms file.* --existing"):
        read_word_list(tmp_path / "out.txt")


def test_what_may_be_a_table_or_a_list_as_well_is_told_both_ways_out(file):
    with pytest.raises(LexrelError, match=r"synonyms file.* --column; .* quotation marks"):
        read_word_list(file("mat, round\nmat, square\n"))
    assert read_word_list(file("mat, round\nmat, square\n"), column="2") == ["round", "square"]
    assert read_word_list(file('"mat, round"\n"mat, square"\n')) == ["mat, round", "mat, square"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (" \n", {}, ": the file is empty"),
        ("[]", {}, ": the file is empty"),
        ("term,count\n", {}, ": there are no terms"),
        ("term,count\n,4\n,3\n", {}, ": there are no terms"),
        (PLAIN + '"tea\npot"\n', {}, ", line 7: .* holds a tab, line break"),
        ("# nothing\n", {}, ": there are no terms"),
        (PLAIN.encode("cp1252"), {}, ", line 3: this is not UTF-8 text; give --encoding"),
        (PLAIN + "tea\tpot\n", {}, ", line 7: .* holds a tab"),
        (PLAIN + "x" * 101, {}, ", line 7: .* the limit is 100"),
        (COUNTED + "mat, round,4\n", {}, ", line 7: the row has 3 columns, not 2"),
        ("query,search\nrug,mat,carpet\n", {}, ", line 2: the row has 3 columns, not 2"),
        ("<?xml version='1.0'?>\n<terms/>\n", {}, ": XML can't be read here"),
        ("# ours\n@prefix a: <urn:a:> .\n", {}, ": Turtle can't be read here"),
        (COUNTED + "#NAME?,4\n", {}, ", line 7: the term is the spreadsheet error"),
        ("7;12\n8;3\n9;4\n", {}, ", line 1: .* --column"),
        ('{"terms": ["rug", "mat"]}', {}, ", line 1: the term is a list"),
        ("term,count\n" + COUNTED, {"column": "tern"}, ", line 1: .* did you mean 'term'"),
        (COUNTED, {"column": "3"}, ", line 1: --column is 3, but the columns run from 1 to 2"),
        (COUNTED, {"column": "a", "header": False}, ", line 1: .* takes a column number"),
    ],
)
def test_faults_name_file_line_and_cause(file, content, options, message):
    with pytest.raises(LexrelError, match=r"terms\.DAT" + message):
        read_word_list(file(content), **options)


@pytest.mark.parametrize(
    "rows",
    [
        [[term] for term in TERMS],
        [["Our list"], [], [None, "Keyword"], *([None, term] for term in TERMS)],
        [["Count", "Term"], *zip(COUNTS, TERMS, strict=True), [1337, None]],
    ],
)
def test_a_workbook_behind_a_cover_sheet(tmp_path, rows):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About this list"])
    sheet = workbook.create_sheet()
    for row in rows:
        sheet.append(row)
    workbook.save(tmp_path / "terms.xlsx")
    assert read_word_list(tmp_path / "terms.xlsx") == TERMS


@pytest.mark.parametrize("columns", [{"name": TERMS}, {"hits": COUNTS, "name": TERMS}])
def test_parquet(tmp_path, columns):
    pl.DataFrame(columns).write_parquet(tmp_path / "terms.parquet")
    assert read_word_list(tmp_path / "terms.parquet") == TERMS


@pytest.mark.parametrize("template", ["a{}\n", "a{0},{0}\n"])
def test_standard_input_is_refused_as_soon_as_it_passes_the_limit(monkeypatch, template):
    source = io.BytesIO("".join(map(template.format, range(300_000))).encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(source)))
    with pytest.raises(LexrelError, match="standard input, line 1001: there are more than 1,000"):
        read_word_list(Path("-"), limit=1000)
    assert source.tell() < len(source.getvalue()) / 10


def test_fuzzed_lists_give_terms_or_an_error_with_a_working_option(file):
    pieces = [*',,\t;|"\n\n\n #1[]', "term", "rug", "total", "=>", "sep=", "  ", '{"a":', "}"]
    generator, outcomes = random.Random(0), set()
    for _ in range(400):
        noise = "".join(generator.choices(pieces, k=generator.randrange(12)))
        whole = generator.choice(["", PLAIN, COUNTED])
        cut = generator.randrange(len(whole) + 1)
        try:
            terms = read_word_list(file(whole[:cut] + noise + whole[cut:]))
            assert all(term and term == term.strip() for term in terms)
            outcomes.add("read")
        except LexrelError as error:
            assert "terms.DAT" in str(error)
            assert set(re.findall(r"--[a-z-]+", str(error))) <= set(OPTIONS)
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
