"""Each committed score, in each format, against results.csv. A cell's labels say which it is."""

import csv
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import fmean, stdev

import pytest
from bs4 import BeautifulSoup

from pipeline.papers import PAPERS_MODELS
from pipeline.params import load_params

DATASETS = load_params().datasets
EVERY_DATASET = [name for names in DATASETS.values() for name in names]
# The longer names first.
METRICS = {
    "without random": "weighted_f1_no_random",
    "spearman": "spearman",
    "weighted f1": "weighted_f1",
    "average precision": "average_precision",
    r"\bp$": "precision",
    r"\br$": "recall",
    r"\bf1": "f1",
}
# By the start of a table's name: what its cells are of, where their row and column don't say.
SUBJECTS = {
    "table3": "antonymy",
    "table2-": "entailment",
    **dict.fromkeys(("overview", "scores-", "headline", "field", "cost-", "baselines"), ""),
}
OWN_METRICS = {
    "entailment": "weighted f1",
    "evalution": "weighted f1",
    "cogalex-v": "without random",
    "cogalex-vi": "without random",
    "hyperlex": "spearman",
}
NOT_SCORES = ("Published", "CPU-minutes", "lr-left", "lr-right")
# The columns that a CSV file adds after a column of scores.
PARTS = ("SD", "published", "marks", "model", "CPU-minutes")
NAMES = [
    path.stem
    for path in sorted(Path("reports/tables").glob("*.md"))
    if path.stem.startswith(tuple(SUBJECTS))
]


@cache
def results():
    found = defaultdict(list)
    with Path("reports/results.csv").open() as file:
        for row in csv.DictReader(file):
            key = tuple(row[name] for name in ("model", "dataset", "split", "metric"))
            found[key].append(float(row["value"]))
    return dict(found)


@cache
def page():
    return BeautifulSoup(Path("reports/index.html").read_text(encoding="utf-8"), "html.parser")


def grid(markdown):
    header, _, *rows = (line for line in markdown.splitlines() if line.startswith("|"))
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in (header, *rows)]


def from_page(name):
    rows = page().find(id=f"table-{name}").find_all("tr")
    return [[[cell.text for cell in row.find_all(["th", "td"])] for row in rows]]


def from_markdown(name):
    text = Path(f"reports/tables/{name}.md").read_text(encoding="utf-8")
    assert text.partition("\n\n")[2] in Path("reports/README.md").read_text(encoding="utf-8")
    return [grid(text)]


def from_latex(name):
    text = Path(f"reports/tables/{name}.tex").read_text(encoding="utf-8")
    text = re.sub(r"\$\\(dagger|ddagger|star)\$", "", text).replace(r"$\pm$", "±")
    stacked = r"\\begin\{tabular\}\[.\]\{@\{\}.@\{\}\}(.*?)\\end\{tabular\}"
    text = re.sub(stacked, lambda cell: cell[1].replace(r"-\\", "-").replace(r"\\", " "), text)
    # Each part repeats its header. A table that is split by columns has several headers.
    grids = {}
    for part in text.split(r"\toprule")[1:]:
        lines = (line[:-2] for line in part.splitlines() if line.endswith(r"\\"))
        header, *rows = ([cell.strip() for cell in line.split("&")] for line in lines)
        grids.setdefault(tuple(header), [header]).extend(rows)
    return list(grids.values())


def from_csv(name):
    """The scores and their deviations, put together again as the other formats show them."""
    with Path(f"reports/tables/{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    header = [h for h in rows[0] if h.rpartition(", ")[2] not in PARTS or ", " not in h]

    def shown(row, heading):
        sd = row.get(f"{heading}, SD")
        return re.sub(r"\b0\.", ".", f"{row[heading]} ±{sd}" if sd else row[heading])

    return [[header, *([shown(row, heading) for heading in header] for row in rows)]]


def first(options, labels):
    """The option that the most particular label names."""
    return next(
        option
        for label in labels
        for option in options
        if re.search(option if "\\" in option else rf"(?<![\w-]){option}(?![\w-])", label)
    )


def quantity(name, labels):
    """The model, the datasets, the split and the metric."""
    labels = [re.sub(r" *[★†]|^ours: ", "", label.lower()).strip() for label in labels]
    place = first([*EVERY_DATASET, *DATASETS], labels)
    datasets = [*DATASETS.get(place, [place])]
    group = next(group for group, names in DATASETS.items() if datasets[0] in names)
    split = first(
        ["repeated", "lexical", "partition", "pooled", "random"],
        [s.replace("without random", "") for s in labels],
    )
    datasets = [each for each in datasets if split in DATASETS[group][each].splits]
    metric = METRICS[first(METRICS, [*labels, OWN_METRICS.get(group, "f1")])]
    models = {model: model for model, *_ in results()} | {"run here": PAPERS_MODELS.get(group)}
    model = next(models[label] for label in labels if label in models)
    unseen = "spearman_unseen" if metric == "spearman" else "f1_unseen"
    return model, datasets, split, unseen if "unseen" in labels[0] else metric


def check(name, rows):
    """Compare each score in the rows with results.csv, and return how many there were."""
    title = Path(f"reports/tables/{name}.md").read_text(encoding="utf-8").partition("\n")[0]
    subject = next(text for start, text in SUBJECTS.items() if name.startswith(start))
    header, checked = rows[0], 0
    for row in rows[1:]:
        texts = [cell for h, cell in zip(header, row, strict=True) if h != "Paper"]
        texts = [cell for cell in texts if not re.match(r"[\d.+-]", cell)]
        for heading, cell in zip(header, row, strict=True):
            shown = re.match(r"(1?\.\d{3})(?: ±(\.\d{3}))?", cell)
            if not shown or heading in NOT_SCORES or "as published" in row[0]:
                continue
            model, datasets, *rest = quantity(name, [heading, *texts, subject, title])
            # The audit also runs yardsticks on splits for which no stage scores them.
            if name == "baselines" and (model, datasets[0], *rest) not in results():
                continue
            runs = (results()[model, dataset, *rest] for dataset in datasets)
            by_seed = [fmean(values) for values in zip(*runs, strict=True)]
            assert shown[1] == f"{fmean(by_seed):.3f}".lstrip("0"), (row[0], heading)
            assert not shown[2] or shown[2] == f"{stdev(by_seed):.3f}".lstrip("0"), (
                row[0],
                heading,
            )
            checked += 1
    return checked


@pytest.mark.parametrize("read", [from_page, from_markdown, from_latex, from_csv])
@pytest.mark.parametrize("name", NAMES)
def test_a_score_is_that_of_results_csv_rounded_once(name, read):
    checked = sum(check(name, rows) for rows in read(name))
    [on_page] = from_page(name)
    assert checked == check(name, on_page) >= len(on_page) // 2


def test_so_is_one_in_the_readme():
    text = Path("README.md").read_text(encoding="utf-8")
    rows = grid(text.split("<!-- scores -->")[1].split("<!--")[0])
    assert check("headline", rows) >= len(rows) // 2
