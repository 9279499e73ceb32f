"""The committed graphs and keys, against the code and params.yaml."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import grimp
import pytest
from dvc.repo import Repo
from dvc.utils.hydra import apply_overrides

import lexrel
from lexrel.fingerprint import PLUMBING, code_files
from lexrel.models.core import registry
from lexrel.models.core.registry import modules
from lexrel.vectors.sources import NAMED
from pipeline.check import TRAIN_STAGE
from pipeline.code_keys import modules_of
from pipeline.params import load_params, read_yaml
from pipeline.setting_keys import VECTOR_FILES, write_setting_keys
from pipeline.training.models import create_model
from pipeline.training.runs import plan
from pipeline.training.train import _jobs
from tests.pipeline.project import editing_params

# Each graph, with the stage that writes its code keys and the folder that holds them.
GRAPHS = [
    ("dvc.yaml", "check", "reports/keys/code"),
    ("pipeline/ready/dvc.yaml", "ready-keys", "../../reports/ready/keys"),
]
FAMILIES = [f"lexrel.models.{family}" for family in modules()]


@pytest.fixture(scope="module")
def graph():
    built = grimp.build_graph("lexrel", "pipeline", cache_dir=None)
    for module in built.modules.copy():
        if f"{module}.".startswith(tuple(f"{name}." for name in PLUMBING)):
            built.remove_module(module)
    return built


@pytest.mark.parametrize(("file", "writer", "keys"), GRAPHS)
def test_each_stage_has_a_key_for_all_the_code_that_it_imports(graph, file, writer, keys):
    stages = {n: s.get("do", s) for n, s in read_yaml(Path(file).read_text())["stages"].items()}
    sources = ["../.."] if stages[writer].get("always_changed") else stages[writer]["deps"]
    watched = [(Path(file).parent / dep).resolve() for dep in sources]
    for name in stages.keys() - {"watch", writer}:
        if name.startswith("train-"):
            assert TRAIN_STAGE.format(group=name.removeprefix("train-")) in Path(file).read_text()
            continue
        command = name.removesuffix("-multilingual")  # That stage runs `ship` on another group.
        assert f"{keys}/{command}" in stages[name]["deps"]
        roots = modules_of(command)
        traced = set(code_files(*roots))
        imported = {m for root in roots for m in graph.find_modules_directly_imported_by(root)}
        for module in imported - {"lexrel", "pipeline"}:
            place = Path(*module.split(".")).absolute()
            assert traced & {place.with_suffix(".py"), place / "__init__.py"}, module
        assert [f for f in traced if not any(map(f.is_relative_to, watched))] == [], name


def test_the_main_project_has_no_stage_that_writes_into_the_library(clone):
    with Repo(str(clone.folder)) as repo:
        written = [out.def_path for stage in repo.index.stages for out in stage.outs]
    assert len(written) > 200
    assert [path for path in written if not path.startswith(("data/", "reports/"))] == []


def test_dvc_watches_a_folder_of_ones_own_that_is_named_like_the_ready_group(clone):
    with Repo(str(clone.folder)) as repo:
        assert not repo.dvcignore.is_ignored_dir(str(clone.folder / "data/own/relations"))
        assert repo.dvcignore.is_ignored_dir(str(clone.folder / "data/splits/relations"))


def test_make_ready_deletes_no_shipped_file_before_it_has_a_new_one(clone):
    with Repo(str(clone.folder / "pipeline/ready")) as repo:
        outs = [out for stage in repo.index.stages for out in stage.outs]
    shipped = [out for out in outs if out.def_path.startswith(("../../lexrel", "../../docs"))]
    assert shipped and all(out.persist for out in shipped)


def test_make_ready_depends_on_no_folder_of_source_since_dvc_would_count_its_caches():
    stages = read_yaml(Path("pipeline/ready/dvc.yaml").read_text())["stages"].values()
    deps = [Path("pipeline/ready", dep) for stage in stages for dep in stage.get("deps", ())]
    assert [dep for dep in deps if any(dep.glob("**/*.py"))] == []


def test_the_committed_keys_are_those_of_the_committed_code_and_params(clone):
    for command in ("check", "keys", "ready-keys"):
        clone.run("python", "-m", "pipeline", command)
    assert clone.run("git", "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("module", "stages"),
    [
        ("synonyms/merging.py", "choose rival score"),
        ("related.py", "rival score"),
        ("taxonomy/placing.py", "taxonomy-score"),
        ("answers.py", "choose rival score taxonomy taxonomy-score card"),
    ],
)
def test_an_edit_to_a_use_reruns_only_the_ready_stages_that_run_it(module, stages):
    commands = [key.name for key in Path("reports/ready/keys").iterdir()]
    edited = Path("lexrel/uses", module).absolute()
    found = {command for command in commands if edited in code_files(*modules_of(command))}
    assert found == {f"ready-{stage}" for stage in stages.split()}


def setting_keys(params):
    write_setting_keys(params)
    return {(key.name, key.read_text()) for key in Path("reports/keys/settings").iterdir()}


@pytest.mark.parametrize(
    ("entry", "stages"),
    [
        ("nltk/brown", {"corpus"}),
        ("texeval/food.taxo", set()),
        ("fallows/51155-0.txt", {"fetch@dictionary"}),
        (VECTOR_FILES["levy-deps"], {"embed@entailment", "embed-context@dependency"}),
    ],
)
def test_an_entry_of_the_catalog_reruns_only_the_stages_that_read_it(
    entry, stages, tmp_path, monkeypatch
):
    assert VECTOR_FILES.keys() == NAMED.keys()
    params = load_params().model_copy(deep=True)
    params.vectors.by_group["entailment"] = params.contexts.spaces["dependency"] = "levy-deps"
    monkeypatch.chdir(tmp_path)
    before, (collection, name) = setting_keys(params), entry.split("/")
    Path("own.toml").write_text(
        f'[{collection}]\nbase = "http://127.0.0.1"\nfiles."{name}".sha256 = "{"0" * 64}"'
    )
    monkeypatch.setenv("LEXREL_CATALOG", "own.toml")
    assert {stage for stage, _ in setting_keys(params) - before} == stages


@pytest.mark.parametrize(
    ("change", "stages"),
    [
        ("models.antonymy.siamese.pulls=synonyms", ""),
        ("groups.evalution.seeds=7", ""),
        ("+vectors.by_group.hyperlex=glove.txt", "embed@hyperlex"),
        ("groups.entailment.task.objective=f1", "parse@entailment split@entailment"),
        (
            "datasets.dictionary.fallows.splits.random.seed=7",
            "fetch@dictionary parse@dictionary split@dictionary",
        ),
        ("pretrained.hyperlex.encoder='hf:other'", "encode@hyperlex"),
        ("pretrained.hyperlex.splits=random", "cross-encode@hyperlex"),
        ("pretrained.evalution.cross_encoders.0.layer=3", "cross-encode@evalution"),
        ("contexts.corpus.nltk=brown", "corpus"),
        ("contexts.sentences_per_word=7", "parse-corpus"),
        ("contexts.skipgram.bag-of-words.window=7", "skipgram@bag-of-words"),
        ("contexts.counted.domain.dimensions=7", "count@domain"),
        ("contexts.spaces.domain=spacy-lg", "embed-context@domain"),
    ],
)
def test_a_setting_reruns_only_the_stages_that_read_it(change, stages, tmp_path, monkeypatch):
    shutil.copy("params.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)
    before = setting_keys(load_params())
    apply_overrides(Path("params.yaml"), [change])
    assert {stage for stage, _ in setting_keys(load_params()) - before} == set(stages.split())


@pytest.mark.parametrize("family", sorted(set(modules()) - {"blend", "finetuned"}))
def test_a_runs_key_covers_every_function_that_its_training_calls(prepared, family):
    """The key is found from the text of the code, so hold it against what really runs."""
    architecture = "fusion-lite" if family == "fusion" else next(iter(registry.family(family)))
    own = {"fusion": {"spaces": ["words"]}, "cenn": {"contexts": ["words"]}}.get(family, {})
    with editing_params() as params:
        params["models"]["antonymy"]["mine"] = {
            "inputs": "words",
            "architecture": architecture,
        } | own
    params = load_params()
    [job, *_] = _jobs(params, plan(params, "antonymy", "mine"))
    called = set()
    sys.setprofile(lambda frame, event, _: called.add(frame.f_code))
    try:
        create_model(params, "antonymy", "mine", split="random")
        job.work()
    finally:
        sys.setprofile(None)
    covered = code_files(
        "pipeline.training.fit", "pipeline.training.models", f"lexrel.models.{family}"
    )
    root = Path(lexrel.__file__).parent.parent
    files = {code: Path(code.co_filename) for code in called if code.co_name.isidentifier()}
    ours = {c: f for c, f in files.items() if {root / "lexrel", root / "pipeline"} & {*f.parents}}
    plumbing = tuple(str(root.joinpath(*name.split("."))) for name in PLUMBING)
    checked = {c: f for c, f in ours.items() if not str(f).startswith(plumbing)}
    assert len(checked) > 20
    assert [c for c, f in checked.items() if f" {c.co_name}" not in covered.get(f, "")] == []


def test_no_family_imports_another_or_its_parts(graph):
    for family in FAMILIES:
        others = tuple(other for other in FAMILIES if other != family)
        assert not [m for m in graph.find_upstream_modules(family) if m.startswith(others)]


@pytest.mark.parametrize(
    "change",
    [
        "execution.jobs=64",
        "models.antonymy.siamese.pulls=synonyms",
        "models.antonymy.repelling-pair.splits=[lexical]",
        "families.parasiamese.input_norm=2",
        "groups.antonymy.seeds='0, 1'",
    ],
)
def test_setting_a_parameter_changes_one_line(change, tmp_path):
    changed = Path(shutil.copy("params.yaml", tmp_path))
    apply_overrides(changed, [change])
    lines = (file.read_text().splitlines() for file in (Path("params.yaml"), changed))
    assert len([pair for pair in zip(*lines, strict=True) if pair[0] != pair[1]]) == 1


def test_a_clone_without_data_can_plan_what_one_model_needs(clone):
    planned = clone.run("dvc", "repro", "--dry", "--force", "train-antonymy@siamese")
    made = {f"{kind}@antonymy" for kind in ("fetch", "parse", "split", "embed")}
    stages = set(re.findall(r"Running stage '(.*?)'", planned))
    assert stages == {"watch", "check", "keys", *made, "train-antonymy@siamese"}


def test_a_clone_without_data_can_try_an_experiment_dry(clone):
    change = "models.antonymy.siamese.pulls=synonyms"
    command = ["dvc", "exp", "run", "--dry", "--allow-missing", "train-antonymy@siamese"]
    assert "python -m pipeline check" in clone.run(*command, "-S", change)


def test_make_report_needs_only_committed_files_and_gives_the_committed_tables(clone):
    for command in ("evaluate", "report"):
        assert "stale" not in clone.run("python", "-m", "pipeline", command)
    changed = subprocess.check_output(["git", "diff", "--name-only"], cwd=clone.folder, text=True)
    # Another machine's fonts may draw the figures, which the page holds too, a little otherwise.
    assert [name for name in changed.split() if not name.endswith((".png", ".html"))] == []
