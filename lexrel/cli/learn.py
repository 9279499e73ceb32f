"""Commands that train a model and export its vectors."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import lexrel
from lexrel.cli import options
from lexrel.cli.outputs import check_not_an_input, check_output, files_of_model
from lexrel.cli.scoring import number_row, print_scores, score_rows
from lexrel.errors import LexrelError


def _setting(assignment: str) -> tuple[str, Any]:
    """Parse NAME=VALUE. A value that is not JSON is taken as text."""
    name, equals, value = assignment.partition("=")
    if not equals:
        raise LexrelError(f"--set takes NAME=VALUE, not '{assignment}'")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def train(
    file: options.PairFile,
    out: Annotated[Path, typer.Option(help="The folder to save the model in.")],
    arch: Annotated[str, typer.Option(help="Such as fusion-lite, finetuned or best.")] = "fusion",
    vectors: Annotated[
        list[str] | None,
        typer.Option(help="A vector file, hf:<model>, spacy-lg or fasttext-cc. May be repeated."),
    ] = None,
    multilingual: Annotated[
        bool | None,
        typer.Option(
            "--multilingual/--english",
            help="Take the multilingual encoders, and no English rules. By default the words tell.",
        ),
    ] = None,
    split: Annotated[
        str, typer.Option(help="Hold out pairs (random) or whole words (lexical).")
    ] = "random",
    folds: Annotated[
        int | None, typer.Option(help="Score by cross-validation over this many folds.")
    ] = None,
    refit: Annotated[
        bool, typer.Option("--refit", help="After scoring, save a model fitted on every row.")
    ] = False,
    symmetric: Annotated[
        bool | None,
        typer.Option("--symmetric/--directed", help="Whether (a, b) and (b, a) have one label."),
    ] = None,
    graded: options.Graded = None,
    drop_conflicts: Annotated[
        bool, typer.Option("--drop-conflicts", help="Leave out pairs that have two labels.")
    ] = False,
    settings: Annotated[
        list[str] | None, typer.Option("--set", help="A setting of the architecture: NAME=VALUE.")
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**31, help="For the split and the training.")
    ] = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a saved model.")] = False,
    device: options.Device = None,
    as_json: options.Json = False,
    left: options.Left = None,
    right: options.Right = None,
    label: options.Label = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
    all_rows: options.AllRows = False,
) -> None:
    """Train on your own labelled or rated pairs, and score the result on held-out ones."""
    from lexrel.api.destination import check_destination, model_files
    from lexrel.files import claim
    from lexrel.progress import notify

    if out == Path("-"):
        raise LexrelError("a model is a folder, and can't go to standard output")
    with claim(out, wait=False):
        check_destination(out, overwrite)
        for replaced in model_files(out):
            check_not_an_input(replaced, [file])
        trained = lexrel.train(
            file,
            arch=arch,
            vectors=vectors,
            multilingual=multilingual,
            split=split,
            folds=folds,
            refit=refit,
            symmetric=symmetric,
            graded=graded,
            drop_conflicts=drop_conflicts,
            settings=dict(map(_setting, settings or ())),
            seed=seed,
            device=device,
            left=left,
            right=right,
            label=label,
            header=header,
            encoding=encoding,
            all_rows=all_rows,
        )
        trained.model.save(out, overwrite)
    scored = f"and scored on {trained.scores.pairs:,} others"
    if folds or refit:
        by = f"{folds} folds" if folds else "an earlier fit"
        scored = f"(the scores are of {by}, on {trained.scores.pairs:,} held-out pairs)"
    notify(f"trained {arch} on {len(trained.model.pairs):,} pairs {scored}; saved in {out}")
    scores, spread = trained.scores, trained.spread
    if as_json:
        by_fold = {"folds": [fold.as_json() for fold in trained.folds], "spread": spread}
        shown = scores.as_json() | {"baseline": trained.baseline.as_json()}
        options.print_json(shown | (by_fold if folds else {}))
        return
    rows = score_rows("model", scores)
    if folds:
        rows = [number_row("model", scores.headline), number_row("  ± over folds", spread)]
    print_scores(scores, trained.baseline, rows, trained.model.spellings)


def export(
    output: Annotated[Path, typer.Option(help="The word2vec text file to write, or -.")],
    model: options.ModelFolder = None,
    words: Annotated[
        Path | None, typer.Option(help="Write this list of terms, not the training words.")
    ] = None,
    near: Annotated[str, typer.Option(help="The label of pairs to bring near.")] = "synonym",
    apart: Annotated[str, typer.Option(help="The label of pairs to set apart.")] = "antonym",
    device: options.Device = None,
    column: options.Column = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
) -> None:
    """Write word vectors in which synonyms lie near and antonyms apart."""
    from lexrel.api.loading import model_folder
    from lexrel.files import is_standard_output
    from lexrel.pairs.table import vocabulary
    from lexrel.progress import notify
    from lexrel.ready.neighbours import embed_many
    from lexrel.ready.shipped import FUSION, READY, SPECIALISATION
    from lexrel.uses.export import DEFAULT_LABELS, Specialisation, learn_specialisation
    from lexrel.vectors.writer import write_word2vec

    # The ready model's vectors have only four bits a value, so the default here is fusion.
    folder = model or READY / FUSION
    check_output(output, [words, *files_of_model(folder)])
    terms = options.read_words(words, column, header, encoding)
    relator = lexrel.load(folder, device=device)
    relator.require_relations("export")
    judge, labels = relator.judge, (near.lower(), apart.lower())
    if len(set(labels) & set(judge.labels)) < 2:
        raise LexrelError(
            f"export needs the labels '{labels[0]}' and '{labels[1]}', but the model has "
            f"{', '.join(judge.labels)}; name two of them with --near and --apart"
        )
    if model_folder(folder) == READY / FUSION and labels == DEFAULT_LABELS:
        result = Specialisation.load(READY / SPECIALISATION)
    else:
        result = learn_specialisation(judge.word_vectors, relator.pairs, *labels)
    terms = vocabulary(relator.pairs) if terms is None else terms
    write_word2vec(result.apply(embed_many(judge.word_vectors, terms)), output)
    show = notify if is_standard_output(output) else print
    if result.before is None or result.after is None:
        show("There are too few pairs to measure the gain on held-out words.")
        return
    show(f"On {result.held_out_pairs:,} pairs of held-out words:")
    names = (f"mean cosine, {near}", f"mean cosine, {apart}", f"{near} is the nearer (AUC)")
    for name, before, after in zip(names, result.before, result.after, strict=True):
        show(f"  {name:{len(names[-1]) + len(apart)}}{before:6.3f} -> {after:6.3f}")
