"""What a spreadsheet gets from a table's CSV file. The page's Copy button gives the same cells."""

import csv
import io
import re
from pathlib import Path

import pytest

from pipeline.report.cells import interval, slashed, with_marks, with_part
from pipeline.report.formats.spreadsheet import table_csv
from pipeline.report.table import Table


def exported(table):
    return list(csv.reader(io.StringIO(table_csv(table).removeprefix("\ufeff"))))


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("-.031", "-0.031"),
        ("+.072", "0.072"),
        ("-0.004", "-0.004"),
        ("-1,200", "-1200"),
        ("-5%", "-0.05"),
        ("98.7%", "0.987"),
        ("2.2e-06", "0.0000022"),
        ("graded", "graded"),
    ],
)
def test_a_figure_is_written_as_a_plain_number(cell, written):
    assert exported(Table("", ["Model", "Lead"], [["m", cell]]))[1] == ["m", written]


@pytest.mark.parametrize(
    ("cell", "shown", "columns"),
    [
        (
            interval({"low": -0.021, "high": 0.014}),
            "(-.021 to +.014)",
            {"Lead, low": "-0.021", "Lead, high": "0.014"},
        ),
        (
            with_part("-.004", "SD", ".002", " ±{}"),
            "-.004 ±.002",
            {"Lead": "-0.004", "Lead, SD": "0.002"},
        ),
        (
            with_marks(with_part(with_marks("+.012", " ‡"), "published", ".5"), " †"),
            "+.012 ‡ (.5) †",
            {"Lead": "0.012", "Lead, published": "0.5", "Lead, marks": "‡ †"},
        ),
        (slashed("ab", ["9%", "12%"]), "9% / 12%", {"Lead, a": "0.09", "Lead, b": "0.12"}),
        (with_marks(with_part(".5", "SD", ""), ""), ".5", {"Lead": "0.5"}),
    ],
)
def test_each_value_in_a_cell_gets_a_column_of_its_own(cell, shown, columns):
    assert cell == shown
    assert exported(Table("", ["Model", "Lead"], [["m", cell], ["empty", ""]])) == [
        ["Model", *columns],
        ["m", *columns.values()],
        ["empty", *[""] * len(columns)],
    ]


@pytest.mark.parametrize("name", ["e5", "marian-2", "gpt-4", "may", "95% interval", "t5"])
def test_a_name_that_excel_leaves_alone_is_not_guarded(name):
    assert exported(Table("", ["Model"], [[name]]))[1] == [name]


@pytest.mark.parametrize(
    "name",
    [
        "=cmd()",
        "-foo",
        "+foo",
        "@foo",
        " =1+1",
        "-.5",
        "-1+cmd()",
        "-5",
        "007",
        "1e5",
        "1-2",
        "3/4",
        "mar1",
        "Sept-2",
        "5pm",
        "TRUE",
    ],
)
def test_a_name_stays_text_in_a_row_and_in_the_header(name):
    assert exported(Table("", ["Model", name], [[name, "=1"]])) == [
        ["Model", f"'{name}"],
        [f"'{name}", "'=1"],
    ]


def test_each_committed_file_is_marked_as_utf8_and_has_no_figure_that_is_text():
    numbers = []
    for file in Path("reports/tables").glob("*.csv"):
        text = file.read_text(encoding="utf-8")
        assert text.startswith("\ufeff")
        _, *rows = csv.reader(text.splitlines())
        # Table 4 has the words "true" and "false", which are guarded to keep them text.
        cells = (cell for row in rows for cell in row if cell not in ("'true", "'false"))
        # `float` refuses a guarded cell, a formula, and a number with anything after it.
        numbers += [float(cell) for cell in cells if re.match(r"['=+@(<.-]|\d(?!.*pairs)", cell)]
    assert min(numbers) < 0
