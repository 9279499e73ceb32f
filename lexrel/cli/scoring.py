"""The command that scores a system, and the table in which scores are printed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lexrel
from lexrel.cli import options
from lexrel.errors import LexrelError

if TYPE_CHECKING:
    from lexrel import Scores

# A row of the printed table: its name, and a cell of text for some of the metrics.
Row = tuple[str, Mapping[str, str]]


def number_row(name: str, values: Mapping[str, float]) -> Row:
    """Return a row that shows a number for each metric."""
    return name, {metric: f"{value:.3f}" for metric, value in values.items()}


def score_rows(name: str, scores: "Scores") -> list[Row]:
    """Return a row of a system's scores, and a row of their intervals."""
    ends = {metric: f"{low:.3f} to {high:.3f}" for metric, (low, high) in scores.intervals.items()}
    return [number_row(name, scores.headline), ("  95% interval", ends)]


def print_scores(
    scores: "Scores", baseline: "Scores", given: list[Row], spellings: Mapping[str, str]
) -> None:
    """Print a table of the given rows and the baseline's scores, and then each label's scores."""
    from lexrel.evaluation.scores import HEADLINES

    rows = [("", HEADLINES), *given]
    if scores.spearman is None:
        name = "always yes" if scores.accuracy is None else "commonest label"
        rows.append(number_row(name, baseline.headline))
    width = max(len(name) for name in (*(name for name, _ in rows), *scores.labels))
    shown = [metric for metric in HEADLINES if any(metric in cells for _, cells in given)]
    widths = {metric: max(len(cells.get(metric, "")) for _, cells in rows) for metric in shown}
    for name, cells in rows:
        print(name.ljust(width), *(cells.get(m, "").rjust(widths[m]) for m in shown), sep="  ")
    if scores.labels:
        print(f"\n{'':{width}}  precision  recall     F1    pairs")
    for name, one in options.respell_labels(scores.labels, spellings).items():
        numbers = f"{one.precision:9.3f}  {one.recall:6.3f}  {one.f1:5.3f}  {one.pairs:7,}"
        print(f"{name:{width}}  {numbers}")


def _renamings(given: Sequence[str], present: Collection[str]) -> dict[str, str]:
    """Parse each --rename LABEL=RELATION. The label must be `present` in one of the files."""
    from lexrel.pairs.terms import tidy_label
    from lexrel.settings import unknown

    names: dict[str, str] = {}
    for assignment in given:
        label, _, relation = (tidy_label(x.strip()).lower() for x in assignment.rpartition("="))
        if not (label and relation):
            raise LexrelError(f"--rename takes LABEL=RELATION, not '{assignment}'")
        if label not in present:
            raise LexrelError(f"--rename: {unknown('label', label, sorted(present)[:20])}")
        if names.setdefault(label, relation) != relation:
            raise LexrelError(f"--rename gives '{label}' two names")
    return names


def evaluate(
    file: options.PairFile,
    model: options.ModelFolder = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Score this file of a system's labels or scores instead.")
    ] = None,
    against: Annotated[
        Path | None, typer.Option(help="Test the difference from this second system's predictions.")
    ] = None,
    predicted: Annotated[
        list[str] | None,
        typer.Option(help="Name or number of the column of predictions. Twice: one for each file."),
    ] = None,
    positive: Annotated[
        str | None, typer.Option(help="The relation that a yes or a high rating stands for.")
    ] = None,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL=RELATION", help="Read a label as another. May be repeated."),
    ] = None,
    graded: options.Graded = None,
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
    """Score a model, or another system's predictions, against labelled or rated pairs."""
    from lexrel.api.evaluating import prepare_evaluation
    from lexrel.evaluation.significance import verdict
    from lexrel.pairs.label_names import labels_of, rename_labels
    from lexrel.pairs.predictions import read_predictions
    from lexrel.pairs.reader import Columns, read_with_spellings

    paths = [path for path in (predictions, against) if path]
    if predictions and model:
        raise LexrelError("give either --predictions or a model, not both")
    if len(predicted or ()) > len(paths):
        raise LexrelError(
            "--predicted names a column of a file that --predictions or --against gives"
        )
    columns = Columns(left, right, label, header, encoding, all_rows)
    pairs, spellings = read_with_spellings(file, columns)
    # If --predicted is given once, it names the column in both files.
    names = [*(predicted or ()), *(predicted or (None, None))]
    files = [
        read_predictions(path, pairs, replace(columns, label=name), scores=bool(positive or graded))
        for path, name in zip(paths, names, strict=False)
    ]
    tables = [pairs, *(each.pairs for each in files)]
    renamed = (
        _renamings(rename, {x for table in tables for x in labels_of(table)}) if rename else {}
    )
    files = [each.rename_labels(renamed) for each in files]
    relator = None if predictions else lexrel.load(model, device=device, lexicon=lexicon)
    positive = positive and renamed.get(positive.lower(), positive.lower())
    gold, systems = prepare_evaluation(
        file, rename_labels(pairs, renamed), relator, files, positive, fine, graded
    )
    scores, baseline = gold.score(systems[0]), gold.baseline()
    rows, shown = score_rows("model", scores), scores.as_json()
    if against:
        rival, effects = gold.score(systems[1]), gold.compare(*systems)
        tests = {
            metric: effect._asdict()
            | {"verdict": verdict(effect.difference, effect.p_value, "better", "worse")}
            for metric, effect in effects.items()
        }
        shown |= {"against": rival.as_json(), "differences": tests}
        formats = {
            "difference": "{difference:+.3f}",
            "  95% interval": "{low:+.3f} to {high:+.3f}",
            "  p-value": "{p_value:.2g}",
            "  the model is": "{verdict}",
        }
        rows += score_rows("against", rival)
        for name, text in formats.items():
            rows.append((name, {metric: text.format_map(test) for metric, test in tests.items()}))
    if as_json:
        options.print_json(shown | {"baseline": baseline.as_json()})
    else:
        print_scores(scores, baseline, rows, spellings)
