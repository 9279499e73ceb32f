"""The manual's examples. The quick ones run; the others must at least be understood."""

import gzip
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import typer
from dvc.cli import parse_args
from dvc.utils.hydra import apply_overrides

import lexrel.cli
from lexrel.pairs.formats.writer import write_rows
from lexrel.vectors.writer import write_word2vec
from pipeline.__main__ import build_app
from pipeline.params import Params, load_params, read_yaml
from tests import toy
from tests.cli.conftest import command  # noqa: F401
from tests.guides import GUIDES
from tests.test_docs import MANUAL

# These train a transformer or a whole group, map 20,000 pairs, or read a trained run.
SLOW = re.compile(r"--arch (finetuned|best)|^lexrel export|data/models|spacy-lg")
# test_docs.py installs the first page's model, and ready/test_synonyms.py runs the second's recipe.
RUN_ELSEWHERE = ("extending.md", "query-expansion.md")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def examples(page):
    """Each command line, with the output that is shown for it."""
    lines = (line.strip() for block in blocks(page, "sh") for line in block.splitlines())
    # test_guides.py runs a guide's sessions, with the files that the guide itself shows.
    sessions = [] if page.resolve() in GUIDES else blocks(page, "console")
    shown = (re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", session, re.M) for session in sessions)
    return [(line, "") for line in lines if line] + [pair for pairs in shown for pair in pairs]


def is_quick(line):
    return line.startswith("lexrel") and not SLOW.search(line)


def words_of(line):
    return shlex.split(line.partition(" > ")[0], comments=True)


@pytest.fixture
def files(tmp_path, monkeypatch):
    """A folder with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    pairs = toy.antonym_pairs().head(60)
    for name in ("terms.csv", "terms.xlsx", "pairs.xlsx", "large.csv"):
        write_rows(Path(name), ["left", "right", "verdict"], pairs.rows())
    for name in ("gold.tsv", "ours.tsv", "theirs.tsv", "pares.csv"):
        write_rows(Path(name), ["left", "right", "label"], pairs.rows())
    write_rows(Path("ratings.txt"), ["WORD1", "WORD2", "AVG_SCORE"], toy.rated_pairs()[:60].rows())
    Path("terms.txt").write_text("sofa\ncouch\nlamp\n")
    Path("begriffe.txt").write_text("groß\nklein\nSofa\nCouch\nMöbel\n", encoding="utf-8")
    write_word2vec(toy.vectors(), Path("glove.txt"))
    Path("glove.txt.gz").write_bytes(gzip.compress(Path("glove.txt").read_bytes()))


def pages_with(find):
    found = {page: find(page) for page in MANUAL}
    return [pytest.param(some, id=str(page)) for page, some in found.items() if some]


@pytest.mark.parametrize("quick", pages_with(lambda p: [e for e in examples(p) if is_quick(e[0])]))
def test_the_quick_commands_run_and_print_what_is_shown(quick, files, command):  # noqa: F811
    for line, shown in quick:
        shutil.rmtree("my-model", ignore_errors=True)
        outcome = command(*words_of(line)[1:])
        assert not outcome.error and (outcome.out or "--output" in line), line
        for printed, word in zip(outcome.out.split(), shown.split(), strict=True) if shown else ():
            # Another processor rounds otherwise.
            assert printed == word or float(printed) == pytest.approx(float(word), abs=0.005)


def quick_programs(page):
    if page.name in RUN_ELSEWHERE:
        return []
    return [block for block in blocks(page, "python") if not SLOW.search(block)]


@pytest.mark.parametrize("programs", pages_with(quick_programs))
def test_the_python_examples_run(programs, files):
    for program in programs:
        names = {}
        exec(program, names)
        for expression, said in re.findall(r"^(.*)  # ('\w+')", program, re.M):
            assert repr(eval(expression, names)) == said


def parse_with(app, words):
    group = typer.main.get_command(app)
    group.commands[words[0]].make_context(words[0], words[1:])


def parse_dvc(words, folder):
    parsed, params = parse_args(words), load_params()
    for target in getattr(parsed, "targets", None) or ():
        if target.startswith("score-outside@"):
            continue
        group, _, model = target.removeprefix("train-").partition("@")
        assert not model or model in params.models[group]
        assert group in params.models
    # With commas a value is a sweep.
    if changes := [change.partition(",")[0] for change in getattr(parsed, "set_param", ())]:
        changed = Path(shutil.copy("params.yaml", folder))
        apply_overrides(changed, changes)
        assert Params.parse(read_yaml(changed.read_text()), "") != params


@pytest.mark.parametrize(
    "lines", pages_with(lambda p: [e[0] for e in examples(p) if not is_quick(e[0])])
)
def test_the_slow_commands_are_understood(lines, tmp_path):
    for line in lines:
        match words_of(line):
            case ["lexrel", *words]:
                parse_with(lexrel.cli.app, words)
            case ["python", "-m", "pipeline", *words]:
                parse_with(build_app(words[:1]), words)
            case ["python", "-m", "benchmarks", *names]:
                assert all(Path(f"benchmarks/{name}.py").exists() for name in names)
            case ["dvc", *words]:
                parse_dvc(words, tmp_path)
            case ["make", *targets]:
                subprocess.run(["make", "--dry-run", *targets], check=True, capture_output=True)
            case ["pip", "install", "."]:
                assert Path("pyproject.toml").exists()
            case words:
                assert "dask" in words or words == [".", ".venv/bin/activate"], line
