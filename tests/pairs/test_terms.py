import subprocess
import sys

import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.terms import MAX_TERM_LENGTH, check_term


@pytest.mark.parametrize(
    ("given", "term"),
    [
        (" Hot\t\n", "Hot"),
        ("ice\u00a0 cream", "ice cream"),
        ("cafe\u0301", "caf\u00e9"),
        ("\ufeffco\u00adld\u200b", "cold"),
        ("x" * MAX_TERM_LENGTH, "x" * MAX_TERM_LENGTH),
    ],
)
def test_normal_form(given, term):
    assert check_term(given) == term


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (" \u200b", "empty"),
        ("x" * (MAX_TERM_LENGTH + 1), "the limit is 100"),
        ("a\tb", "control"),
        ("a\0", "control"),
        ("caf\udce9", "UTF-8"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(LexrelError, match=cause):
        check_term(given)


def test_imports_no_polars():
    code = "import sys, lexrel.pairs.terms; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
