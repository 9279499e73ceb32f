"""Nothing of the user's is lost: no input, no folder, and no work already done."""

import os
import resource
import select
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lexrel.files import claim
from lexrel.pairs.formats.writer import WRITERS
from tests import toy

LEXREL = [sys.executable, "-m", "lexrel"]
ASKED = "wet\tdry\n" + "".join(f"{a}\t{b}\n" for a, b, _ in toy.antonym_pairs().rows()[:9])


@pytest.mark.parametrize(
    "arguments",
    [
        "convert in.csv --output in.csv",
        "convert in.csv --output link.csv",
        "predict --model m --input in.csv --output ./m/../in.csv",
        "predict --model m --input in.csv --output m/pairs.parquet",
        "export --model m --words in.csv --output in.csv",
        "export --model m --output m/vectors/space-0/toy.vec",
        "train m/pairs.parquet --arch majority --out m --overwrite",
    ],
)
def test_an_output_that_is_an_input_is_refused(command, own, arguments):
    shutil.copy(own / "pairs.csv", "in.csv")
    shutil.copytree(own / "model", "m")
    Path("link.csv").symlink_to("in.csv")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert "is also an input" in command(*arguments.split()).error
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_another_programs_folder_is_not_overwritten(command, own):
    Path("m").mkdir()
    Path("m/model.json").write_text('{"format": "layers-model"}')
    outcome = command("train", own / "pairs.csv", "--arch", "majority", "--out", "m", "--overwrite")
    assert "is not a lexrel model" in outcome.error


@pytest.mark.parametrize("mine", ["vectors/mine.vec", "vectors/space-0/mine.vec"])
@pytest.mark.parametrize("first_format", [False, True])
def test_the_users_files_among_a_models_vectors_stay(command, own, mine, first_format):
    released = Path(__file__).parents[1] / "released/fusion-lite"
    shutil.copytree(released if first_format else own / "model", "m")
    Path("m", mine).write_text("mine")
    train = ["train", own / "pairs.csv", "--arch", "majority", "--out", "m", "--overwrite"]
    assert f"also holds {mine}" in command(*train).error
    Path("m", mine).unlink()
    assert not command(*train).error


def test_a_second_training_into_one_folder_is_refused_at_once(command, own):
    other = claim(Path("m"))
    with ThreadPoolExecutor(1) as elsewhere:
        elsewhere.submit(other.__enter__).result()
        outcome = command("train", own / "pairs.csv", "--arch", "majority", "--out", "m")
        elsewhere.submit(other.__exit__, None, None, None).result()
    assert "another lexrel is writing m" in outcome.error


def test_export_to_standard_output_prints_vectors_alone(command, own):
    lines = command("export", "--model", own / "model", "--output", "-").out.splitlines()
    assert len(lines) == 1 + int(lines[0].split()[0])
    assert not list(Path().iterdir())


@pytest.mark.parametrize("output", [*(f"out{suffix}" for suffix in WRITERS), "model"])
def test_a_full_disk_is_one_line_and_leaves_nothing(own, tmp_path, output):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    arguments = ["convert", own / "pairs.csv", "--output"]
    if output == "model":
        arguments = ["train", own / "pairs.csv", "--arch", "majority", "--out"]
    result = subprocess.run(
        [*LEXREL, *arguments, output],
        cwd=tmp_path,
        preexec_fn=fill_up,
        capture_output=True,
        text=True,
    )
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert result.stderr == f"error: [Errno 27] File too large: '{output}'\n"


def test_a_full_standard_output_is_one_line(own):
    with Path("/dev/full").open("w") as full:
        arguments = [*LEXREL, "audit", own / "pairs.csv", own / "pairs.csv"]
        result = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)


def test_output_is_utf8_whatever_the_pipe_is_said_to_be(tmp_path):
    (tmp_path / "words.vec").write_text("熱い 1 2\n", encoding="utf-8")
    arguments = [*LEXREL, "vectors", tmp_path / "words.vec", "熱い"]
    printed = subprocess.check_output(arguments, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert printed.decode() == "熱い\t1.0\t2.0\n"


def test_bad_rows_are_skipped_on_request(command, own):
    Path("in.tsv").write_text(ASKED + "alone\n" + ASKED)
    arguments = ["predict", "--input", "in.tsv", "--model", own / "model"]
    assert "line 11" in command(*arguments).error
    outcome = command(*arguments, "--skip-bad-rows")
    assert len(outcome.rows) == 21 and "skipped in.tsv, line 11" in outcome.notes


def test_a_run_that_stops_keeps_nothing_of_the_users_words(command, own, monkeypatch, tmp_path):
    monkeypatch.setattr("lexrel.uses.answers.CHUNK", 4)
    monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / "cache"))
    Path("in.tsv").write_text(ASKED + "alone\n")
    arguments = ["predict", "--input", "in.tsv", "--output", "out.tsv", "--model", own / "model"]
    assert "line 11" in command(*arguments).error
    assert [path.name for path in tmp_path.iterdir()] == ["in.tsv"]


