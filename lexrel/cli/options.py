"""Options that several commands share."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from lexrel.errors import LexrelError

Value = TypeVar("Value")
_COLUMNS = "Reading the file"

Left = Annotated[
    str | None,
    typer.Option(help="Name or number of the left term's column.", rich_help_panel=_COLUMNS),
]
Right = Annotated[
    str | None,
    typer.Option(help="Name or number of the right term's column.", rich_help_panel=_COLUMNS),
]
Label = Annotated[
    str | None, typer.Option(help="Name or number of the label's column.", rich_help_panel=_COLUMNS)
]
Column = Annotated[
    str | None,
    typer.Option(help="Name or number of the column of terms.", rich_help_panel=_COLUMNS),
]
Header = Annotated[
    bool | None,
    typer.Option(help="Whether the first row names the columns.", rich_help_panel=_COLUMNS),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        help="Of text files that are not UTF-8, such as cp1252.", rich_help_panel=_COLUMNS
    ),
]
AllRows = Annotated[
    bool,
    typer.Option(
        "--all-rows", help="Take no row for a note, comment or header.", rich_help_panel=_COLUMNS
    ),
]
Device = Annotated[str | None, typer.Option(help="Where networks run: auto, cpu or cuda.")]
PairFile = Annotated[Path, typer.Argument(help="Labelled pairs: TSV, CSV, xlsx, JSON or Parquet.")]
ModelFolder = Annotated[
    Path | None,
    typer.Option(help="A folder from `lexrel train`, or distilled, fusion or multilingual."),
]
Fine = Annotated[bool, typer.Option("--fine", help="Also tell sibling, form, meronym and holonym.")]
Graded = Annotated[
    bool | None, typer.Option(help="Whether labels that are numbers are ratings, and not classes.")
]
Explain = Annotated[
    bool, typer.Option("--explain", help="Add a column, source, that says who gave the answer.")
]
Corrections = Annotated[
    Path | None, typer.Option(help="A pair file whose labels overrule the model, in both orders.")
]
Lexicon = Annotated[bool, typer.Option(help="Whether the ready model consults its lexicon.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def read_words(
    words: Path | None, column: str | None, header: bool | None, encoding: str | None
) -> list[str] | None:
    """Return the terms of the file that --words names, or None if it was not given."""
    from lexrel.pairs.formats.word_list import read_word_list

    if words is None and (column is not None or header is not None):
        raise LexrelError("--column and --header are for the file that --words gives")
    return read_word_list(words, encoding, column=column, header=header) if words else None


def print_json(value: object) -> None:
    print(json.dumps(value))


def respell_labels(labels: Mapping[str, Value], spellings: Mapping[str, str]) -> dict[str, Value]:
    """Return the mapping with each label spelt as the user's file spelt it."""
    return {spellings.get(label, label): value for label, value in labels.items()}
