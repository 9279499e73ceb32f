"""What the base install says where it lacks a package. .ci/check-wheel tries a real one."""

import importlib.util
import shlex
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from lexrel.errors import EXTRAS

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]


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
