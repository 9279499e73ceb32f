"""Commands that ask a model about words."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lexrel
from lexrel.cli.options import Fast, Header, Json, Left, ModelFolder, Right, print_json
from lexrel.errors import LexrelError

if TYPE_CHECKING:
    from lexrel import Prediction


def _write(
    answers: Iterable[tuple["Prediction", list[str]]],
    relations: tuple[str, ...],
    others: list[str],
    output: Path | None,
    as_json: bool,
) -> None:
    """Write predictions, each with the other cells of the row that it answers."""
    from lexrel.pairs.formats.writer import write_rows

    header = ["left", "right", "relation", "probability", *(f"p_{name}" for name in relations)]
    taken = {*header, "probabilities"}
    others = [f"input_{name}" if name.lower() in taken else name for name in others]
    if as_json:
        for answer, cells in answers:
            print_json(asdict(answer) | dict(zip(others, cells, strict=True)))
        return

    def rows() -> Iterator[list[str | float]]:
        for answer, cells in answers:
            numbers = (round(p, 4) for p in (answer.probability, *answer.probabilities.values()))
            yield [answer.left, answer.right, answer.relation, *numbers, *cells]

    write_rows(output, header + others, rows())


def predict(
    terms: Annotated[
        list[str] | None, typer.Argument(metavar="[LEFT RIGHT]", help="Two words or short phrases.")
    ] = None,
    input_file: Annotated[
        Path | None, typer.Option("--input", help="A file of pairs, or - for standard input.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(help="Write here: .tsv, .csv, .xlsx, .jsonl or .parquet.")
    ] = None,
    model: ModelFolder = None,
    fast: Fast = False,
    as_json: Json = False,
    left: Left = None,
    right: Right = None,
    header: Header = None,
) -> None:
    """Say how two words relate, or do so for every row of a file."""
    from lexrel.pairs.reader import Columns, open_table
    from lexrel.progress import track

    if len(terms or ()) != (0 if input_file else 2):
        raise LexrelError("give two terms (quote a phrase), or else --input FILE")
    if as_json and output:
        raise LexrelError(
            "--json prints; to write JSON Lines, name an --output that ends in .jsonl"
        )
    relator = lexrel.load(model, fast)
    if input_file is None:
        _write([(relator.predict(*terms or ()), [])], relator.relations, [], output, as_json)
        return
    with open_table(input_file, Columns(left, right, header=header)) as table:
        kept = [n for n in range(len(table.header)) if n not in (table.left, table.right)]
        asked, echoed = tee(table)
        predictions = relator.predict_many((row[table.left], row[table.right]) for row in asked)
        answers = zip(predictions, ([row[n] for n in kept] for row in echoed), strict=True)
        others = [table.header[n] for n in kept]
        _write(track(answers, "predicting"), relator.relations, others, output, as_json)


def related(
    word: Annotated[str, typer.Argument(help="A word or short phrase.")],
    relation: Annotated[
        str, typer.Option(help="With hypernym, the results are what the word is a kind of.")
    ] = "synonym",
    top: Annotated[int, typer.Option(min=1, max=1000, help="The most results to print.")] = 10,
    words: Annotated[
        Path | None, typer.Option(help="Search this list, one term a line, not the built-in one.")
    ] = None,
    model: ModelFolder = None,
    fast: Fast = False,
    as_json: Json = False,
) -> None:
    """Find near words that stand in a relation to a word, the most probable first."""
    from lexrel.pairs.formats.word_list import read_word_list

    candidates = read_word_list(words) if words else None
    relator = lexrel.load(model, fast)
    found = relator.related(word, relation, top, candidates)
    _write([(prediction, []) for prediction in found], relator.relations, [], None, as_json)
