"""The `report` command, which writes all that is made from the committed scores."""

import re

from lexrel.files import atomic, write_text
from pipeline import paths
from pipeline.evaluation.scored import all_scored
from pipeline.papers import read_published_scores
from pipeline.params import load_params
from pipeline.report import facts
from pipeline.report.answer import answers
from pipeline.report.figures import FIGURES, draw
from pipeline.report.formats.latex import table_latex
from pipeline.report.formats.readme import update_readme
from pipeline.report.formats.spreadsheet import spreadsheet_rows, table_csv
from pipeline.report.glossary import TERMS
from pipeline.report.outline import Report, outline
from pipeline.report.rendering import render
from pipeline.report.results import Results
from pipeline.report.tables.scores import ScoreTables


def score_tables() -> ScoreTables:
    """Load params.yaml, our scores and the published ones, ready to be tabulated."""
    params = load_params()
    scored = all_scored(params)
    return ScoreTables(params, Results(scored, read_published_scores()), scored)


def report_page(whole: Report, parameters: str) -> str:
    """Write the report as one HTML page that opens offline. `parameters` is params.yaml's text."""
    exports = {"spreadsheet_rows": spreadsheet_rows, "latex": table_latex}
    return render("report.html", report=whole, parameters=parameters, terms=TERMS, **exports)


def report() -> None:
    """Write the tables in three formats, the figures, the page and the README's results."""
    scores = score_tables()
    verdicts = facts.verdicts(scores.params)
    found = answers(scores, verdicts)
    with atomic(FIGURES) as folder:
        folder.mkdir()
        pictures = draw(scores.params, found, folder)
    whole = outline(scores, verdicts, found, pictures)
    with atomic(paths.REPORTS / "tables") as folder:
        for name, table in whole.tables().items():
            write_text(folder / f"{name}.md", table.markdown())
            write_text(folder / f"{name}.tex", table_latex(name, table))
            write_text(folder / f"{name}.csv", table_csv(table))
    markdown = re.sub(r"\n{3,}", "\n\n", render("report.md.jinja", report=whole))
    write_text(paths.REPORTS / "README.md", markdown)
    write_text(paths.REPORTS / "index.html", report_page(whole, paths.PARAMS.read_text("utf-8")))
    update_readme(scores, whole)
