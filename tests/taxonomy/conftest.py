import pytest

from lexrel.pairs.formats.tree import read_tree
from tests.cli.conftest import command, own  # noqa: F401
from tests.ready.conftest import ready  # noqa: F401


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "tree.txt").write_bytes(text.encode(encoding))
        return read_tree(tmp_path / "tree.txt", **options).parents

    return read
