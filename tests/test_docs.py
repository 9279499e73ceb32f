"""The manual's length and links, and what it says of the code."""

import json
import re
from pathlib import Path

import pytest

import lexrel.models
from lexrel.models.core import registry
from tests import toy

MANUAL = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
OTHER_PAGES = [
    "CHANGELOG.md",
    "reports/README.md",
    "data/published/README.md",
    "data/judged/ready/README.md",
    "data/judged/taxonomy/README.md",
]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def anchors(page):
    """Return the anchors that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*MANUAL, *map(Path, OTHER_PAGES)], ids=str)
def test_links_lead_to_a_file_and_to_one_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchors(target).count(anchor) == 1, f"{file}#{anchor}"


def test_the_readme_has_at_most_120_lines():
    assert len(MANUAL[0].read_text(encoding="utf-8").splitlines()) <= 120


def test_the_manual_has_at_most_24_000_words():
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in MANUAL) <= 24_000


def test_the_readme_lists_every_page_and_the_code_names_no_other():
    pages = {page.as_posix() for page in MANUAL[1:]}
    files = [*Path().glob("*.yaml"), *Path("reports/tables").glob("*.md")]
    for folder in ("lexrel", "pipeline"):
        files += [f for suffix in ("py", "yaml", "toml") for f in Path(folder).rglob(f"*.{suffix}")]

    def named(file):
        return set(re.findall(r"docs/[\w-]+\.md", file.read_text(encoding="utf-8")))

    assert named(MANUAL[0]) == pages >= set().union(*map(named, files))


def test_the_code_map_has_every_package_and_only_real_paths():
    text = Path("docs/code-map.md").read_text(encoding="utf-8")
    for root in ("lexrel", "pipeline"):
        table = text.split(f"| `{root}/` |")[1].split("\n\n")[0]
        packages = {file.parent.name for file in Path(root).glob("*/__init__.py")}
        assert set(re.findall(r"^\| `(\w+)/`", table, re.M)) == packages
    paths = re.findall(r"`((?:lexrel|pipeline|tests|reports)/[^`]*)`", text)
    assert [path for path in paths if not Path(path).exists()] == []


def test_the_report_gives_every_claim_its_verdict():
    report = Path("reports/README.md").read_text(encoding="utf-8").replace(" †", "")
    for row in json.loads(Path("reports/data/verdicts.json").read_text()):
        assert f"| {row['claim']} | {row['verdict']}" in report


def test_the_manuals_new_model_is_found_and_learns(tmp_path, monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", Path("docs/extending.md").read_text(), re.S)
    (tmp_path / "bilinear.py").write_text(code)
    monkeypatch.setattr(lexrel.models, "__path__", [*lexrel.models.__path__, str(tmp_path)])
    model = registry.create("bilinear", toy.ANTONYMY, {"rank": 4, "learning_rate": 0.05})
    train, validation, test = toy.split()
    model.fit(train, validation, toy.features(), 0)
    assert toy.accuracy(model, test) > 0.9
