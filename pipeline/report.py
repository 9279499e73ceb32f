import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexrel.files import atomic, write_text
from lexrel.reporting import figures
from lexrel.reporting.pages import Section, report_page
from lexrel.reporting.results import Results
from pipeline import audit_tables, fact_tables, paths
from pipeline.params import load_params
from pipeline.provenance import provenance
from pipeline.score_tables import ScoreTables
from pipeline.search_tables import searches
from pipeline.tables import read_facts

FIGURES = paths.REPORTS / "figures"
README = Path("README.md")
_README_TABLE = re.compile(r"(?<=<!-- headline -->\n).*?(?=<!-- end of headline -->)", re.DOTALL)
_TITLES = {
    "scores": "Test scores on words never seen in training, with 95% intervals",
    "figure3": "Figure 3: CENN's test scores at each threshold",
    "figure4": "Figure 4: CENN's mean context weights over the test pairs",
    "figure5": "Figure 5: CENN's context weights for one pair",
}


def score_tables() -> ScoreTables:
    measured, published = pl.read_csv(paths.RESULTS), pl.read_csv(paths.PUBLISHED / "scores.csv")
    results = Results(measured, published, read_facts("pretrained-models"))
    return ScoreTables(load_params(), results, pl.read_csv(paths.INTERVALS))


def _draw(scores: ScoreTables) -> dict[str, Path]:
    """The entailment figures, by caption."""
    gates = read_facts("gates")
    sweep = pl.read_csv(paths.REPORTS / "plots" / "thresholds.csv")
    with atomic(FIGURES) as folder:
        figures.threshold_sweep(sweep, _TITLES["figure3"], folder / "figure3.png")
        figures.context_weights(gates["weights"], _TITLES["figure4"], folder / "figure4.png")
        if "case" in gates:
            figures.context_weights(gates["case"], _TITLES["figure5"], folder / "figure5.png")
        if points := scores.on_new_words():
            figures.score_intervals(points, _TITLES["scores"], folder / "scores.png")
    about = f"From the first seed, on {gates['vectors']}."
    return {f"{_TITLES[path.stem]}. {about}": path for path in sorted(FIGURES.glob("figure*"))}


def _sections(scores: ScoreTables) -> Iterator[Section]:
    params, drawn = scores.params, _draw(scores)
    yield Section("Verdicts", dict(fact_tables.verdicts(params)))
    yield Section(
        "Scores",
        {"headline": scores.headline(), "overview": scores.overview()}
        | {"fusion-ablation": scores.ablation()},
        {_TITLES[path.stem]: path for path in FIGURES.glob("scores.png")},
    )
    yield Section("Antonyms", {**dict(scores.antonymy()), **dict(fact_tables.triangles())})
    tables = {**dict(scores.entailment()), "contexts": fact_tables.spaces()}
    yield Section("Entailment", tables, drawn)
    yield Section("Intervals", dict(scores.intervals()))
    yield Section("Search", dict(searches(params)))
    yield Section(
        "Audit",
        {
            **dict(audit_tables.datasets(params)),
            "splits": audit_tables.contents(params),
            "leaks": audit_tables.leaks(),
            "baselines": audit_tables.baselines(params),
            "switched": audit_tables.switched(),
        },
    )
    yield Section("Provenance", dict(provenance(params)))


def _markdown(sections: list[Section]) -> Iterator[str]:
    yield "# Results\n"
    yield (
        "Written by `python -m pipeline report`. `index.html` has the same tables, sortable. Each "
        "is also in `tables/`, as Markdown and as LaTeX (which needs booktabs and graphicx).\n"
    )
    yield " · ".join(f"[{section.title}](#{section.title.lower()})" for section in sections) + "\n"
    for section in sections:
        yield f"## {section.title}\n"
        yield from (table.markdown() for table in section.tables.values())
        for caption, path in section.figures.items():
            yield f"![{_TITLES[path.stem]}](figures/{path.name})\n\n{caption}\n"


def report() -> None:
    """Write the tables as Markdown and LaTeX, the figures, the page and the README's headline."""
    scores = score_tables()
    sections = [
        Section(section.title, tables, section.figures)
        for section in _sections(scores)
        if (tables := {name: table for name, table in section.tables.items() if table.rows})
    ]
    with atomic(paths.REPORTS / "tables") as folder:
        for name, table in (named for section in sections for named in section.tables.items()):
            write_text(folder / f"{name}.md", table.markdown())
            write_text(folder / f"{name}.tex", table.latex())
    write_text(paths.REPORTS / "README.md", "\n".join(_markdown(sections)))
    page = report_page(sections, paths.PARAMS.read_text(encoding="utf-8"))
    write_text(paths.REPORTS / "index.html", page)
    if README.exists():
        headline, text = scores.headline(), README.read_text(encoding="utf-8")
        write_text(README, _README_TABLE.sub(lambda _: headline.body(), text))
