import pytest

import lexrel
from tests.cli.conftest import command, own  # noqa: F401


@pytest.fixture(scope="session")
def ready():
    return lexrel.load()