@pytest.mark.parametrize(
    "arguments",
    [
        "predict --input missing.tsv --model missing --output",
        "synonyms missing.txt --model missing --output",
        "synonyms missing.txt --model missing --review",
        "export --words missing.txt --model missing --output",
        "convert missing.tsv --output",
        "train missing.tsv --out",
    ],
)
@pytest.mark.parametrize("output", ["folder", "file/out.tsv", "loop", "x" * 300, "/dev/fd/987"])
def test_an_output_that_cannot_be_written_is_found_before_any_input_is_read(
    command, arguments, output
):
    Path("folder").mkdir()
    Path("folder/mine").touch()
    Path("file").touch()
    Path("loop").symlink_to("loop")
    error = command(*arguments.split(), output).error
    assert output in error and "missing" not in error


@pytest.mark.parametrize("arguments", ["predict --input missing.tsv", "convert missing.tsv"])
def test_so_is_a_format_that_cannot_be_written(command, arguments):
    assert "ends in" in command(*arguments.split(), "--output", "out.xls").error


def test_so_is_a_file_that_is_read_only(command, monkeypatch):
    Path("out.txt").write_text("mine")
    # The tests may run as root, who can write to any file.
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)
    assert "Permission denied" in command("synonyms", "missing.txt", "--output", "out.txt").error


@pytest.mark.parametrize("row", ["{}\t{}", "{} {}", '{{"left": "{}", "right": "{}"}}'])
def test_piped_rows_are_answered_as_they_come(own, row):
    arguments = [*LEXREL, "predict", "--input", "-", "--json", "--model", own / "model"]
    with subprocess.Popen(arguments, stdin=-1, stdout=-1, bufsize=0) as process:
        for right in ("dry", "damp"):
            process.stdin.write((row.format("wet", right) + "\n\n").encode())
            assert select.select([process.stdout], [], [], 60)[0]
            assert right.encode() in process.stdout.readline()
    assert process.returncode == 0


def test_a_request_to_stop_leaves_no_draft(own, tmp_path):
    arguments = [*LEXREL, "predict", "--input", "-", "--output", "out.tsv", "--skip-bad-rows"]
    options = {"cwd": tmp_path, "stdin": -1, "stderr": -1, "bufsize": 0}
    with subprocess.Popen([*arguments, "--model", own / "model"], **options) as process:
        process.stdin.write(f"{ASKED}alone\n".encode())
        assert b"skipped" in process.stderr.readline() and list(tmp_path.iterdir())
        process.terminate()
        assert (process.wait(), list(tmp_path.iterdir())) == (128 + signal.SIGTERM, [])


@pytest.mark.parametrize(
    ("name", "output"), [("synonyms", "out.txt"), ("taxonomy", "out.tsv"), ("taxonomy", "out.xlsx")]
)
def test_only_what_lexrel_wrote_and_nobody_edited_is_replaced(command, name, output):
    def run(terms, *options):
        return command(name, "-", "--output", output, *options, stdin=terms).error

    def content():
        return Path(output).read_bytes()

    Path(output).write_text("my, own\n")
    assert "--overwrite" in run("sofa\ncouch\n") and content() == b"my, own\n"
    assert not run("sofa\ncouch\n", "--overwrite")
    first = content()
    assert not run("lawyer\nattorney\n") and content() != first
    Path(output).write_bytes(edited := content() + b"my, own\n")
    assert "may hold your own work" in run("sofa\ncouch\n") and content() == edited


def test_a_copy_of_the_users_rules_is_not_replaced_by_a_run_that_lacks_them(command):
    Path("mine.txt").write_text("zorb, lamp\n")
    arguments = ["synonyms", "-", "--output", "out.txt"]
    for terms in ("sofa\ncouch\n", "lawyer\nattorney\n"):
        assert not command(*arguments, "--existing", "mine.txt", stdin=terms).error
    assert "--overwrite" in command(*arguments, stdin="sofa\ncouch\n").error
    assert not command("synonyms", "--existing", "mine.txt", "--output", "copy.txt").error
    assert (
        "--overwrite" in command("synonyms", "--existing", "out.txt", "--output", "mine.txt").error
    )


def test_an_output_is_written_even_if_the_cache_cannot_record_it(command, monkeypatch):
    Path("cache").write_text("a file")
    monkeypatch.setenv("LEXREL_CACHE", "cache")
    arguments = ["synonyms", "-", "--output", "out.txt"]
    assert not command(*arguments, stdin="sofa\ncouch\n").error
    assert "--overwrite" in command(*arguments, stdin="sofa\ncouch\n").error
