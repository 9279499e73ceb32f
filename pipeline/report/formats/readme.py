"""The verdicts and the scores in the project's README, each between two HTML comments."""

import re
import textwrap
from pathlib import Path

from lexrel.files import write_text
from pipeline.report.marks import legend
from pipeline.report.outline import Report
from pipeline.report.rendering import read_texts, sentence
from pipeline.report.table import Table, escape_markdown
from pipeline.report.tables.scores import ScoreTables

README = Path("README.md")
_WIDTH = 120


def _paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent=indent, break_on_hyphens=False) + "\n"


def _note(key: str, shown: str) -> str:
    """Return a block's note, followed by the meaning of each mark that the block shows."""
    return _paragraph(" ".join([sentence(key), *legend(shown)]))


def readme_results(report: Report) -> str:
    """Write a bullet on each paper, and the table of their chief claims."""
    bullets = "".join(
        _paragraph(f"- **{escape_markdown(each.outcome)}** {escape_markdown(each.on_scores)}", "  ")
        for each in report.answers
    )
    grid = report.chief_claims.grid("reports/tables/")
    return "\n".join([bullets, grid, _note("readme results note", bullets + grid)])


def readme_scores(scores: ScoreTables) -> str:
    """Write a short table of our scores beside the published ones, with the data named in words."""
    table = scores.beside_published(["fusion", "best"], by_dataset=False)
    names = read_texts("tables")["readme names"]
    # The third column names the metric, which the note sums up instead.
    rows = [[names[data], split, *rest] for data, split, _, *rest in table.rows if data in names]
    grid = Table("", [*table.header[:2], *table.header[3:]], rows, text_columns=3).grid()
    return "\n".join([grid, _note("readme scores note", grid)])


def _replace_block(text: str, name: str, content: str) -> str:
    between = rf"(?<=<!-- {name} -->\n).*?(?=<!-- end of {name} -->)"
    return re.sub(between, lambda _: content, text, flags=re.DOTALL)


def update_readme(scores: ScoreTables, report: Report) -> None:
    """Rewrite the two blocks, if the project has a README. The starter's folder has none."""
    if README.exists():
        text = _replace_block(README.read_text(encoding="utf-8"), "results", readme_results(report))
        write_text(README, _replace_block(text, "scores", readme_scores(scores)))
