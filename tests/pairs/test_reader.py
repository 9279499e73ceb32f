import io
import json
import random
import sys
from datetime import date, time
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.formats.rows import SAMPLE_ROWS
from lexrel.pairs.formats.source.text import numbered_lines
from lexrel.pairs.reader import Columns, open_table, read_pairs

PAIRS = [("Wet", "dry", "antonym"), ("null", "nan", "other"), ("up", "dówn", "antonym")]
BODY = "Wet,dry,antonym\nnull,nan,other\nup,dówn,antonym\n"
RECORDS = [dict(zip(("left", "right", "label"), pair, strict=True)) for pair in PAIRS]
CSV = "left,right,label\n" + BODY


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "pairs.DAT"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def each_line(template, text=BODY):
    lines = enumerate(text.splitlines())
    return "".join(template.format(*line.split(","), n=n) + "\n" for n, line in lines)


SAME_PAIRS = {
    "no header": BODY,
    "tabs": CSV.replace(",", "\t"),
    "semicolons and a mark": CSV.replace(",", ";").encode("utf-8-sig"),
    "utf-16": CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "carriage returns": CSV.replace("\n", "\r"),
    "declared separator": "sep=:\n" + CSV.replace(",", ":"),
    "markdown": "| a | b | label |\n|---|---|---|\n" + each_line("| {} | {} | {} |"),
    "quoted and padded": each_line('"{}", "{} ", {} ', CSV).replace("antonym", "ANTONYM"),
    "titles": "My list, second draft\nMade,on,Monday\n,,\n" + CSV,
    "title and no header": "My list\n" + BODY,
    "comments and gaps": "# notes\n" + CSV.replace("other\n", "other\n\n,,\n# more\n"),
    "empty columns": each_line(",{},,{},{},", CSV),
    "reordered": "Relation,id,Term B,Term A\n" + each_line("{2},{n},{1},{0}"),
    "label first": each_line("{2},{0},{1}"),
    "numbered": each_line("{n},{},{},{}"),
    "decimal commas": each_line("{};{};{};0,5"),
    "pandas names": ",0,1,2\n" + each_line("{n},{},{},{}"),
    "unknown term names": "Begriff,Partner,Label\n" + BODY,
    "unknown label name": "word1,word2,verdict\n" + BODY,
    "gold before prediction": "left,right,relation,label\n" + each_line("{},{},x,{}"),
    "header repeated": CSV.replace("other\n", "other\n\ufeffleft,right,label\n"),
    "optional note": "left,right,label,note\n" + BODY.replace("other", 'other,"two\nlines"'),
    "json objects": each_line('{{"label": "{2}", "left": "{0}", "right": "{1}"}}'),
    "labels typed loosely": CSV.replace("other", "\uff2fther."),
    "json under a comment": "// mine\n" + each_line('["{}", "{}", "{}"]'),
    "one json array": json.dumps(RECORDS),
    "an indented json array": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "an array of arrays": json.dumps(PAIRS),
    "spaces": BODY.replace(",", " "),
    "aligned by spaces": "# one, two, three\n" + each_line(" {:9} {:9} {} ", CSV),
    "json arrays": each_line('["{}", "{}", "{}"]'),
}


