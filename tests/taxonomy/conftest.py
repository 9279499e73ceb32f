from tests.cli.conftest import command, own  # noqa: F401
from tests.ready.conftest import ready  # noqa: F401
