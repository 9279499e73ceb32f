"""The results in the project's README, which stand between two HTML comments."""

import re
import textwrap
from pathlib import Path

from lexrel.files import write_text
from pipeline.report.answer import Answer
from pipeline.report.marks import legend
from pipeline.report.table import escaped
from pipeline.report.tables.audit import leak
from pipeline.report.tables.scores import ScoreTables

README = Path("README.md")
_RESULTS = re.compile(r"(?<=<!-- results -->\n).*?(?=<!-- end of results -->)", re.DOTALL)
_WIDTH = 105


def _wrapped(text: str, bullet: str = "") -> str:
    lines = textwrap.wrap(
        bullet + text, _WIDTH, subsequent_indent=" " * len(bullet), break_on_hyphens=False
    )
    return "".join(f"{line}\n" for line in lines)


def readme_results(scores: ScoreTables, answers: list[Answer]) -> str:
    """One short table, and then a paragraph on each paper."""
    grid = scores.beside_published(["fusion", "best"], by_dataset=False).grid()
    points = [
        f"**{escaped(each.outcome)}** {escaped(f'{each.claim} {each.rest}')}" for each in answers
    ]
    points += filter(None, [escaped(leak(scores))])
    meanings = " ".join(legend(" ".join([grid, *points])))
    return "\n".join([grid, _wrapped(meanings), "".join(_wrapped(each, "- ") for each in points)])


def update_readme(scores: ScoreTables, answers: list[Answer]) -> None:
    if README.exists():
        text = README.read_text(encoding="utf-8")
        write_text(README, _RESULTS.sub(lambda _: readme_results(scores, answers), text))
