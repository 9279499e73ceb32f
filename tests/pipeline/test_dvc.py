import gzip
import json
import os
import re
import shutil
import signal
import time

import polars as pl

from lexrel.vectors.table import Vectors
from tests.loopback import serve
from tests.pipeline.project import BEST, editing_params

STAGE = f"train-antonymy@{BEST}"
SCORES = f"reports/scores/antonymy/{BEST}.json"
GOLD, SPLIT = "data/gold/antonymy/toy/random.parquet", "data/splits/antonymy/toy/random"
RATE = f"models.antonymy.{BEST}.learning_rate"


def ran(output):
    return set(re.findall(r"Running stage '(.*?)'", output))


def plotted(project, name, *revisions):
    """The points that `dvc plots diff` draws in one plot, by revision."""
    output = project.run("dvc", "plots", "diff", "--json", *revisions)
    # DVC also warns that the toy project has no threshold sweep.
    shown = json.JSONDecoder().raw_decode(output, output.index("{"))[0]["data"]
    points = {}
    for point in shown[f"reports/plots/{name}.csv"][0]["content"]["data"]["values"]:
        points.setdefault(point["rev"], []).append(point)
    return points


def bars(points):
    return {point["model"]: round(float(point["score"]), 4) for point in points}


def test_a_second_repro_does_nothing_and_workers_invalidate_nothing(project):
    assert not ran(project.run("dvc", "repro", "evaluate"))
    results = project.results()
    assert results.columns == ["dataset", "split", "model", "vectors", "seed", "metric", "value"]
    assert set(results["vectors"]) == {"toy.vec"} and len(results) == 2 * 2 * 6
    assert ran(project.run("dvc", "exp", "run", "evaluate", "-S", "execution.jobs=2")) == {"check"}


def test_in_a_fresh_clone_one_model_trains_alone_and_shows_in_the_diffs(fresh):
    output = fresh.run("dvc", "exp", "run", STAGE, "-S", f"+{RATE}=0.05")
    assert {stage for stage in ran(output) if stage.startswith("train")} == {STAGE}
    assert re.search(r"validation +test.*\nrandom +toy +[01]\.\d+ +[01]\.\d+", output)
    assert re.search(rf"{RATE} +- +0.05", fresh.run("dvc", "params", "diff"))
    moved = json.loads(fresh.run("dvc", "metrics", "diff", "--json"))
    assert list(moved) == [SCORES] and moved[SCORES]["test.random.f1"]["diff"] > 0
    drawn = plotted(fresh, "scores")
    before, after = bars(drawn["HEAD"]), bars(drawn["workspace"])
    assert before[BEST] == moved[SCORES]["test.random.f1"]["old"]
    assert after == before | {BEST: moved[SCORES]["test.random.f1"]["new"]}
    tested = fresh.run("python", "-m", "pipeline", "diff")
    assert re.search(rf"antonymy/{BEST} +random +toy +f1 .* to \+\d\.\d+ ", tested)
    _, *shown = fresh.run("python", "-m", "pipeline", "experiments").splitlines()
    headings = [line.split("  ")[0] for line in shown]
    assert headings == [f"{BEST} random validation", f"{BEST} random test", RATE]


def test_a_temporary_experiment_sees_own_files_and_leaves_the_workspace_alone(project):
    pairs = project.folder / "data/own/pairs.tsv"
    pairs.write_text("".join(pairs.read_text().splitlines(keepends=True)[:301]))
    change = "families.parasiamese.max_epochs=40"
    output = project.run("dvc", "exp", "run", STAGE, "--temp", "--name", "longer", "-S", change)
    assert "dropped 0 of 300 pairs" in output
    assert project.run("git", "status", "--porcelain") == ""
    moved = json.loads(project.run("dvc", "metrics", "diff", "HEAD", "longer", "--json"))
    assert moved[SCORES]["test.random.f1"]["diff"] > 0
    tested = project.run("python", "-m", "pipeline", "diff", "HEAD", "longer")
    assert re.search(r"families.parasiamese.max_epochs +2 +40\n", tested)
    assert "no verdict: the test pairs differ" in tested and "cosine" not in tested
    curves = plotted(project, "learning", "HEAD", "longer")
    assert len(curves["longer"]) > len(curves["HEAD"]) == 2


