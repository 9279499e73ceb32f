"""lexrel is an offline tool, and so must be the libraries that it runs."""

import os
import subprocess
import sys

import pytest

COMMANDS = """
from lexrel.cli import app
for line in "predict hot cold", "related cold", "synonyms terms.txt --review review.xlsx":
    app(line.split(), standalone_mode=False)
"""
LIBRARY = "import lexrel; lexrel.load().predict('hot', 'cold')"


def run(program, home, folder):
    # Libraries keep quiet where a variable such as CI is set, so none is passed on.
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    return subprocess.check_output([sys.executable, "-c", program], cwd=folder, env=environment)


@pytest.mark.parametrize("program", [COMMANDS, LIBRARY], ids=["commands", "library"])
def test_an_answer_writes_nothing_in_the_users_home(tmp_path, program):
    (home := tmp_path / "home").mkdir()
    (tmp_path / "terms.txt").write_text("sofa\ncouch\n")
    run(program, home, tmp_path)
    assert list(home.iterdir()) == []


def test_downloads_from_the_hub_say_nothing_of_the_users_setup(tmp_path):
    program = """
import lexrel.encoders.hub
from huggingface_hub import constants
print(constants.HF_HUB_DISABLE_TELEMETRY)
"""
    assert run(program, tmp_path, tmp_path).strip() == b"True"
