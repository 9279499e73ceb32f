"""The `wordnet` command, which rebuilds the starter pairs that are kept in git."""

from pathlib import Path
from typing import Annotated

import typer

from lexrel import sources
from lexrel.pairs.formats.writer import write_rows
from lexrel.pairs.wordnet.pairs import derive_pairs

STARTER_PAIRS = Path("data/starter/wordnet-pairs.tsv")


def wordnet(
    database: Annotated[
        Path | None, typer.Option(help="WordNet 3.0's folder; NLTK's copy is fetched if not given.")
    ] = None,
    output: Annotated[Path, typer.Option(help="The table to write.")] = STARTER_PAIRS,
) -> None:
    """Derive the starter pairs from WordNet."""
    pairs = derive_pairs(database or sources.fetch("nltk/wordnet"))
    write_rows(output, pairs.columns, pairs.iter_rows())
