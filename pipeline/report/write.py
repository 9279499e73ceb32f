import re
from pathlib import Path

import polars as pl

from lexrel.files import atomic, write_text
from pipeline import paths
from pipeline.evaluation.scored import all_scored
from pipeline.params import load_params
from pipeline.receipts import has_facts
from pipeline.report.answer import answers
from pipeline.report.glossary import TERMS
from pipeline.report.latex import table_latex
from pipeline.report.markdown import opening, report_markdown
from pipeline.report.marks import legend
from pipeline.report.outline import Report, outline
from pipeline.report.pages import render
from pipeline.report.pictures import FIGURES, draw
from pipeline.report.results import Results
from pipeline.report.spreadsheet import spreadsheet_rows, table_csv
from pipeline.report.table import escaped
from pipeline.report.tables.audit import leak
from pipeline.report.tables.scores import ScoreTables
from pipeline.report.verdicts import Verdicts

README = Path("README.md")
_README_PART = re.compile(
    r"(<!-- (answer|headline|leak|field|verdicts) -->\n).*?(?=<!-- end of \2 -->)", re.DOTALL
)


def score_tables() -> ScoreTables:
    params = load_params()
    scored = all_scored(params)
    published = pl.read_csv(paths.PUBLISHED / "scores.csv")
    return ScoreTables(params, Results(scored, published), scored)


def report_page(whole: Report, parameters: str) -> str:
    helpers = {"legend": legend, "spreadsheet_rows": spreadsheet_rows}
    return render("report.html", report=whole, parameters=parameters, terms=TERMS, **helpers)


def _update_readme(whole: Report, scores: ScoreTables, verdicts: Verdicts | None) -> None:
    parts = {name: table.body() for name, table in whole.tables().items()}
    parts["answer"] = opening(whole, f"{paths.REPORTS}/")
    parts["leak"] = escaped(leak(scores)) + "\n"
    parts["verdicts"] = verdicts.summary() if verdicts else ""
    text = README.read_text(encoding="utf-8")
    write_text(README, _README_PART.sub(lambda found: found[1] + parts.get(found[2], ""), text))


def report() -> None:
    """Write the tables in three formats, the figures, the page and the README's results."""
    scores = score_tables()
    verdicts = Verdicts(scores.params) if has_facts("verdicts") else None
    found = answers(scores, verdicts.pooled) if verdicts else []
    with atomic(FIGURES) as folder:
        folder.mkdir()
        drawn = draw(scores, found, folder)
    whole = outline(scores, verdicts, found, drawn)
    with atomic(paths.REPORTS / "tables") as folder:
        for name, table in whole.tables().items():
            write_text(folder / f"{name}.md", table.markdown())
            write_text(folder / f"{name}.tex", table_latex(table))
            write_text(folder / f"{name}.csv", table_csv(table))
    write_text(paths.REPORTS / "README.md", report_markdown(whole))
    write_text(paths.REPORTS / "index.html", report_page(whole, paths.PARAMS.read_text("utf-8")))
    if README.exists():
        _update_readme(whole, scores, verdicts)
