"""Options that several commands share."""

import json
from pathlib import Path
from typing import Annotated

import typer

_COLUMNS = "Columns of the pair file"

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
Header = Annotated[
    bool | None,
    typer.Option(help="Whether the first row names the columns.", rich_help_panel=_COLUMNS),
]
PairFile = Annotated[
    Path, typer.Argument(help="Labelled pairs: TSV, CSV, xlsx, JSON Lines or Parquet.")
]
ModelFolder = Annotated[
    Path | None, typer.Option(help="A folder from `lexrel train`, instead of the ready model.")
]
Fast = Annotated[
    bool, typer.Option("--fast", help="Use the ready model without its cross-encoder.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def print_json(value: object) -> None:
    print(json.dumps(value))
