"""The verdicts and the scores in the project's README, each between two HTML comments."""

import re
import textwrap
from pathlib import Path

from lexrel.files import write_text
from pipeline.report.formats.markdown import answer_markdown
from pipeline.report.marks import legend
from pipeline.report.outline import Report
from pipeline.report.tables.scores import ScoreTables

README = Path("README.md")
_WIDTH = 105


def _wrapped(text: str, bullet: str = "") -> str:
    lines = textwrap.wrap(
        bullet + text, _WIDTH, subsequent_indent=" " * len(bullet), break_on_hyphens=False
    )
    return "".join(f"{line}\n" for line in lines)


def readme_results(report: Report) -> str:
    """The first screen of the report: one small table, and a paragraph on each paper."""
    points = [answer_markdown(each) for each in report.answers]
    grid = report.chief_claims.grid("reports/tables/")
    notes = " ".join([report.chief_claims.note, *legend(" ".join([grid, *points]))])
    return "\n".join([grid, _wrapped(notes), "".join(_wrapped(each, "- ") for each in points)])


def readme_scores(scores: ScoreTables) -> str:
    grid = scores.beside_published(["fusion", "best"], by_dataset=False).grid()
    return "\n".join([grid, _wrapped(" ".join(legend(grid)))])


def _filled(text: str, name: str, content: str) -> str:
    between = rf"(?<=<!-- {name} -->\n).*?(?=<!-- end of {name} -->)"
    return re.sub(between, lambda _: content, text, flags=re.DOTALL)


def update_readme(scores: ScoreTables, report: Report) -> None:
    if README.exists():
        text = _filled(README.read_text(encoding="utf-8"), "results", readme_results(report))
        write_text(README, _filled(text, "scores", readme_scores(scores)))
