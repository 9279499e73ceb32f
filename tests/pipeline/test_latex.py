"""The LaTeX tables, compiled and read back from the PDF."""

import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from pipeline.report.formats.latex import table_latex
from pipeline.report.table import Table

needs_latex = pytest.mark.skipif(
    not (all(map(shutil.which, ("pdflatex", "pdftotext", "pdftohtml")))),
    reason="needs pdflatex and poppler",
)
AWKWARD = Table(
    "50% of a_b", ["Word", "F1"], [["[a]|<b>&$#{}~^\\", ".5 ±.1"], ["*x* † ★", "1"]], '"no"'
)


def printed(folder, body, options=""):
    """The text that lies on the pages. LaTeX itself reports whatever runs into a margin."""
    preamble = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs,graphicx}}"
    (folder / "all.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    ended = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    assert not ended.returncode, ended.stdout[-2000:]
    assert re.findall(r"Overfull.*|Float too large.*", ended.stdout) == []
    return subprocess.check_output(["pdftotext", "-raw", "all.pdf", "-"], cwd=folder, text=True)


def smallest_type(folder):
    """The size in points of the smallest type in the PDF that `printed` made, after any scaling."""
    command = ["pdftohtml", "-xml", "-stdout", "-zoom", "3", "all.pdf"]
    xml = subprocess.check_output(command, cwd=folder, text=True)
    return min(map(int, re.findall(r'<fontspec id="\d+" size="(\d+)"', xml))) / 3


def numbers(text):
    return Counter(re.findall(r"\.\d+", text))


@needs_latex
@pytest.mark.parametrize("options", ["", "12pt,a4paper,twocolumn"])
def test_every_figure_of_the_committed_tables_is_on_a_page_in_readable_type(tmp_path, options):
    files = sorted(Path("reports/tables").glob("*.tex"))
    text = printed(tmp_path, r"\clearpage".join(file.read_text() for file in files), options)
    assert files and re.search(rf"Table\s{len(files)}:", text)
    wanted = Counter()
    for file in files:
        lines = file.with_suffix(".md").read_text(encoding="utf-8").splitlines()
        wanted += numbers(" ".join(line for line in lines if line.startswith("|")))
    assert wanted - numbers(text) == Counter()
    assert smallest_type(tmp_path) > 8


@needs_latex
def test_a_wide_table_is_split_by_columns_and_repeats_what_tells_its_rows_apart(tmp_path):
    header = ["Model", "Verdict", "Split", *(f"column{n}x" for n in range(20))]
    rows = [
        ["same", "holds", split, *(f".{row}{n:02} ±.010 (.900)" for n in range(20))]
        for row, split in enumerate(["random", "lexical"], start=1)
    ]
    text = printed(tmp_path, table_latex("wide", Table("Wide", header, rows, text_columns=3)))
    parts = text.count("Table 1: Wide")
    assert parts > 3 and text.count("same") == 2 * parts and text.count("lexical") == parts
    assert text.count("holds") == 2 and re.findall(r"column\d+x", text) == header[3:]
    assert numbers(text) == numbers(" ".join(cell for row in rows for cell in row))
    assert smallest_type(tmp_path) > 8


@needs_latex
def test_a_long_table_goes_on_under_its_own_number_and_header(tmp_path):
    rows = [[f"row{n}x", "long words " * (n % 9), ".5"] for n in range(200)]
    note = "Vectors: " + "+".join(["unbroken"] * 40)
    long = Table("Long", ["Name", "Text", "Score"], rows, note, 2)
    text = printed(tmp_path, table_latex("long", long) + table_latex("awkward", AWKWARD))
    assert re.findall(r"row\d+x", text) == [row[0] for row in rows]
    parts = text.count("Name Text Score")
    assert parts > 5 and text.count("Table 1: Long (continued)") == parts - 1
    assert "Table 2: 50% of a" in text and text.count("Vectors:") == 1


@needs_latex
def test_a_part_that_is_too_large_for_a_very_small_page_is_shrunk_to_fit(tmp_path):
    rows = [[f"row{n}x", "W" * 300 if n == 0 else ""] for n in range(30)]
    tables = [Table("Wide", ["Name", "Text"], rows), Table("Tall", ["Name", "Text"], rows[1:])]
    text = printed(
        tmp_path, "".join(table_latex(t.title, t) for t in tables), "12pt,a5paper,landscape"
    )
    assert (
        len(re.findall(r"row\d+x", text)) == 59 and "".join(re.findall("W{2,}", text)) == "W" * 300
    )
    assert smallest_type(tmp_path) < 8


def test_each_committed_file_names_its_packages_and_has_one_label():
    files = sorted(Path("reports/tables").glob("*.tex"))
    assert files
    for file in files:
        latex = file.read_text(encoding="utf-8")
        assert re.match(r"% .*\\usepackage\{booktabs,graphicx\}\n", latex)
        assert re.findall(r"\\label\{(.*?)\}", latex) == [f"tab:{file.stem}"]


@needs_latex
def test_a_reference_gives_the_number_of_a_table_that_follows_one_in_several_parts(tmp_path):
    long = Table("Long", ["Name"], [[f"row{n}"] for n in range(100)])
    body = table_latex("long", long) + table_latex("my_group-2", AWKWARD)
    body += r"See \ref{tab:long} and \ref{tab:my_group-2}."
    printed(tmp_path, body)  # LaTeX resolves references on its second run.
    assert "See 1 and 2." in printed(tmp_path, body)
