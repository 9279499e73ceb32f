"""Commands that show what is in a user's files."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lexrel.cli import options
from lexrel.cli.outputs import check_output
from lexrel.errors import LexrelError

_LEAKS = {
    "test_pairs": "test pairs",
    "same_order": "  also in train",
    "other_label": "    there with another label",
    "reversed": "  in train, reversed",
    "other_case": "  in train but for letter case",
    "both_words_seen": "  with both words in train",
    "one_word_seen": "  with one word in train",
    "no_word_seen": "  with neither word in train",
    "test_words": "test words",
    "shared_words": "  also in train",
}


class Format(StrEnum):
    """The kinds of file that `convert` reads."""

    table = "table"
    fallows = "fallows"


def audit(
    train: options.PairFile,
    test: options.PairFile,
    as_json: options.Json = False,
    left: options.Left = None,
    right: options.Right = None,
    label: options.Label = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
    all_rows: options.AllRows = False,
) -> None:
    """Report what leaks from a training file into a test file."""
    from lexrel.models.core.task import MAX_LABELS
    from lexrel.pairs.audit import describe, leakage
    from lexrel.pairs.reader import Columns, read_with_spellings

    columns = Columns(left, right, label, header, encoding, all_rows)
    paths = {"train": train, "test": test}
    files = {name: read_with_spellings(path, columns) for name, path in paths.items()}
    described = {name: describe(pairs) for name, (pairs, _) in files.items()}
    leaks = leakage(*(pairs for pairs, _ in files.values()))
    if as_json:
        options.print_json(described | {"leakage": leaks})
        return
    for name, facts in described.items():
        counts = options.respell_labels(facts["labels"], files[name][1])
        labels = ", ".join(f"{kind} {count:,}" for kind, count in counts.items())
        labels = labels if len(counts) <= MAX_LABELS else f"{len(counts):,} different labels"
        print(f"{name}: {facts['pairs']:,} pairs ({labels}) of {facts['words']:,} words;", end=" ")
        print(f"{facts['duplicates']:,} repeated, {facts['conflicts']:,} with conflicting labels")
    print()
    for key, text in _LEAKS.items():
        share = leaks[key] / leaks["test_words" if key.endswith("_words") else "test_pairs"]
        print(f"{text:30}{leaks[key]:9,}{share:8.1%}")


def convert(
    file: options.PairFile,
    file_format: Annotated[
        Format, typer.Option("--format", help="fallows reads that dictionary's text or HTML.")
    ] = Format.table,
    output: Annotated[Path | None, typer.Option(help="Write here, in the suffix's format.")] = None,
    left: options.Left = None,
    right: options.Right = None,
    label: options.Label = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
    all_rows: options.AllRows = False,
) -> None:
    """Print a file's pairs as lexrel reads them: TSV with a header."""
    from lexrel.pairs.fallows import read_fallows
    from lexrel.pairs.formats.contents import BINARY, RELATION
    from lexrel.pairs.formats.writer import check_suffix, write_rows
    from lexrel.pairs.reader import Columns, read_with_spellings

    check_suffix(output)
    check_output(output, [file])
    spellings: dict[str, str] = {}
    if file_format is Format.fallows:
        pairs = read_fallows(file).pairs
    else:
        pairs, spellings = read_with_spellings(
            file, Columns(left, right, label, header, encoding, all_rows)
        )
    # Familiar labels are written in lower case, and a user's own labels as the file spelt them.
    own = {k: v for k, v in spellings.items() if not (RELATION.fullmatch(k) or BINARY.fullmatch(k))}
    write_rows(output, pairs.columns, ((a, b, own.get(k, k)) for a, b, k in pairs.iter_rows()))


def vectors(
    file: Annotated[Path, typer.Argument(help="fastText, word2vec or GloVe, plain or compressed.")],
    words: Annotated[list[str], typer.Argument(help="The words to print.")],
) -> None:
    """Print some words' vectors as TSV."""
    from lexrel.vectors.reader import read_vectors

    table = read_vectors(file, words)
    for word in words:
        if word in table.index:
            print(word, *table.matrix[table.index[word]], sep="\t")
    if missing := [word for word in words if word not in table.index]:
        raise LexrelError(f"{file} has no vector for {', '.join(missing)}")
