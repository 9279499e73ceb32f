"""The real dvc.yaml in a git repository of its own, on toy data and with few models."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexrel.vectors.writer import write_word2vec
from pipeline.data.fetch import fetch
from pipeline.data.parse import parse
from pipeline.data.split import split
from pipeline.features.embed import embed
from pipeline.params import read_yaml
from pipeline.training.stage_keys import keys
from pipeline.workflows.workspace import lay_out, starter_params
from tests import toy

BEST = "repelling-pair-sym-twin"


@dataclass
class Project:
    folder: Path
    environment: dict

    def start(self, *command, **variables):
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *command, fails=False, **variables):
        with self.start(*command, **variables) as process:
            output = process.communicate()[0]
        assert bool(process.returncode) == fails, output
        return output

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--message", "A run")

    def results(self):
        return pl.read_csv(self.folder / "reports/results.csv")


def tiny_params():
    """Antonyms alone. The word vectors are a file, so nothing is downloaded."""
    params = starter_params()
    params["vectors"]["words"] = "data/own/toy.vec"
    shares = {"build": "random", "validation": 0.15, "test": 0.25}
    dataset = {"file": "data/own/pairs.tsv", "splits": {"random": shares}}
    params["datasets"] = {"antonymy": {"toy": dataset}}
    params["groups"] = {"antonymy": params["groups"]["antonymy"] | {"seeds": [0, 1]}}
    params["contexts"]["spaces"], params["pretrained"] = {}, {}
    params["families"]["parasiamese"] |= {"hidden": [8], "max_epochs": 2, "score": "difference"}
    del params["families"]["parasiamese"]["triplet_margin"]
    chosen = {name: params["models"]["antonymy"][name] for name in (BEST, "cosine")}
    params["models"] = {group: {} for group in params["models"]} | {"antonymy": chosen}
    params["search"]["trials"] = {f"antonymy/{BEST}": 2}
    params["evaluation"] |= {"claims": {}, "rules": [], "switched_pairs": {}}
    params["evaluation"]["gates"] = params["evaluation"]["triangles"]
    return params


def environment_for(folder):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("LEXREL", "GIT", "DVC"))}
    identity = {
        f"GIT_{role}_{field}": "test"
        for role in ("AUTHOR", "COMMITTER")
        for field in ("NAME", "EMAIL")
    }
    settings = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "LEXREL_CACHE": str(folder.parent / f"{folder.name}-cache"),
        "LEXREL_JOBS": "1",
        "LEXREL_DEVICE": "cpu",
        "DVC_NO_ANALYTICS": "1",
        "no_proxy": "*",
    }
    return inherited | identity | settings


def new_project(folder, params):
    lay_out(folder, params)
    (folder / "data/own/README.md").write_text("The one file here that git tracks.\n")
    toy.antonym_pairs().write_csv(folder / "data/own/pairs.tsv", separator="\t")
    write_word2vec(toy.vectors(), folder / "data/own/toy.vec")
    return Project(folder, environment_for(folder))


@contextmanager
def editing_params(folder=Path()):
    params = read_yaml((folder / "params.yaml").read_text())
    yield params
    (folder / "params.yaml").write_text(json.dumps(params))


def stage_keys(group):
    """The key that each of the group's training stages depends on, by model."""
    keys()
    files = Path("reports/keys/models").glob(f"{group}@*")
    return {file.name.partition("@")[2]: file.read_text() for file in sorted(files)}


def prepare(group):
    for stage in (fetch, parse, split, embed):
        stage(group)
