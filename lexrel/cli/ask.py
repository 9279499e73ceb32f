"""Commands that ask a model about words."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lexrel
from lexrel.cli import options
from lexrel.cli.outputs import check_output, files_of_model
from lexrel.errors import LexrelError

if TYPE_CHECKING:
    from lexrel import Prediction, Relator
    from lexrel.pairs.reader import Table


def _write(
    answers: Iterable[tuple["Prediction", list[str]]],
    relator: "Relator",
    others: list[str],
    output: Path | None,
    as_json: bool,
    fine: bool,
    explain: bool,
) -> None:
    """Write predictions, each with the other cells of the row that it answers."""
    from lexrel.api.answer_table import answer_cells, answer_columns
    from lexrel.pairs.formats.writer import write_rows

    header = answer_columns(relator.labels(fine), explain)
    taken = {*header, "probabilities"} if relator.relations else {*header}
    others = [f"input_{name}" if name.lower() in taken else name for name in others]
    if as_json:
        for answer, given in answers:
            record = {key: value for key, value in asdict(answer).items() if key in taken}
            options.print_json(record | dict(zip(others, given, strict=True)))
        return

    def rows() -> Iterator[list[str | float]]:
        for answer, given in answers:
            own = answer_cells(answer, relator.spellings, explain)
            yield [*(cell if isinstance(cell, str) else round(cell, 4) for cell in own), *given]

    write_rows(output, header + others, rows())


def _answers(
    table: "Table", relator: "Relator", fine: bool, others: list[int], typed: bool
) -> Iterator[tuple["Prediction", list[str]]]:
    """Yield each row's prediction with its cells in the columns `others`.

    `typed` says that the rows come from a terminal, where a progress bar would be in the way.
    """
    from lexrel.progress import notify, progress_bar
    from lexrel.uses.answers import CHUNK

    done = 0
    with progress_bar("predicting") as bar:
        for rows in table.batches(CHUNK):
            pairs = [(row[table.left], row[table.right]) for row in rows]
            predictions = relator.predict_many(pairs, fine)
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
    fine: options.Fine = False,
    explain: options.Explain = False,
    corrections: options.Corrections = None,
    model: options.ModelFolder = None,
    lexicon: options.Lexicon = True,
    device: options.Device = None,
    as_json: options.Json = False,
    left: options.Left = None,
    right: options.Right = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
    all_rows: options.AllRows = False,
) -> None:
    """Say how two words relate, or do so for every row of a file."""
    from lexrel.pairs.formats.source import STANDARD_INPUT
    from lexrel.pairs.formats.writer import check_suffix
    from lexrel.pairs.reader import Columns, open_table

    if len(terms or ()) != (0 if input_file else 2):
        raise LexrelError("give two terms (quote a phrase), or else --input FILE")
    if as_json and output:
        raise LexrelError(
            "--json prints; to write JSON Lines, name an --output that ends in .jsonl"
        )
    check_suffix(output)
    check_output(output, [input_file, corrections, *files_of_model(model)])
    relator = lexrel.load(
        model, device=device, corrections=corrections, lexicon=lexicon, encoding=encoding
    )
    if input_file is None:
        one, other = terms or []
        answer = relator.predict(one, other, fine)
        _write([(answer, [])], relator, [], output, as_json, fine, explain)
        return
    columns = Columns(left, right, None, header, encoding, all_rows)
    typed = input_file == STANDARD_INPUT and os.isatty(0)
    with open_table(input_file, columns, skip_bad_rows=skip_bad_rows, live=True) as table:
        others = [n for n in range(len(table.header)) if n not in (table.left, table.right)]
        answers = _answers(table, relator, fine, others, typed)
        _write(answers, relator, [table.header[n] for n in others], output, as_json, fine, explain)


def related(
    word: Annotated[str, typer.Argument(help="A word or short phrase.")],
    relation: Annotated[
        str, typer.Option(help="With hypernym, the results are what the word is a kind of.")
    ] = "synonym",
    top: Annotated[int, typer.Option(min=1, max=1000, help="The most results to print.")] = 10,
    words: Annotated[
        Path | None, typer.Option(help="Search this list of terms, not the built-in one.")
    ] = None,
    pos: Annotated[
        str | None, typer.Option(help="Only this word class: noun, verb, adjective or adverb.")
    ] = None,
    all_senses: Annotated[
        bool, typer.Option("--all-senses", help="Also answer for the word's rare senses.")
    ] = False,
    fine: options.Fine = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add who gave each answer, and for which sense.")
    ] = False,
    corrections: options.Corrections = None,
    model: options.ModelFolder = None,
    lexicon: options.Lexicon = True,
    device: options.Device = None,
    as_json: options.Json = False,
    column: options.Column = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
) -> None:
    """Find near words that stand in a relation to a word, the most probable first."""
    candidates = options.read_words(words, column, header, encoding)
    relator = lexrel.load(
        model, device=device, corrections=corrections, lexicon=lexicon, encoding=encoding
    )
    found = relator.related(word, relation, top, candidates, pos, fine, all_senses=all_senses)
    fine = fine or relation.lower() not in relator.relations
    rows = [(answer, [answer.sense] if explain else []) for answer in found]
    _write(rows, relator, ["sense"] if explain else [], None, as_json, fine, explain)
