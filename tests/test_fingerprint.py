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
