"""Commands that train a model, score one, and export its vectors."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lexrel
from lexrel.cli.options import (
    Fast,
    Header,
    Json,
    Label,
    Left,
    ModelFolder,
    PairFile,
    Right,
    print_json,
)
from lexrel.errors import LexrelError

if TYPE_CHECKING:
    from lexrel import Scores
    from lexrel.pairs.table import Pairs


def _print_scores(scores: "Scores", baseline: "Scores", as_json: bool) -> None:
    if as_json:
        print_json(asdict(scores) | {"baseline": asdict(baseline)})
        return
    width = max(map(len, ["commonest label", *scores.labels]))
    print(f"{'':{width}}  accuracy  macro-F1  weighted F1")
    for name, row in (("model", scores), ("commonest label", baseline)):
        print(f"{name:{width}}  {row.accuracy:8.3f}  {row.macro_f1:8.3f}  {row.weighted_f1:11.3f}")
    print(f"\n{'':{width}}  precision  recall     F1    pairs")
    for name, one in scores.labels.items():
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
    file: PairFile,
    out: Annotated[Path, typer.Option(help="The folder to save the model in.")],
    arch: Annotated[str, typer.Option(help="Such as fusion-lite, moe-asd or cenn.")] = "fusion",
    vectors: Annotated[
        list[str] | None,
        typer.Option(help="A vector file, hf:<model>, spacy-lg or fasttext-cc. May be repeated."),
    ] = None,
    split: Annotated[
        str, typer.Option(help="Hold out pairs (random) or whole words (lexical).")
    ] = "random",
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
    as_json: Json = False,
    left: Left = None,
    right: Right = None,
    label: Label = None,
    header: Header = None,
) -> None:
    """Train on your own labelled pairs, and score the result on some that were held out."""
    from lexrel.api.relator import check_destination
    from lexrel.pairs.reader import Columns, read_pairs
    from lexrel.progress import notify

    check_destination(out, overwrite)
    trained = lexrel.train(
        read_pairs(file, Columns(left, right, label, header)),
        arch=arch,
        vectors=vectors,
        split=split,
        symmetric=symmetric,
        drop_conflicts=drop_conflicts,
        settings=dict(map(_setting, settings or ())),
        seed=seed,
    )
    trained.model.save(out, overwrite)
    counts = f"{len(trained.model.pairs):,} pairs and scored on {trained.scores.pairs:,} others"
    notify(f"trained {arch} on {counts}; saved in {out}")
    _print_scores(trained.scores, trained.baseline, as_json)


def _look_up(gold: "Pairs", answers: "Pairs", path: Path) -> list[str]:
    said: dict[tuple[str, str], str] = {}
    for left, right, label in answers.rows():
        if said.setdefault((left, right), label) != label:
            raise LexrelError(f"{path} has two predictions for {left} / {right}")
    asked = gold.select("left", "right").rows()
    if missing := [pair for pair in asked if pair not in said]:
        raise LexrelError(
            f"{path} lacks {len(missing):,} of the pairs, such as {' / '.join(missing[0])}"
        )
    if set(said.values()).isdisjoint(gold["label"]):
        raise LexrelError(
            f"{path} has none of the true labels, but ones like '{answers['label'][0]}'"
        )
    return [said[pair] for pair in asked]


def evaluate(
    file: PairFile,
    model: ModelFolder = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Score this file of another system's labels instead.")
    ] = None,
    fast: Fast = False,
    as_json: Json = False,
    left: Left = None,
    right: Right = None,
    label: Label = None,
    header: Header = None,
) -> None:
    """Score a model, or another system's predictions, against labelled pairs."""
    from lexrel.evaluation.scores import score
    from lexrel.pairs.audit import unseen
    from lexrel.pairs.reader import Columns, read_pairs
    from lexrel.progress import notify, track

    if predictions and (model or fast):
        raise LexrelError("give either --predictions or a model, not both")
    gold = read_pairs(file, Columns(left, right, label, header))
    if predictions:
        said = _look_up(gold, read_pairs(predictions, predictions=True), predictions)
    else:
        relator = lexrel.load(model, fast)
        if strange := sorted(set(gold["label"]) - set(relator.relations)):
            raise LexrelError(
                f"{file} has labels that the model lacks: {', '.join(strange[:5])}; "
                f"the model's are {', '.join(relator.relations)}"
            )
        if seen := int((~unseen(relator.pairs, gold)).sum()):
            notify(f"{seen:,} of these {len(gold):,} pairs are among the model's training pairs")
        answers = relator.predict_many(gold.select("left", "right").iter_rows())
        said = [answer.relation for answer in track(answers, "predicting", len(gold))]
    truth = gold["label"].to_list()
    commonest = gold["label"].mode().sort()[0]
    _print_scores(score(truth, said), score(truth, [commonest] * len(truth)), as_json)


def export(
    output: Annotated[Path, typer.Option(help="The word2vec text file to write.")],
    model: ModelFolder = None,
    words: Annotated[
        Path | None, typer.Option(help="Write these terms, one a line, not the training words.")
    ] = None,
    near: Annotated[str, typer.Option(help="The label of pairs to bring near.")] = "synonym",
    apart: Annotated[str, typer.Option(help="The label of pairs to set apart.")] = "antonym",
) -> None:
    """Write word vectors in which synonyms lie near and antonyms apart."""
    from lexrel.api.export import specialise
    from lexrel.pairs.formats.word_list import read_word_list
    from lexrel.vectors.writer import write_word2vec

    terms = read_word_list(words) if words else None
    result = specialise(lexrel.load(model), terms, near.lower(), apart.lower())
    write_word2vec(result.vectors, output)
    if result.before is None or result.after is None:
        print("There are too few pairs to measure the gain on held-out words.")
        return
    print(f"On {result.held_out_pairs:,} pairs of held-out words:")
    names = (f"mean cosine, {near}", f"mean cosine, {apart}", f"{near} is the nearer (AUC)")
    for name, before, after in zip(names, result.before, result.after, strict=True):
        print(f"  {name:{len(names[-1]) + len(apart)}}{before:6.3f} -> {after:6.3f}")
