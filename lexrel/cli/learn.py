"""Commands that train a model, score one, and export its vectors."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lexrel
from lexrel.cli import options
from lexrel.cli.outputs import check_no_input, check_output, files_of_model
from lexrel.errors import LexrelError

if TYPE_CHECKING:
    from lexrel import Scores, Trained


def _print_scores(
    scores: "Scores",
    baseline: "Scores",
    spellings: dict[str, str],
    as_json: bool,
    trained: "Trained | None" = None,
) -> None:
    folds, spread = (trained.folds, trained.spread) if trained else ((), {})
    if as_json:
        by_fold = {"folds": [*map(asdict, folds)], "spread": spread} if folds else {}
        options.print_json(asdict(scores) | {"baseline": asdict(baseline)} | by_fold)
        return
    width = max(map(len, ["commonest label", *scores.labels]))
    print(f"{'':{width}}  accuracy  macro-F1  weighted F1")
    rows = {"model": vars(scores), "  ± over folds": spread, "commonest label": vars(baseline)}
    for name, row in rows.items():
        if row:
            numbers = "{accuracy:8.3f}  {macro_f1:8.3f}  {weighted_f1:11.3f}".format_map(row)
            print(f"{name:{width}}  {numbers}")
    print(f"\n{'':{width}}  precision  recall     F1    pairs")
    for name, one in options.spelt(scores.labels, spellings).items():
        numbers = f"{one.precision:9.3f}  {one.recall:6.3f}  {one.f1:5.3f}  {one.pairs:7,}"
        print(f"{name:{width}}  {numbers}")


def _setting(assignment: str) -> tuple[str, Any]:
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
    """Train on your own labelled pairs, and score the result on some that were held out."""
    from lexrel.api.destination import check_destination, model_files
    from lexrel.files import claim
    from lexrel.progress import notify

    if out == Path("-"):
        raise LexrelError("a model is a folder, and can't go to standard output")
    with claim(out, wait=False):
        check_destination(out, overwrite)
        for replaced in model_files(out):
            check_no_input(replaced, [file])
        trained = lexrel.train(
            file,
            arch=arch,
            vectors=vectors,
            split=split,
            folds=folds,
            refit=refit,
            symmetric=symmetric,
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
    _print_scores(trained.scores, trained.baseline, trained.model.spellings, as_json, trained)


def evaluate(
    file: options.PairFile,
    model: options.ModelFolder = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Score this file of another system's labels instead.")
    ] = None,
    predicted: Annotated[
        str | None, typer.Option(help="Name or number of that file's column of predictions.")
    ] = None,
    fine: options.Fine = False,
    lexicon: options.Lexicon = True,
    device: options.Device = None,
    as_json: options.Json = False,
    left: options.Left = None,
    right: options.Right = None,
    label: options.Label = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
    all_rows: options.AllRows = False,
) -> None:
    """Score a model, or another system's predictions, against labelled pairs."""
    from lexrel.evaluation.scores import score
    from lexrel.pairs.audit import unseen
    from lexrel.pairs.predictions import read_predictions
    from lexrel.pairs.reader import Columns, read_spelt
    from lexrel.pairs.table import sides
    from lexrel.progress import notify, track

    if predictions and model:
        raise LexrelError("give either --predictions or a model, not both")
    if predicted and not predictions:
        raise LexrelError("--predicted names a column of the file that --predictions gives")
    columns = Columns(left, right, label, header, encoding, all_rows)
    gold, spellings = read_spelt(file, columns)
    if predictions:
        said = read_predictions(predictions, gold, replace(columns, label=predicted))
    else:
        relator = lexrel.load(model, device=device, lexicon=lexicon)
        labels = relator.labels(fine)
        if strange := sorted(v for k, v in spellings.items() if k not in labels):
            raise LexrelError(
                f"{file} has labels that the model lacks: {', '.join(strange[:5])}; "
                f"the model's are {', '.join(relator.spellings.get(k, k) for k in labels)}"
            )
        if seen := int((~unseen(relator.pairs, gold)).sum()):
            notify(f"{seen:,} of these {len(gold):,} pairs are among the model's training pairs")
        answers = relator.predict_many(sides(gold), fine)
        said = [answer.relation for answer in track(answers, "predicting", len(gold))]
    truth = gold["label"].to_list()
    commonest = gold["label"].mode().sort()[0]
    _print_scores(score(truth, said), score(truth, [commonest] * len(truth)), spellings, as_json)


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
    from lexrel.files import is_standard_output
    from lexrel.progress import notify
    from lexrel.ready.shipped import FUSION, READY
    from lexrel.uses.export import specialise
    from lexrel.vectors.writer import write_word2vec

    # The ready model's vectors have only four bits a value, so the default here is fusion.
    folder = model or READY / FUSION
    check_output(output, [words, *files_of_model(folder)])
    terms = options.read_words(words, column, header, encoding)
    relator = lexrel.load(folder, device=device)
    result = specialise(relator.judge, relator.pairs, terms, near.lower(), apart.lower())
    write_word2vec(result.vectors, output)
    say = notify if is_standard_output(output) else print
    if result.before is None or result.after is None:
        say("There are too few pairs to measure the gain on held-out words.")
        return
    say(f"On {result.held_out_pairs:,} pairs of held-out words:")
    names = (f"mean cosine, {near}", f"mean cosine, {apart}", f"{near} is the nearer (AUC)")
    for name, before, after in zip(names, result.before, result.after, strict=True):
        say(f"  {name:{len(names[-1]) + len(apart)}}{before:6.3f} -> {after:6.3f}")
