"""The requirements, and what the base install says where it lacks a package.

.ci/check-wheel tries a real install.
"""

import importlib.util
import shlex
import sys
import tomllib
from importlib.metadata import distributions, packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from lexrel.errors import EXTRAS

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.fixture(autouse=True)
def absent(monkeypatch):
    monkeypatch.setitem(EXTRAS, "absent_package", "train")


@pytest.mark.parametrize(
    "statement", ["import absent_package", "from absent_package.part import x"]
)
def test_an_import_in_lexrel_gives_the_install_command(statement):
    with pytest.raises(ImportError, match="this needs absent_package") as refusal:
        exec(statement, {"__name__": "lexrel.models.any"})
    command = shlex.split(str(refusal.value).partition("run: ")[2])
    assert command == [sys.executable, "-m", "pip", "install", "lexrel[train]"]


def test_a_clone_that_is_not_installed_is_named_by_its_path(monkeypatch):
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: [])
    with pytest.raises(ImportError) as refusal:
        exec("import absent_package", {"__name__": "lexrel.models.any"})
    assert shlex.split(str(refusal.value).partition("run: ")[2])[-1] == (
        f"{Path(__file__).parents[1]}[train]"
    )


def test_other_code_can_still_probe_for_the_package():
    assert importlib.util.find_spec("absent_package") is None
    with pytest.raises(ModuleNotFoundError, match="No module named"):
        import absent_package  # noqa: F401


def test_every_package_of_the_train_extra_has_its_message():
    providers = packages_distributions()
    named = {
        providers[module][0].lower().replace("_", "-")
        for module, extra in EXTRAS.items()
        if extra == "train" and module != "absent_package"
    }
    assert named == {one.partition(">")[0] for one in PROJECT["optional-dependencies"]["train"]}


def test_no_new_major_version_can_reach_a_user_untested():
    extras = (each for name, each in PROJECT["optional-dependencies"].items() if name != "dev")
    for wanted in map(Requirement, sum(extras, PROJECT["dependencies"])):
        assert wanted.name == "lexrel" or "<" in {s.operator for s in wanted.specifier}, wanted


def test_every_pin_installs_on_the_oldest_python_that_lexrel_takes():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = {(canonicalize_name(n), v) for n, _, v in (line.partition("==") for line in lines)}
    pinned = [d for d in distributions() if (canonicalize_name(d.name), d.version) in pins]
    oldest = PROJECT["requires-python"].removeprefix(">=")
    needs = {d.name: SpecifierSet(d.metadata.get("Requires-Python", "")) for d in pinned}
    assert needs and [name for name, pythons in needs.items() if oldest not in pythons] == []
