from pathlib import Path
from typing import Annotated

import typer

from lexrel import sources
from lexrel.pairs.formats.writer import write_rows
from lexrel.pairs.wordnet.pairs import derive_pairs


def wordnet(
    database: Annotated[
        Path | None, typer.Option(help="WordNet 3.0's folder; NLTK's copy is fetched if not given.")
    ] = None,
    output: Annotated[Path, typer.Option(help="The table to write.")] = Path(
        "data/starter/wordnet-pairs.tsv"
    ),
) -> None:
    """Derive the starter pairs from WordNet."""
    pairs = derive_pairs(database or sources.fetch("nltk/wordnet"))
    write_rows(output, pairs.columns, pairs.iter_rows())
