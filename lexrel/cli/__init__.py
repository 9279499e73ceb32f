"""The `lexrel` command. Each command imports what it needs, so that `--help` is instant."""

import atexit
import gc
from typing import Annotated

import typer

from lexrel.cli import ask, files, learn, lists, scoring
from lexrel.errors import run_command

app = typer.Typer(
    help="Tell how two words relate: opposite, alike, or one a kind of the other.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    *(ask.predict, ask.related, lists.synonyms, lists.taxonomy),
    *(learn.train, scoring.evaluate, learn.export),
    *(files.audit, files.convert, files.vectors),
):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"lexrel {version('lexrel')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Typer takes the options of `lexrel` itself from this function."""


def main() -> None:
    """Run the `lexrel` command."""
    # The garbage collector would spend a fifth of a short run on the imported modules, while they
    # load and again at exit. So it runs less often, and not at all at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    run_command(app)
