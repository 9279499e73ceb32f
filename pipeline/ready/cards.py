"""Renders the three model cards in docs/ from their templates and the recorded scores."""

import csv
import json
from collections import Counter
from itertools import chain
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from lexrel.files import write_text
from lexrel.ready.model import Distilled
from lexrel.uses.answers import Answerer
from pipeline.ready.evaluation.sets import TERM_LISTS, gold_groups, read_by_kind, read_rows
from pipeline.ready.evaluation.term_lists import trade_lists
from pipeline.ready.pack import MODEL_FOLDER
from pipeline.ready.probes import probe_results, read_probes
from pipeline.ready.settings import RECORDS
from pipeline.report.cells import decimal

CARDS = ("model-card.md", "fusion-card.md", "multilingual-card.md")


def _test_set_sizes() -> dict[str, int]:
    """Return the number of terms in each test list, and of questions in each other test set."""
    term_lists = {name: gold_groups(name, "test") for name in TERM_LISTS}
    term_lists["trades"] = list(chain(*trade_lists("test").values()))
    sizes = {name: sum(map(len, grouped)) for name, grouped in term_lists.items()}
    return sizes | {name: len(read_rows(name, "test")) for name in ("opposites", "rare", "senses")}


def _log_kinds() -> list[tuple[str, int]]:
    """Return each kind of variant in the test query log with its count, the commonest first."""
    counts = Counter[str]()
    for variants in read_by_kind("log", "test").values():
        counts.update({kind: len(terms) for kind, terms in variants.items()})
    return counts.most_common()


def _published(name: str) -> dict[tuple[str, str], str]:
    """Return other systems' published figures, by system and tree."""
    lines = Path(f"data/published/{name}.csv").read_text(encoding="utf-8").splitlines()
    return {(system, tree): figure for system, tree, figure in csv.reader(lines[1:])}


def render_cards() -> dict[Path, str]:
    """Return the text of each card, by the file that it belongs in."""
    environment = Environment(
        loader=PackageLoader("pipeline.ready"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"decimal": decimal, "thousands": "{:,}".format}
    answers = Answerer(Distilled.load(MODEL_FOLDER)).answers(
        read_probes().select("left", "right").iter_rows()
    )
    values = {
        "records": {file.stem: json.loads(file.read_bytes()) for file in RECORDS.glob("*.json")},
        "published": {name: _published(name) for name in ("expansion", "texeval")},
        "bytes": sum(file.stat().st_size for file in MODEL_FOLDER.iterdir()),
        "sizes": _test_set_sizes(),
        "log_kinds": _log_kinds(),
        "probes": probe_results(answer.relation for answer in answers),
    }
    return {Path("docs", name): environment.get_template(name).render(values) for name in CARDS}


def ready_card() -> None:
    """Write the cards of the three shipped models."""
    for path, text in render_cards().items():
        write_text(path, text)