def test_an_experiment_is_applied_in_a_clone_that_has_built_only_a_part(fresh):
    fresh.run("dvc", "exp", "run", STAGE, "--temp", "--name", "quick", "-S", f"+{RATE}=0.05")
    assert "applied quick" in fresh.run("python", "-m", "pipeline", "apply", "quick")
    assert re.search(rf"{RATE} +- +0.05", fresh.run("dvc", "params", "diff"))
    assert (fresh.folder / f"data/models/antonymy/{BEST}/toy/random/0/model.json").exists()
    assert "Traceback" not in fresh.run("python", "-m", "pipeline", "apply", "none", fails=True)


def test_an_edit_to_a_family_or_its_helper_retrains_that_family_alone(project):
    (project.folder / "lexrel/models/yardsticks_parts.py").write_text("ARCHITECTURES = {}\n")
    for file, line in [
        ("yardsticks.py", "import lexrel.models.yardsticks_parts\n"),
        ("yardsticks_parts.py", "EDITED = True\n"),
    ]:
        with (project.folder / "lexrel/models" / file).open("a") as stream:
            stream.write(line)
        output = project.run("dvc", "repro", "train-antonymy")
        assert ran(output) == {"check", "keys", "train-antonymy@cosine"}
        assert "2 of 2 runs to train" in output


def test_edited_code_makes_its_scores_stale_and_other_wording_or_unused_code_does_not(project):
    def stale_after(file, line):
        with (project.folder / "lexrel/models" / file).open("a") as stream:
            stream.write(line)
        project.run("python", "-m", "pipeline", "evaluate")
        return {name for name in project.results()["model"] if "stale" in name}

    assert stale_after("core/base.py", "# A remark.\n") == set()
    for file, old, new in [
        ("models/core/storage.py", "does not match its checksum", "has changed"),
        ("models/core/neural.py", "needs spaces of one size", "needs equal spaces"),
        ("evaluation/metrics.py", "bins: int = 10", "bins: int = 15"),
        ("pairs/audit.py", '"conflicts"', '"clashes"'),
    ]:
        text = (path := project.folder / "lexrel" / file).read_text()
        assert old in text
        path.write_text(text.replace(old, new))
    assert stale_after("blend.py", "EDITED = True\n") == set()
    # `parse` writes the renamed count, so it must run. Its pairs are the same, so nothing trains.
    assert ran(project.run("dvc", "repro", "train-antonymy")) == {"check", "keys", "parse@antonymy"}
    assert stale_after("yardsticks.py", "EDITED = True\n") == {"cosine (stale)"}


def test_other_test_labels_alone_are_scored_again_without_training(project):
    [(left, right, label)] = pl.read_parquet(project.folder / GOLD).head(1).rows()
    other = {"synonym": "antonym", "antonym": "synonym"}[label]
    parts = {"test": pl.read_parquet(project.folder / GOLD)}
    for part, name in (("train", "train"), ("val", "validation")):
        parts[part] = pl.read_parquet(project.folder / f"{SPLIT}/{name}.parquet")
    with editing_params(project.folder) as params:
        splits = {"random": {"files": "data/own/toy.{part}.tsv"}}
        params["datasets"]["antonymy"]["toy"] = {"splits": splits}
    for part, table in parts.items():
        table.write_csv(project.folder / f"data/own/toy.{part}.tsv", separator="\t")
    project.run("dvc", "repro", "train-antonymy@cosine")
    test = project.folder / "data/own/toy.test.tsv"
    test.write_text(
        test.read_text().replace(f"{left}\t{right}\t{label}", f"{left}\t{right}\t{other}")
    )
    scores = project.folder / "reports/scores/antonymy/cosine.json"
    before = scores.read_text()
    assert "0 of 2 runs to train" in project.run("dvc", "repro", "train-antonymy@cosine")
    assert scores.read_text() != before


