import gzip
import json
import os
import re
import signal
import time

from lexrel.vectors.table import Vectors
from tests.loopback import serve
from tests.pipeline.project import BEST

RATE = f"models.antonymy.{BEST}.learning_rate"


def ran(output):
    return set(re.findall(r"Running stage '(.*?)'", output))


def test_a_second_repro_does_nothing_and_workers_invalidate_nothing(project):
    assert not ran(project.run("dvc", "repro", "evaluate"))
    results = project.results()
    assert results.columns == ["dataset", "split", "model", "vectors", "seed", "metric", "value"]
    assert set(results["vectors"]) == {"toy.vec"} and len(results) == 2 * 2 * 6
    assert not ran(project.run("dvc", "exp", "run", "evaluate", "-S", "execution.jobs=2"))


def test_one_models_setting_retrains_that_model_alone_and_shows_in_the_diffs(project):
    output = project.run("dvc", "exp", "run", "evaluate", "-S", f"+{RATE}=0.05")
    assert ran(output) == {"check", "presets", f"train-antonymy@{BEST}", "evaluate"}
    assert re.search(rf"{RATE} +- +0.05", project.run("dvc", "params", "diff"))
    moved = json.loads(project.run("dvc", "metrics", "diff", "--json"))
    assert list(moved["reports/metrics.json"]) == [f"toy.random.{BEST}.f1"]


def test_a_temporary_experiment_leaves_the_workspace_alone(project):
    change = "families.parasiamese.max_epochs=40"
    project.run("dvc", "exp", "run", "evaluate", "--temp", "--name", "longer", "-S", change)
    assert project.run("git", "status", "--porcelain") == ""
    moved = json.loads(project.run("dvc", "metrics", "diff", "HEAD", "longer", "--json"))
    assert moved["reports/metrics.json"][f"toy.random.{BEST}.f1"]["diff"] > 0


def test_a_misspelt_setting_stops_the_run_at_once(project):
    change = "+families.parasiamese.pateince=3"
    output = project.run("dvc", "exp", "run", "evaluate", "-S", change, fails=True)
    assert "unknown setting 'pateince'; did you mean 'patience'?" in output
    assert ran(output) == {"check"} and "Traceback" not in output


def test_a_search_sets_the_model_that_asks_for_its_winner(project):
    changes = [
        "-S",
        f"search.run=[antonymy/{BEST}]",
        "-S",
        f"+models.antonymy.{BEST}.preset=search",
    ]
    output = project.run("dvc", "exp", "run", "evaluate", *changes)
    assert "train-antonymy@cosine" not in ran(output)
    winner = json.loads((project.folder / f"reports/search/antonymy/{BEST}.json").read_text())[
        "best"
    ]
    folder = project.folder / f"data/models/antonymy/{BEST}/toy/random/0"
    assert (
        winner["settings"].items()
        <= json.loads((folder / "model.json").read_text())["settings"].items()
    )
    assert (
        round(json.loads((folder / "run.json").read_text())["validation"]["f1"], 4)
        == winner["validation"]
    )


def test_a_killed_training_stage_reruns_on_two_workers_to_the_same_files(project):
    lock, stage = (project.folder / "dvc.lock").read_text(), f"train-antonymy@{BEST}"
    command = ["dvc", "repro", "--force", "--single-item", stage]
    with project.start(*command) as process:
        while not list(project.folder.glob("data/models/antonymy/.partial-*")):
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
    assert not (project.folder / f"data/models/antonymy/{BEST}").exists()
    assert ran(project.run(*command, LEXREL_JOBS="2")) == {stage}
    assert (project.folder / "dvc.lock").read_text() == lock


def test_the_papers_vectors_are_one_parameter_away(project, fasttext_bin, tmp_path):
    (tmp_path / "served/fasttext").mkdir(parents=True)
    archive = gzip.compress(fasttext_bin.read_bytes())
    (tmp_path / "served/fasttext/cc.en.300.bin.gz").write_bytes(archive)
    with serve(tmp_path / "served") as server:
        (tmp_path / "catalog.toml").write_text(server.catalog(hashes=False))
        command = ["dvc", "exp", "run", "evaluate", "-S", "vectors.words=fasttext-cc"]
        project.run(*command, LEXREL_CATALOG=str(tmp_path / "catalog.toml"))
    assert set(project.results()["vectors"]) == {"fasttext-cc"}
    table = Vectors.load(project.folder / "data/features/words/antonymy/words.safetensors")
    assert table.dimensions == 8 and table.matrix.any(axis=1).all()
