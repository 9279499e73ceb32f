"""The `finetune` command, which trains the models that take too long for `dvc repro`."""

from pathlib import Path
from typing import Annotated

import typer

from lexrel.encoders.hub import locate
from lexrel.progress import notify
from pipeline.check import check
from pipeline.params import load_params, pick
from pipeline.training.models import create_model
from pipeline.workflows.workspace import run_module


def finetune(
    group: Annotated[
        str | None, typer.Argument(help="A group under `finetune`; all if none.")
    ] = None,
    model: Annotated[str | None, typer.Argument(help="One of its blocks; all if none.")] = None,
) -> None:
    """Train the blocks under `finetune` in params.yaml, one at a time. A killed run resumes."""
    params = load_params()
    chosen = []
    for group_name in [group] if group else params.finetune:
        blocks = pick(params.finetune, group_name, "group in finetune:")
        for name in [model] if model else blocks:
            chosen.append(
                (group_name, name, pick(blocks, name, f"model in finetune.{group_name}:"))
            )
    # These blocks have no DVC stage, so nothing else checks their settings after a change.
    check()
    # Find every transformer now, so that a wrong name does not fail the run hours into it.
    for group_name, name, _ in chosen:
        for transformer in create_model(params, group_name, name).tuned_models:
            locate(transformer)
    for group_name, name, block in chosen:
        notify(f"> {group_name}: {name}")
        members = [m for m in block.blends or () if m not in params.finetune[group_name]]
        needed = [f"split@{group_name}", *(f"train-{group_name}@{member}" for member in members)]
        run_module(Path(), "dvc", "repro", *needed)
        run_module(
            Path(), "pipeline", "train", group_name, name, stage=f"train-{group_name}@{name}"
        )
