import re
import shutil
import subprocess
from pathlib import Path

import polars as pl
import pytest

from pipeline.report.results import Column, Results
from pipeline.report.table import Table

AWKWARD = Table(
    "50% of a_b", ["Word", "F1"], [["[a]|<b>&$#{}~^\\", ".5 ±.1"], ["*x* †", "1"]], '"no"'
)


def test_ours_stand_beside_published_figures_with_their_spread_and_vectors():
    measured = pl.DataFrame(
        [("d", "random", "m", "toy", seed, "f1", value) for seed, value in enumerate([0.8, 0.9])],
        orient="row",
    )
    published = pl.DataFrame([("d", "random", "m", "f1", 0.7)], orient="row")
    columns = [Column(split, ("d",), split, "f1") for split in ("random", "lexical")]
    table = Results(measured, published, ["m"]).table("", ["m", "not run"], columns)
    assert (table.header, table.rows) == (["Model", "random"], [["m †", ".850 ±.071 (.700)"]])
    assert "Published figures are in parentheses" in table.note and "vectors: toy" in table.note


def test_markdown_keeps_cells_as_text():
    assert AWKWARD.grid().splitlines()[2] == r"| \[a]\|\<b>&$#{}~^\\ | .5 ±.1 |"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_committed_latex_compiles(tmp_path):
    tables = [path.read_text() for path in sorted(Path("reports/tables").glob("*.tex"))]
    assert tables
    body = r"\clearpage ".join([AWKWARD.latex(), *tables])
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    (tmp_path / "all.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace").stdout
    written = re.search(r"Output written on all.pdf \((\d+) pages", log)
    assert written and int(written[1]) == len(tables) + 1, log[-2000:]
