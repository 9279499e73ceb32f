"""What dvc.yaml lists for each stage, against what the stage really imports."""

import ast
import re
import shutil
import subprocess
from pathlib import Path

import grimp
import pytest
from dvc.utils.hydra import apply_overrides

from lexrel.fingerprint import PLUMBING
from pipeline.__main__ import COMMANDS
from pipeline.params import load_params, read_yaml

STAGES = {
    name: stage.get("do", stage)
    for file in ("dvc.yaml", "pipeline/ready/dvc.yaml")
    for name, stage in read_yaml(Path(file).read_text())["stages"].items()
    if name != "check"  # Its output is a constant.
}
FAMILIES = [f"lexrel.models.{family}" for family in load_params().families]
# What a command reaches by name or in another process, where no import shows it.
REACHED = {
    "train": ["pipeline.training.score"],
    "search": FAMILIES,
    "presets": FAMILIES,
    "audit": ["lexrel.models.classic", "lexrel.models.yardsticks"],
}
NO_CODE = re.compile(r"\$|\.toml|\.md|\.tsv|templates|^lexrel/ready")


@pytest.fixture(scope="module")
def graph():
    built = grimp.build_graph("lexrel", "pipeline", cache_dir=None)
    for module in built.modules.copy():
        if ".".join(module.split(".")[:2]) in PLUMBING and module in built.modules:
            built.remove_module(module)
    return built


def imported(graph, *roots):
    modules = {module for root in roots for module in {root} | graph.find_upstream_modules(root)}
    paths = (Path(*module.split(".")) for module in modules)
    files = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py") for path in paths)
    return {file for file in files if len(ast.parse(file.read_text()).body) > 1}


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_lists_the_code_that_it_imports_and_no_other(graph, name):
    commands = STAGES[name]["cmd"]
    # Of several commands, the first makes the stage's outputs.
    command = (commands if isinstance(commands, str) else commands[0]).split()[3]
    files = imported(graph, f"pipeline.{COMMANDS[command]}", *REACHED.get(command, ()))
    listed = [
        Path(dep)
        for dep in STAGES[name]["deps"]
        if dep.startswith(("lexrel", "pipeline")) and not NO_CODE.search(dep)
    ]
    assert {file for file in files if not any(map(file.is_relative_to, listed))} == set()
    assert [dep for dep in listed if not any(file.is_relative_to(dep) for file in files)] == []


def test_no_family_imports_another_or_its_parts(graph):
    for family in FAMILIES:
        others = tuple(other for other in FAMILIES if other != family)
        assert not [m for m in graph.find_upstream_modules(family) if m.startswith(others)]


def test_setting_a_parameter_changes_one_line(tmp_path):
    changed = Path(shutil.copy("params.yaml", tmp_path))
    apply_overrides(changed, ["execution.jobs=64"])
    lines = (file.read_text().splitlines() for file in (Path("params.yaml"), changed))
    assert len([pair for pair in zip(*lines, strict=True) if pair[0] != pair[1]]) == 1


def test_the_committed_graph_can_be_planned_without_any_data(clone):
    planned = clone.run("dvc", "repro", "--dry", "train-antonymy@siamese")
    stages = set(re.findall(r"Running stage '(.*?)'", planned)) - {"check", "presets"}
    made = {f"{kind}@antonymy" for kind in ("fetch", "parse", "split", "embed")}
    assert stages == {"watch", *made, "train-antonymy@siamese"}


def test_make_report_needs_only_committed_files_and_gives_the_committed_tables(clone):
    for command in ("evaluate", "report"):
        assert "stale" not in clone.run("python", "-m", "pipeline", command)
    changed = subprocess.check_output(["git", "diff", "--name-only"], cwd=clone.folder, text=True)
    # Another machine's fonts may draw the figures, which the page holds too, a little otherwise.
    assert [name for name in changed.split() if not name.endswith((".png", ".html"))] == []
