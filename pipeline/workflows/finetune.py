import os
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
    groups = (
        {group: pick(params.finetune, group, "group in finetune:")} if group else params.finetune
    )
    chosen = [
        (name, each, pick(blocks, each, f"model in finetune.{name}:"))
        for name, blocks in groups.items()
        for each in ([model] if model else blocks)
    ]
    # These blocks have no DVC stage, so nothing else checks their settings after a change.
    check()
    for name, each, _ in chosen:
        for transformer in create_model(params, name, each).tuned_models:
            locate(transformer)
    for name, each, block in chosen:
        notify(f"> {name}: {each}")
        members = [m for m in block.blends or () if m not in params.finetune[name]]
        needed = [f"split@{name}", *(f"train-{name}@{member}" for member in members)]
        run_module(Path(), "dvc", "repro", *needed)
        # Setting DVC_STAGE makes `train` record its cost, as it does when DVC runs it.
        os.environ["DVC_STAGE"] = f"train-{name}@{each}"
        try:
            run_module(Path(), "pipeline", "train", name, each)
        finally:
            del os.environ["DVC_STAGE"]
