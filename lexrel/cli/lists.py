"""Commands that put a list of terms in order: in groups of synonyms, or in a tree."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import lexrel
from lexrel.cli import options
from lexrel.cli.edited_files import check_unedited, record_output
from lexrel.cli.outputs import (
    check_distinct_outputs,
    check_not_an_input,
    check_output,
    files_of_model,
)
from lexrel.errors import LexrelError

Terms = Annotated[
    Path | None, typer.Argument(help="A list or table of terms, or - for standard input.")
]
Overwrite = Annotated[
    bool,
    typer.Option("--overwrite", help="Replace the output and the review, and any edits in them."),
]


def _check_inputs(
    terms: Path | None, existing: Path | None, column: str | None, header: bool | None
) -> None:
    if not (terms or existing):
        raise LexrelError("give a file of terms, or --existing FILE, or both")
    if terms == existing:
        raise LexrelError(f"{terms} is given as the terms and as --existing; give it only once")
    if not terms and (column is not None or header is not None):
        raise LexrelError("--column and --header are for the file of terms")


def _check_outputs(
    output: Path | None,
    review: Path | None,
    overwrite: bool,
    existing: Path | None,
    inputs: list[Path | None],
) -> None:
    """Refuse an output or a review that would replace an input, the other, or a user's edits."""
    from lexrel.uses.review import check_review

    inputs = [*inputs, existing]
    check_output(output, inputs)
    if review:
        check_not_an_input(review, inputs)
        check_review(review, overwrite)
        check_distinct_outputs(review, output)
    if not overwrite:
        check_unedited(output, from_existing=bool(existing))


def synonyms(
    terms: Terms = None,
    existing: Annotated[
        Path | None, typer.Option(help="Start from this synonyms file: keep it, and add to it.")
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Write the groups here.")] = None,
    min_probability: Annotated[
        float | None, typer.Option(help="Lower it to merge more pairs, and more wrong ones.")
    ] = None,
    review: Annotated[
        Path | None,
        typer.Option(help="Write the pairs to check here: doubtful rules, merges and near misses."),
    ] = None,
    overwrite: Overwrite = False,
    keep_stop_words: Annotated[
        bool,
        typer.Option(
            help="Whether to group phrases like 'chest of drawers', which a stop filter rejects."
        ),
    ] = True,
    corrections: options.Corrections = None,
    model: options.ModelFolder = None,
    lexicon: options.Lexicon = True,
    device: options.Device = None,
    column: options.Column = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
) -> None:
    """Print the groups of terms that a search engine may treat as one, in Solr's format."""
    from lexrel.api.arguments import check_terms
    from lexrel.pairs.formats.solr import SynonymsFile, read_synonyms, write_synonyms
    from lexrel.pairs.formats.word_list import MAX_TERMS, read_word_list
    from lexrel.pairs.formats.writer import BINARY_SUFFIXES
    from lexrel.progress import first_few, notify
    from lexrel.uses.review import write_review
    from lexrel.uses.synonyms import find_synonyms
    from lexrel.uses.synonyms.doubts import find_doubts

    _check_inputs(terms, existing, column, header)
    if output and output.suffix.lower() in BINARY_SUFFIXES:
        raise LexrelError(f"{output}: the synonyms file is plain text; did you mean --review?")
    _check_outputs(
        output, review, overwrite, existing, [terms, corrections, *files_of_model(model)]
    )
    given = read_word_list(terms, encoding, MAX_TERMS, column, header) if terms else []
    # Search engines need their file in UTF-8. So if there is a list, --encoding is for the list.
    old = read_synonyms(existing, None if terms else encoding) if existing else SynonymsFile()
    relator = lexrel.load(
        model, device=device, corrections=corrections, lexicon=lexicon, encoding=encoding
    )
    found = find_synonyms(relator, check_terms(given), min_probability, keep_stop_words, old.rules)
    doubtful = find_doubts(relator, old.rules, keep_stop_words)
    if review:
        # The user may give this review back as --corrections, with the same --encoding. A
        # byte-order mark makes sure that it is still read as UTF-8 then.
        write_review(review, doubtful + found.review, relator.spellings, marked=bool(encoding))
    write_synonyms(output, found.rules, old.text)
    record_output(output, from_existing=bool(existing))
    if found.withheld:
        notify(
            "note: some synonyms of these terms got no rule, since it would cost other queries a "
            f"hit: {first_few(found.withheld)}"
        )
    if existing:
        wrong = len({row.note.partition(":")[0] for row in doubtful})
        added = f"added {len(found.rules):,} rules to {len(old.rules):,}"
        hint = "; --review FILE lists them" if wrong and not review else ""
        notify(f"{added}, of which {wrong:,} look wrong{hint}")
    else:
        grouped = sum(map(len, found.groups))
        notify(f"put {grouped:,} of {len(given):,} terms in {len(found.groups):,} groups")


def taxonomy(
    terms: Terms = None,
    root: Annotated[
        str | None, typer.Option(help="The term at the top, under which every branch goes.")
    ] = None,
    existing: Annotated[
        Path | None,
        typer.Option(
            help="Keep this tree, in a table, as paths or as SKOS, and add the new terms."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(help="Write here: .tsv, .csv, .xlsx, .jsonl, .parquet, .ttl (SKOS) or .html."),
    ] = None,
    min_probability: Annotated[
        float | None, typer.Option(help="Cut the edges that are less probable than this.")
    ] = None,
    review: Annotated[
        Path | None,
        typer.Option(
            help="Write the pairs to check here: doubtful old edges, new edges and near misses."
        ),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(metavar="IRI", help="In SKOS, the start of each new concept's IRI."),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="TAG", help="The language of the labels to read and write, as de."),
    ] = None,
    overwrite: Overwrite = False,
    corrections: options.Corrections = None,
    model: options.ModelFolder = None,
    lexicon: options.Lexicon = True,
    device: options.Device = None,
    column: options.Column = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
) -> None:
    """Put each term under its nearest broader term, and print the tree."""
    from lexrel.pairs.formats.tree import read_tree
    from lexrel.pairs.formats.tree.nodes import MAX_TERMS, NO_TREE
    from lexrel.pairs.formats.word_list import read_word_list
    from lexrel.progress import notify
    from lexrel.uses.review import write_review
    from lexrel.uses.taxonomy.outputs import check_format, summary, write_taxonomy
    from lexrel.uses.taxonomy.placing import find_taxonomy

    _check_inputs(terms, existing, column, header)
    check_format(output, base, language)
    _check_outputs(
        output, review, overwrite, existing, [terms, corrections, *files_of_model(model)]
    )
    given = read_word_list(terms, encoding, MAX_TERMS, column, header) if terms else []
    # lexrel writes its trees in UTF-8. So if there is a list of terms, --encoding is for the list.
    old = read_tree(existing, None if terms else encoding, language) if existing else NO_TREE
    relator = lexrel.load(
        model, device=device, corrections=corrections, lexicon=lexicon, encoding=encoding
    )
    found = find_taxonomy(relator, given, root, min_probability, old.parents, bool(review))
    if review:
        write_review(review, found.review, relator.spellings, marked=bool(encoding))
    # "und" is the tag for a language that is not known.
    assumed = "en" if relator.judge.thesaurus else "und"
    language = language or (old.concepts and old.concepts.language) or assumed
    drawn = output is None and sys.stdout.isatty()
    corrected = [(*pair, label) for pair, label in relator.corrections.items()]
    write_taxonomy(
        output, found.rows, drawn, old, language, base, found.doubts, corrected, found.rejection
    )
    record_output(output, from_existing=bool(existing))
    notify(summary(found.rows))
