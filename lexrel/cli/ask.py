"""Commands that ask a model about words."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lexrel
from lexrel.cli.options import (
    AllRows,
    Device,
    Encoding,
    Fast,
    Header,
    Json,
    Left,
    ModelFolder,
    Right,
    print_json,
)
from lexrel.cli.outputs import check_output
from lexrel.errors import LexrelError

if TYPE_CHECKING:
    from lexrel import Prediction, Relator
    from lexrel.cli.resume import Answerer
    from lexrel.pairs.reader import Table


def _write(
    answers: Iterable[tuple["Prediction", list[str]]],
    relator: "Relator",
    others: list[str],
    output: Path | None,
    as_json: bool,
) -> None:
    """Write predictions, each with the other cells of the row that it answers."""
    from lexrel.pairs.formats.writer import write_rows

    header = ["left", "right", "relation", "probability", *(f"p_{n}" for n in relator.relations)]
    taken = {*header, "probabilities"}
    others = [f"input_{name}" if name.lower() in taken else name for name in others]
    if as_json:
        for answer, cells in answers:
            print_json(asdict(answer) | dict(zip(others, cells, strict=True)))
        return

    def rows() -> Iterator[list[str | float]]:
        for answer, cells in answers:
            numbers = (round(p, 4) for p in (answer.probability, *answer.probabilities.values()))
            yield [answer.left, answer.right, relator.spellings[answer.relation], *numbers, *cells]

    write_rows(output, header + others, rows())


def _answers(
    table: "Table", answer: "Answerer", others: list[int], typed: bool
) -> Iterator[tuple["Prediction", list[str]]]:
    from lexrel.api.relator import CHUNK
    from lexrel.progress import notify, progress_bar

    done = 0
    with progress_bar("predicting") as bar:
        for rows in table.batches(CHUNK):
            predictions = answer([(row[table.left], row[table.right]) for row in rows])
            yield from zip(predictions, ([row[n] for n in others] for row in rows), strict=True)
            sys.stdout.flush()
            done += len(rows)
            if not typed:
                bar.update(len(rows))
    if table.bad_rows and not done:
        raise LexrelError("every row was skipped")
    if table.bad_rows:
        notify(f"answered {done:,} rows and skipped {table.bad_rows:,}")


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
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Report rows that can't be read, and go on.")
    ] = False,
    model: ModelFolder = None,
    fast: Fast = False,
    device: Device = None,
    as_json: Json = False,
    left: Left = None,
    right: Right = None,
    header: Header = None,
    encoding: Encoding = None,
    all_rows: AllRows = False,
) -> None:
    """Say how two words relate, or do so for every row of a file."""
    from lexrel.api.destination import model_files
    from lexrel.api.relator import model_folder
    from lexrel.cli.resume import answerer
    from lexrel.pairs.reader import STANDARD_INPUT, Columns, open_table

    if len(terms or ()) != (0 if input_file else 2):
        raise LexrelError("give two terms (quote a phrase), or else --input FILE")
    if as_json and output:
        raise LexrelError(
            "--json prints; to write JSON Lines, name an --output that ends in .jsonl"
        )
    check_output(output, [input_file, *model_files(model_folder(model, fast))])
    relator = lexrel.load(model, fast, device)
    if input_file is None:
        _write([(relator.predict(*terms or ()), [])], relator, [], output, as_json)
        return
    columns = Columns(left, right, None, header, encoding, all_rows)
    typed = input_file == STANDARD_INPUT and os.isatty(0)
    with (
        open_table(input_file, columns, skip_bad_rows=skip_bad_rows, live=True) as table,
        answerer(relator, input_file) as answer,
    ):
        others = [n for n in range(len(table.header)) if n not in (table.left, table.right)]
        answers = _answers(table, answer, others, typed)
        _write(answers, relator, [table.header[n] for n in others], output, as_json)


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
    device: Device = None,
    as_json: Json = False,
    encoding: Encoding = None,
) -> None:
    """Find near words that stand in a relation to a word, the most probable first."""
    from lexrel.pairs.formats.word_list import read_word_list

    candidates = read_word_list(words, encoding) if words else None
    relator = lexrel.load(model, fast, device)
    found = relator.related(word, relation, top, candidates)
    _write([(prediction, []) for prediction in found], relator, [], None, as_json)
