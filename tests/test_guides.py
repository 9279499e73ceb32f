"""Each guide's commands print what the guide shows. `python -m tests.guides` refreshes that."""

import os
import re
from pathlib import Path

import pytest

from tests import guides

NUMBER = re.compile(r"\d\.\d+")
# Another processor rounds a network's probabilities differently. The pipeline's guide shows only
# stored scores and a model without arithmetic, so its figures must be exact.
TOLERANCE = 0.005


def has_the_antonym_data():
    mirror = os.environ.get("LEXREL_MIRROR")
    return bool(mirror) and all(Path(mirror, name).is_dir() for name in ("nguyen", "xie"))


def without_numbers(text):
    return [NUMBER.sub("#", line).split() for line in text.splitlines()]


def numbers(text):
    return [float(number) for number in NUMBER.findall(text)]


@pytest.mark.parametrize("page", guides.GUIDES, ids=lambda page: page.name)
def test_a_guide_shows_what_its_commands_print(page, tmp_path):
    exact = guides.uses_the_pipeline(page)
    if exact and not has_the_antonym_data():
        pytest.skip("needs nguyen/ and xie/ in LEXREL_MIRROR, since no test downloads a dataset")
    shown, printed = page.read_text(encoding="utf-8"), guides.follow(page, tmp_path)
    assert without_numbers(printed) == without_numbers(shown)
    assert numbers(printed) == pytest.approx(numbers(shown), abs=0 if exact else TOLERANCE)


def test_following_a_page_writes_its_files_and_replaces_the_shown_output(tmp_path):
    files = "```text a.txt\none\ntwo\n```\n```diff a.txt\n one\n-two\n+three\n```\n"
    page = tmp_path / "page.md"
    page.write_text(files + "```console\n$ cat a.txt\nout of date\n```\n")
    assert guides.follow(page, tmp_path) == files + "```console\n$ cat a.txt\none\nthree\n```\n"