@pytest.mark.parametrize("name", SAME_PAIRS)
def test_ways_of_saving(file, name):
    assert read_pairs(file(SAME_PAIRS[name])).rows() == PAIRS


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("left,right,antonym\n" + BODY, ("left", "right", "antonym")),
        ("left,right,antonym\nwet,dry,yes\n", ("wet", "dry", "yes")),
        ("left,right,1\n", ("left", "right", "1")),
        ("type 1,type 2,kin\nup,down,kin\n", ("type 1", "type 2", "kin")),
        ("true,false,True\nyes,no,False\n", ("true", "false", "true")),
        ("007,spy,1.0\n", ("007", "spy", "1")),
        ('="007",spy,0\n', ("007", "spy", "0")),
        ('2" pipe\ttube, hose\tother\n', ('2" pipe', "tube, hose", "other")),
        ('{"x": true, "y": 12, "label": 1.0}\n', ("true", "12", "1")),
    ],
)
def test_the_first_pair_is_found_and_kept_as_text(file, content, first):
    assert read_pairs(file(content)).row(0) == first


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n \n", ": the file is empty"),
        ("left,right,label\n", ": there is a header, but no pairs"),
        ("wet\ndry\n", ", line 1: there is only one column"),
        ("Begriff,Partner,Art\n" + BODY, ", line 1: can't tell .* --header or --no-header"),
        ("word,synonym,antonym\nwet,damp,dry\nup,high,down\nin,at,out\nbig,huge,wee\n", ", line 1"),
        ("left,right\nwet,dry\n", ", line 1: can't find the labels .* --label"),
        ("id,left,right\n" + each_line("{n}9,{},{}"), ", line 1: can't find the labels"),
        (each_line("q{n},{},{},{}"), ", line 1: can't tell .* --left and --right"),
        (
            "left,right,label,label\na,b,c,d\n",
            ", line 1: the labels could be in 'label' or 'label'",
        ),
        (CSV + "\nbig,antonym\n", ", line 6: the row has only 2 of 3"),
        (BODY + "big,very, very small,antonym\n", ", line 4: the row has 4 columns"),
        (CSV + "big,,antonym\n", ", line 5: the right term is empty"),
        (CSV + "big,wee,\n", ", line 5: the label is empty"),
        (CSV + "#NAME?,wee,other\n", ", line 5: .* spreadsheet error"),
        (CSV + '"big,wee,other\n' + BODY, ", line 5: a cell opens with a quotation mark"),
        (CSV + "x" * 101 + ",wee,other\n", ", line 5: .* the limit is 100"),
        (CSV + "x" * 200_000, ", line 5: the line is over 100,000"),
        (CSV.encode("cp1252"), ", line 4: this is not UTF-8 text; give --encoding"),
        ('{"left": "a", "right": "b", "label": "c"}\n{"left": \n', ", line 2: JSON Lines"),
        ('[{"left": "a", "right": "b", "label": "c"},\n{"left"', ", line 2: .* not one JSON array"),
        ('[{"left": "a", "right": "b", "label": "c"}, 7]', ", item 2: each item must be"),
        ("wet dry antonym\nice cream dessert hypernym\n", ", line 2: the row has 4 columns"),
        (b"PK\x03\x04 cut off", ": this is not a readable .xlsx"),
        (b"PAR1 cut off", ": this is not a readable Parquet"),
        (b"\xd0\xcf\x11\xe0", ": .* save it as .xlsx"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_faults_name_file_line_and_cause(file, content, message):
    with pytest.raises(LexrelError, match=r"pairs\.DAT" + message):
        read_pairs(file(content))


def test_a_missing_file(tmp_path):
    with pytest.raises(LexrelError, match="absent: can't be read"):
        read_pairs(tmp_path / "absent")


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("Begriff,Partner,Art\n" + BODY, Columns(header=True)),
        ("A,title\nArt,Zwei,Eins\n" + each_line("{2},{1},{0}"), Columns("eins", "Zwei", "art")),
        (each_line("q{n},{1},{0},{2}"), Columns("3", "2", "4", header=False)),
        ("left,right,label\n" + each_line("{1},{0},{2}"), Columns(left="right")),
    ],
)
def test_options(file, content, columns):
    assert read_pairs(file(content), columns).rows() == PAIRS


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (Columns(label="lable"), "did you mean 'label'"),
        (Columns(left="4"), "from 1 to 3"),
        (Columns(left="0"), "from 1 to 3"),
        (Columns("1", "1"), "different columns"),
        (Columns(left="left", header=False), "takes a column number"),
    ],
)
def test_wrong_options(file, columns, message):
    with pytest.raises(LexrelError, match=message):
        read_pairs(file(CSV), columns)


def test_predictions_are_preferred_on_request(file):
    path = file("left,right,label,relation\n" + each_line("{},{},gold,{}"))
    with open_table(path, labelled=True, predictions=True) as table:
        assert table.pairs().rows() == PAIRS


@pytest.mark.parametrize(
    ("content", "header", "rows"),
    [
        ("wet,dry\n", ["left", "right"], [["wet", "dry"]]),
        ("left,right\nleft,right\n", ["left", "right"], [["left", "right"]]),
        ("left,right\n", ["left", "right"], []),
        ("7,wet,dry\n", ["column 1", "left", "right"], [["7", "wet", "dry"]]),
        ("x,y,Label\nwet ,dry,\n", ["x", "y", "Label"], [["wet", "dry", ""]]),
    ],
)
def test_unlabelled_tables_keep_their_columns(file, content, header, rows):
    with open_table(file(content), Columns(), labelled=False) as table:
        assert (table.header, list(table)) == (header, rows)


@pytest.mark.parametrize("first", ["Begriff,Partner", "word,other word"])
def test_an_unlabelled_table_with_a_doubtful_first_row(file, first):
    with pytest.raises(LexrelError, match="--header"), open_table(file(first + "\nwet,dry\n")):
        pass


def test_standard_input_streams(monkeypatch):
    source = io.BytesIO(b"wet\tdry\n" * 1000 * SAMPLE_ROWS)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(source))
    with open_table(Path("-")) as table:
        assert next(iter(table)) == ["wet", "dry"]
        assert source.tell() < len(source.getvalue()) / 10


