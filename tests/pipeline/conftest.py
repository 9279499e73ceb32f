import shutil
import subprocess
from pathlib import Path

import pytest

from tests.pipeline.project import Project, environment_for, new_project, prepare, tiny_params


@pytest.fixture(scope="session")
def reproduced(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("project"), tiny_params())
    shutil.copy(".gitignore", project.folder)
    project.run("git", "init", "--quiet")
    project.run("dvc", "init", "--quiet")
    shutil.copy(".dvc/config", project.folder / ".dvc")
    project.run("dvc", "repro", "evaluate")
    project.commit()
    return project


@pytest.fixture
def project(reproduced, tmp_path):
    subprocess.run(["cp", "-a", reproduced.folder, tmp_path / "copy"], check=True)
    return Project(tmp_path / "copy", reproduced.environment)


@pytest.fixture
def fresh(reproduced, tmp_path):
    """A clone of the toy project, with its own files, which git ignores, and no other data."""
    reproduced.run("git", "clone", "--quiet", ".", tmp_path / "fresh")
    shutil.copytree(reproduced.folder / "data/own", tmp_path / "fresh/data/own", dirs_exist_ok=True)
    return Project(tmp_path / "fresh", reproduced.environment)


@pytest.fixture
def clone(tmp_path):
    """The files that git tracks in this checkout, and nothing else."""
    clone = Project(tmp_path / "clone", environment_for(tmp_path / "clone"))
    for name in subprocess.check_output(["git", "ls-files"], text=True).splitlines():
        if Path(name).exists():
            (clone.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(name, clone.folder / name)
    clone.run("git", "init", "--quiet")
    clone.commit()
    return clone


@pytest.fixture
def prepared(tmp_path, monkeypatch):
    """The toy project as the current folder, with all that training reads."""
    monkeypatch.chdir(new_project(tmp_path / "project", tiny_params()).folder)
    prepare("antonymy")
