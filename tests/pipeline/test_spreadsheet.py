"""What a spreadsheet gets from a table's CSV file. The page's Copy button gives the same cells."""

import csv
import io
import re
from pathlib import Path

import pytest

from pipeline.report.formats.spreadsheet import table_csv
from pipeline.report.table import Table


def exported(table):
    return list(csv.reader(io.StringIO(table_csv(table))))


@pytest.mark.parametrize(
    "cell", ["-.031", "+.072", "-0.004", "-1,200", "-5%", ".850 ±.071", "<.001", "(-.04 to +.01)"]
)
def test_a_figure_is_written_as_it_is_shown(cell):
    assert exported(Table("", ["Model", "Lead"], [["m", cell]]))[1] == ["m", cell]


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("+.072 (+.046 to +.099)", ".072 (.046 to .099)"),
        ("-.004 (-.021 to +.014)", "\u2212.004 (\u2212.021 to .014)"),
        ("-.004 ±.002", "\u2212.004 ±.002"),
        ("+.012 ‡", ".012 ‡"),
    ],
)
def test_a_signed_figure_with_more_after_it_needs_no_guard_and_starts_no_formula(cell, written):
    assert exported(Table("", ["Model", "Lead"], [["m", cell]]))[1] == ["m", written]


@pytest.mark.parametrize("name", ["=cmd()", "-foo", "+foo", "@foo", " =1+1", "-.5", "-1+cmd()"])
def test_a_name_stays_text_in_a_row_and_in_the_header(name):
    assert exported(Table("", ["Model", name], [[name, "=1"]])) == [
        ["Model", f"'{name}"],
        [f"'{name}", "'=1"],
    ]


def test_no_committed_cell_is_guarded_or_could_be_taken_for_a_formula():
    cells = [
        cell
        for file in Path("reports/tables").glob("*.csv")
        for row in csv.reader(file.read_text(encoding="utf-8").splitlines())
        for cell in row
        if re.match(r"['=+@-]", cell)
    ]
    assert min(map(float, cells)) < 0