def test_workbook_with_a_cover_sheet_and_typed_cells(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About this list"])
    sheet = workbook.create_sheet()
    for row in (["Title"], [], [None, "Left", "Right", "Label"], [None, 7, False, True]):
        sheet.append(row)
    sheet.append([None, "wet", 12.0, 1.0, "a note beside the table"])
    sheet["B4"].number_format = "000"
    workbook.save(tmp_path / "PAIRS.XLSX")
    rows = read_pairs(tmp_path / "PAIRS.XLSX").rows()
    assert rows == [("007", "false", "true"), ("wet", "12", "1")]


def one_cell(folder, place, value, number_format):
    workbook = openpyxl.Workbook()
    workbook.active.append(["left", "right", "label", "note"])
    workbook.active.append(["wet", "dry", "antonym", "none"])
    workbook.active[place] = value
    workbook.active[place].number_format = number_format
    workbook.save(folder / "pairs.xlsx")
    return folder / "pairs.xlsx"


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.5, "0%", "50%"),
        (1, "0%", "100%"),
        (0.125, "0%", "13%"),
        (0.07, "0.00%", "7.00%"),
        (2.5, "0.00", "2.50"),
        (-1234.5, "#,##0.0", "-1,234.5"),
        (1, "0_);[Red]\\(0\\)", "1"),
        (12, "#", "12"),
        (0.875, "0.0", "0.875"),
        (1.5, "General", "1.5"),
        (date(2024, 3, 1), "yyyy-mm-dd", "2024-03-01"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(tmp_path, value, number_format, shown):
    assert read_pairs(one_cell(tmp_path, "A2", value, number_format))["left"][0] == shown


@pytest.mark.parametrize(
    ("value", "number_format", "stored"),
    [
        (date(2024, 3, 1), "d-mmm", "2024-03-01"),
        (time(9, 30), "h:mm", "09:30:00"),
        (0.5, "# ?/?", "0.5"),
        (5, '"$"#,##0', "5"),
    ],
)
def test_a_cell_whose_text_is_unknown_is_no_term(tmp_path, value, number_format, stored):
    with pytest.raises(LexrelError, match=r"line 2: the right term is a date or a formatted"):
        read_pairs(one_cell(tmp_path, "B2", value, number_format))
    with open_table(one_cell(tmp_path, "D2", value, number_format)) as table:
        assert list(table) == [["wet", "dry", "antonym", stored]]


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850", "utf-16-le"])
def test_an_encoding_that_is_named(file, encoding):
    assert read_pairs(file(CSV.encode(encoding)), Columns(encoding=encoding)).rows() == PAIRS


@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_overrides_the_named_encoding(file, saved_as):
    assert read_pairs(file(CSV.encode(saved_as)), Columns(encoding="cp1252")).rows() == PAIRS


def test_no_encoding_is_suggested_where_a_byte_order_mark_would_override_it(file):
    with pytest.raises(LexrelError, match="not UTF-16LE text; save it as UTF-8"):
        read_pairs(file(CSV.encode("utf-32")), Columns(encoding="utf-32"))


@pytest.mark.parametrize("end", ["\r", "\n", "\r\n"])
def test_empty_lines_are_counted_with_any_line_end(end):
    lines = numbered_lines(iter([f"a{end}{end}b{end}{end}"]), "", live=False)
    assert [row.line for row in lines if row.cells[0].strip()] == [1, 3]


def test_a_line_end_that_two_blocks_share_is_one_line_end():
    rows = numbered_lines(iter(["a\r", "\nb\r", "c"]), fault="", live=False)
    assert [(row.line, row.cells[0].strip()) for row in rows] == [(1, "a"), (2, "b"), (3, "c")]


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_encoding_that_is_none(file, encoding):
    with pytest.raises(LexrelError, match="no text encoding"):
        read_pairs(file(CSV), Columns(encoding=encoding))


def test_parquet_with_typed_columns(tmp_path):
    path = tmp_path / "[draft].parquet"
    pl.DataFrame({"w1": ["wet"], "w2": ["dry"], "label": [True]}).write_parquet(path)
    assert read_pairs(path).rows() == [("wet", "dry", "true")]


def test_fuzzed_files_give_pairs_or_a_clear_error(file):
    pieces = [*',,,\t;|"\n\n\r #1', "left", "right", "label", "wet", "other", "sep=", '{"a":', "}"]
    generator, outcomes = random.Random(0), set()
    for _ in range(400):
        noise = "".join(generator.choices(pieces, k=generator.randrange(12)))
        cut = generator.randrange(len(CSV))
        try:
            pairs = read_pairs(file(generator.choice([noise, CSV[:cut] + noise + CSV[cut:]])))
            assert all(cell and cell == cell.strip() for row in pairs.rows() for cell in row)
            outcomes.add("read")
        except LexrelError as error:
            assert "pairs.DAT" in str(error)
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
