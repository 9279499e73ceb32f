import csv

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexrel.errors import LexrelError
from lexrel.pairs.formats import writer
from lexrel.pairs.formats.source import binary
from lexrel.pairs.formats.writer import WRITERS, write_rows
from lexrel.pairs.reader import DITTO_MARKS, Columns, open_table, read_pairs

HEADER = ["left", "right", "label"]
TERMS = st.text("aé0\"'=-+@,;|#\\ ", min_size=1, max_size=6).map(
    lambda term: " ".join(term.split())
)
ROWS = st.lists(
    st.tuples(*[TERMS.filter(lambda term: term not in {"", *DITTO_MARKS})] * 3),
    min_size=1,
    max_size=4,
)


@pytest.mark.parametrize("suffix", WRITERS)
@given(rows=ROWS)
def test_round_trip(tmp_path_factory, suffix, rows):
    path = tmp_path_factory.getbasetemp() / f"round-trip{suffix.upper()}"
    write_rows(path, HEADER, iter(rows))
    assert read_pairs(path, Columns(all_rows=True)).rows() == rows


def test_standard_output_is_tsv_quoted_only_where_it_must_be(capsysbinary):
    write_rows(None, ["a", "b", "p"], [['2" pipe', "é", 0.5], ['"hi"', "x\ty", 1.0]])
    expected = 'a\tb\tp\n2" pipe\té\t0.5\n"""hi"""\t"x\ty"\t1.0\n'
    assert capsysbinary.readouterr().out == expected.encode()


def test_formulas_stay_text(tmp_path):
    for name in ("out.xlsx", "out.csv"):
        write_rows(tmp_path / name, HEADER, [["=1+1", "-3", -0.5]])
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("=1+1", "s"),
        ("-3", "s"),
        (-0.5, "n"),
    ]
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "'=1+1,-3,-0.5"


@pytest.mark.parametrize("cell", [" =1+1", "\t+1", "\r\n@a", "\u00a0-a", " ' =a"])
def test_a_formula_behind_white_space_is_guarded_and_read_back(tmp_path, cell):
    write_rows(tmp_path / "out.csv", [*HEADER, "note"], [["a", "b", "c", cell]])
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as written:
        assert list(csv.reader(written))[1][3] == f"'{cell}"
    with open_table(tmp_path / "out.csv") as table:
        assert list(table) == [["a", "b", "c", cell]]


def test_parquet_in_several_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "PARQUET_BATCH", 2)
    monkeypatch.setattr(binary, "PARQUET_BATCH", 3)
    rows = [(f"a{n}", f"b{n}", "x") for n in range(25)]
    write_rows(tmp_path / "out.parquet", HEADER, iter(rows))
    assert read_pairs(tmp_path / "out.parquet").rows() == rows
    assert [path.name for path in tmp_path.iterdir()] == ["out.parquet"]


def test_repeated_names_lose_no_column(tmp_path):
    write_rows(tmp_path / "out.jsonl", ["p", "p"], [["a", 0.5]])
    write_rows(tmp_path / "out.parquet", ["p", "p"], [["a", 0.5]])
    for table in (
        pl.read_ndjson(tmp_path / "out.jsonl"),
        pl.read_parquet(tmp_path / "out.parquet"),
    ):
        assert table.to_dicts() == [{"p": "a", "p_": 0.5}]


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_failure_leaves_the_old_file(tmp_path, suffix):
    def rows():
        yield ["a", "b", "c"]
        raise LexrelError("a bad row")

    path = tmp_path / f"out{suffix}"
    path.write_text("old")
    with pytest.raises(LexrelError, match="a bad row"):
        write_rows(path, HEADER, rows())
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize(("name", "message"), [("out.xls", "ends in"), ("out.xlsx", "row 2")])
def test_refusals(tmp_path, name, message):
    with pytest.raises(LexrelError, match=message):
        write_rows(tmp_path / name, HEADER, [["a", "b", "\x07"]])


@pytest.mark.parametrize("character", ["\x00", "\x1f", "\ud800", "\ufffe", "\uffff"])
def test_what_xml_cannot_hold_is_refused_and_leaves_no_broken_workbook(tmp_path, character):
    with pytest.raises(LexrelError, match=r"row 2 .* write \.tsv instead"):
        write_rows(tmp_path / "out.xlsx", HEADER, [["a", f"b{character}", "c"]])
    assert list(tmp_path.iterdir()) == []
