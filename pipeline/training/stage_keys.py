"""The `keys` stage, which tells DVC which models must be trained again."""

from lexrel.files import atomic
from lexrel.fingerprint import code_digest, digest
from pipeline import paths
from pipeline.params import Params, load_params
from pipeline.training.keys import Key, run_key
from pipeline.training.runs import Run, plan


def _key(params: Params, run: Run) -> tuple[Run, Key]:
    """The run with its key, as if its model read every table that its block's `inputs` allow.

    Finding the tables that it really reads would import the model, and so torch.
    """
    inputs, group = params.block(run.group, run.model).inputs, run.group
    others = ("encoder", *params.contexts.spaces)
    spaces = ["words", *(s for s in others if paths.space_table(group, s).is_among(inputs))]
    return run, run_key(params, run, spaces, paths.cross_encoder_table(group).is_among(inputs))


def keys() -> None:
    """Write the file that each training stage depends on: a digest of its runs' keys."""
    params, scoring = load_params(), code_digest("pipeline.training.score")
    with atomic(paths.KEYS / "models") as folder:
        folder.mkdir()
        for group in params.models.keys() - params.ready.datasets.keys():
            for name in params.trained_blocks(group).keys() - params.finetune.get(group, {}).keys():
                key = digest(scoring, [_key(params, run) for run in plan(params, group, name)])
                (folder / f"{group}@{name}").write_text(f"{key}\n")
