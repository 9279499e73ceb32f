from pathlib import Path

import polars as pl

from lexrel.files import atomic, write_text
from lexrel.reporting import figures
from lexrel.reporting.results import Results
from lexrel.reporting.table import Table
from pipeline import fact_tables, paths
from pipeline.fact_tables import read_facts
from pipeline.params import load_params
from pipeline.score_tables import ScoreTables


def score_tables() -> ScoreTables:
    measured, published = pl.read_csv(paths.RESULTS), pl.read_csv(paths.PUBLISHED / "scores.csv")
    return ScoreTables(load_params(), Results(measured, published, read_facts("pretrained-models")))


def _draw(folder: Path) -> list[str]:
    gates = read_facts("gates")
    titles = {
        "figure3": "Figure 3: CENN's test scores at each threshold",
        "figure4": "Figure 4: CENN's mean context weights over the test pairs",
        "figure5": "Figure 5: CENN's context weights for one pair",
    }
    sweep = pl.read_csv(paths.REPORTS / "plots" / "thresholds.csv")
    figures.threshold_sweep(sweep, titles["figure3"], folder / "figure3.png")
    figures.context_weights(gates["weights"], titles["figure4"], folder / "figure4.png")
    if "case" in gates:
        figures.context_weights(gates["case"], titles["figure5"], folder / "figure5.png")
    drawn = [f"![{titles[path.stem]}](figures/{path.name})\n" for path in sorted(folder.iterdir())]
    return ["## Entailment: figures\n", f"From the first seed, on {gates['vectors']}.\n", *drawn]


def report() -> None:
    """Write the tables, as Markdown and LaTeX, the figures, and one page that holds them all."""
    scores = score_tables()
    tables: dict[str, Table] = {
        "headline": scores.headline(),
        "verdicts": fact_tables.verdicts(),
        "overview": scores.overview(),
        "fusion-ablation": scores.ablation(),
        **dict(scores.antonymy()),
        **dict(fact_tables.triangles()),
        **dict(scores.entailment()),
        "contexts": fact_tables.spaces(),
        **dict(fact_tables.datasets(scores.params)),
    }
    tables = {name: table for name, table in tables.items() if table.rows}
    with atomic(paths.REPORTS / "tables") as folder:
        for name, table in tables.items():
            write_text(folder / f"{name}.md", table.markdown())
            write_text(folder / f"{name}.tex", table.latex())
    with atomic(paths.REPORTS / "figures") as folder:
        pictures = _draw(folder)
    page = [
        "# Results\n",
        "Written by `python -m pipeline report` from `results.csv` and `data/`. Each table is also "
        "in `tables/`, as Markdown and as LaTeX (with the booktabs and adjustbox packages).\n",
        *(table.markdown() for table in tables.values()),
        *pictures,
    ]
    write_text(paths.REPORTS / "README.md", "\n".join(page))