def test_an_experiment_keeps_the_runs_that_a_killed_one_had_finished(project):
    longer = [f"-Sfamilies.parasiamese.{name}=100" for name in ("max_epochs", "patience")]
    with project.start("dvc", "exp", "run", STAGE, *longer) as process:
        while not (
            project.folder / f"data/unfinished/models/antonymy/{BEST}/toy/random/0"
        ).exists():
            assert process.poll() is None
            time.sleep(0.005)
        os.killpg(process.pid, signal.SIGKILL)
    assert "1 of 2 runs to train" in project.run("dvc", "exp", "run", STAGE, *longer)
    assert not list((project.folder / "data/unfinished").rglob("run.json"))


def test_only_its_own_folder_in_data_own_rebuilds_the_corpus(project):
    own = project.folder / "data/own"
    (own / "texts").mkdir()
    (own / "texts/a.txt").write_text("Rain fell.")
    with editing_params(project.folder) as params:
        params["contexts"]["corpus"]["folder"] = "data/own/texts"
    project.run("dvc", "repro", "corpus")
    shutil.copy(own / "pairs.tsv", own / "more.tsv")
    assert ran(project.run("dvc", "repro", "corpus")) == {"check"}
    (own / "texts/a.txt").write_text("Snow fell.")
    project.run("dvc", "repro", "corpus")
    assert (project.folder / "data/corpus/000000.txt").read_text() == "Snow fell .\n"


def test_what_one_clone_pushes_another_pulls_and_need_not_train(project, fresh, tmp_path):
    for clone, command in ((project, "push"), (fresh, "pull")):
        clone.run("dvc", "remote", "add", "--default", "--local", "store", tmp_path / "store")
        clone.run("dvc", command, "--with-deps", STAGE)
    assert ran(fresh.run("dvc", "repro", STAGE)) == {"watch"}
    folder = f"data/models/antonymy/{BEST}/toy/random/1"
    assert "t0n0" in fresh.run("lexrel", "predict", "t0p0", "t0n0", "--model", folder)


def test_an_outside_system_is_scored_again_when_its_file_changes(project):
    gold, answers = pl.read_parquet(project.folder / GOLD), project.folder / "data/own/llm.csv"
    with editing_params(project.folder) as params:
        params["outside"] = {"llm": {"group": "antonymy", "files": "data/own/llm.csv"}}
    for said, f1 in ((gold, 1), (gold.with_columns(label=pl.lit("synonym")), 0)):
        said.write_csv(answers)
        assert "score-outside@llm" in ran(project.run("dvc", "repro", "evaluate"))
        assert project.results().filter(model="llm", metric="f1")["value"].to_list() == [f1]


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


def test_make_paper_runs_on_what_can_be_had_and_names_the_rest(project, fasttext_bin, tmp_path):
    (tmp_path / "served/fasttext").mkdir(parents=True)
    archive = gzip.compress(fasttext_bin.read_bytes())
    (tmp_path / "served/fasttext/cc.en.300.bin.gz").write_bytes(archive)
    with serve(tmp_path / "served") as server:
        catalog = server.catalog(hashes=False)
        [base] = re.findall(r"base = .*", catalog)
        gone = f'\n[levy-goldberg]\n{base}\nfiles."deps.words.bz2" = {{}}\n'
        (tmp_path / "catalog.toml").write_text(catalog + gone)
        project.environment = project.environment | {
            "LEXREL_CATALOG": str(tmp_path / "catalog.toml")
        }
        command = ["python", "-m", "pipeline", "paper", "evaluate"]
        (tmp_path / "served/fasttext").rename(tmp_path / "away")
        refusal = project.run(*command, fails=True)
        assert "none of the papers' vectors" in refusal and not ran(refusal)
        (tmp_path / "away").rename(tmp_path / "served/fasttext")
        server.faults = [(429, "1")] * 2
        probed, _, _ = project.run(*command).partition("Running stage")
    assert "deps.words.bz2: HTTP 404" in probed
    assert "HTTP 429 Too Many Requests, and the server wants a wait; trying again in 1 s" in probed
    assert "save it as FOLDER/levy-goldberg/bow5.words.bz2" in probed
    assert set(project.results()["vectors"]) == {"fasttext-cc"}
    table = Vectors.load(project.folder / "data/features/antonymy/words/vectors.safetensors")
    assert table.dimensions == 8 and table.matrix.any(axis=1).all()
