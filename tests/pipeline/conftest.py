import subprocess

import pytest

from tests.pipeline.project import Project, new_project, tiny_params


@pytest.fixture(scope="session")
def reproduced(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("project"), tiny_params())
    (project.folder / ".gitignore").write_text("__pycache__\n")
    project.run("git", "init", "--quiet")
    project.run("dvc", "init", "--quiet")
    project.run("dvc", "config", "core.check_update", "false")
    project.run("dvc", "repro", "evaluate")
    project.run("git", "add", "--all")
    project.run("git", "commit", "--quiet", "--message", "First run")
    return project


@pytest.fixture
def project(reproduced, tmp_path):
    subprocess.run(["cp", "-a", reproduced.folder, tmp_path / "copy"], check=True)
    return Project(tmp_path / "copy", reproduced.environment)
