"""Which edits change the key of a module's code."""

import sys

import pytest

from lexrel.fingerprint import code_digest

SOURCE = '''"""A module."""

from pipeline import helper

TEXT = """one # two

three"""


def double(value):
    """Twice the value."""
    return 2 * value  # Simple.
'''


@pytest.fixture
def key(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "pipeline", raising=False)
    (tmp_path / "pipeline").mkdir()

    def key(source=SOURCE, helper=""):
        for name, text in {"__init__": "", "module": source, "helper": helper}.items():
            (tmp_path / "pipeline" / f"{name}.py").write_text(text)
        return code_digest("pipeline.module")

    return key


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("A module.", "A module,\n\ndescribed at length.\n", False),
        ('    """Twice the value."""\n', "    # Twice.\n\n", False),
        ("  # Simple.", "", False),
        ("2 * value", "3 * value", True),
        ("# two", "# four", True),
        ("two\n\nthree", "two\nthree", True),
    ],
)
def test_only_an_edit_to_the_code_itself_changes_the_key(key, old, new, matters):
    assert old in SOURCE and (key(SOURCE.replace(old, new)) != key()) == matters


def test_an_imported_module_is_part_of_the_key(key):
    assert key(helper="VALUE = 1\n") != key()


HELPER = """import json
from typing import TYPE_CHECKING

from lexrel.progress import notify

if TYPE_CHECKING:
    from pipeline.other import Kind
LIMIT = 3


def _checked(value):
    if value > LIMIT:
        raise ValueError(
            f"é: {value} is too large"
        ) from None
    notify("checked")
    return value


def used(value: "Kind"):
    return _checked(value) + 1


def unused():
    from pipeline.other import more

    return json.dumps(more(4))
"""


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("is too large", 'is large: "\n            f"{unused()}', False),
        ('"checked"', '"done"', False),
        ("more(4)", "more(5)", False),
        ("+ 1", "+ 2", True),
        ("value > LIMIT", "value < LIMIT", True),
        ("LIMIT = 3", "LIMIT = 4", True),
        ("ValueError", "KeyError", True),
        ("+ 1", "+ unused()", True),
    ],
)
def test_of_an_imported_module_only_what_can_change_a_result_counts(key, old, new, matters):
    source = "from pipeline.helper import used\n"
    assert (
        old in HELPER and (key(source, HELPER.replace(old, new)) != key(source, HELPER)) == matters
    )


@pytest.mark.parametrize(
    "helper",
    [
        "@register\ndef hinge():\n    return 1\n",
        'class Inner:\n    size = 1\n\n\nclass used:\n    inner: "Inner | None"\n',
        "if TYPE_CHECKING:\n    pass\nelse:\n    size = 1\n",
        "def used(x):\n    raise Found(x + 1)\n",
        'def used():\n    notify(\n        "a"); notify("b"); return 1\n',
    ],
)
def test_code_that_runs_without_being_named_counts(key, helper):
    source = "from pipeline.helper import used\n"
    assert key(source, helper) != key(source, helper.replace("1", "2"))


@pytest.mark.parametrize(("name", "matters"), [("used", False), ("unused", True)])
def test_an_import_is_followed_only_from_code_that_runs(key, tmp_path, name, matters):
    keys = set()
    for number in range(2):
        (tmp_path / "pipeline/other.py").write_text(
            f"def more(x):\n    return {number}\nKind = int"
        )
        keys.add(key(f"from pipeline.helper import {name}\n", HELPER))
    assert len(keys) == 1 + matters
