import re
from pathlib import Path

import polars as pl
import pytest

import lexrel.models
from lexrel.models.core import registry
from tests import toy

PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]


def test_the_readmes_headline_matches_the_results():
    table = Path("README.md").read_text().split("<!-- headline -->")[1].split("\n\n")[0]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[3:]]
    results = pl.read_csv("reports/results.csv")
    assert len(rows) == 12
    for dataset, split, metric, _, *cells in rows:
        key = metric.lower().replace(" ", "_")
        paper = "repelling-pair-sym-twin" if key == "f1" else "cenn"
        for model, cell in zip([paper, "fusion-lite", "fusion"], cells, strict=True):
            values = results.filter(dataset=dataset, split=split, metric=key, model=model)["value"]
            assert float(cell) == pytest.approx(values.mean(), abs=0.00051)


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_guides_new_model_is_found_and_learns(tmp_path, monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", Path("docs/extending.md").read_text(), re.S)
    (tmp_path / "bilinear.py").write_text(code)
    monkeypatch.setattr(lexrel.models, "__path__", [*lexrel.models.__path__, str(tmp_path)])
    model = registry.create("bilinear", toy.ANTONYMY, {"rank": 4, "learning_rate": 0.05})
    train, validation, test = toy.split()
    model.fit(train, validation, toy.features(), 0)
    assert toy.accuracy(model, test) > 0.9
