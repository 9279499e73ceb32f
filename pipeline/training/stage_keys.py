from lexrel.files import atomic
from lexrel.fingerprint import code_digest, digest
from pipeline import paths
from pipeline.params import Params, load_params
from pipeline.training.keys import run_key
from pipeline.training.runs import Run, plan


def _key(params: Params, run: Run) -> object:
    """The run's key, for all that its block's `inputs` lets it read. This imports no model."""
    inputs, group = params.block(run.group, run.model).inputs, run.group
    spaces = ["words"] + [
        space
        for space in ("encoder", *params.contexts.spaces)
        if paths.space_table(group, space).is_among(inputs)
    ]
    return run, run_key(params, run, spaces, paths.cross_encoder_table(group).is_among(inputs))


def keys() -> None:
    """Write the file that each training stage depends on: a digest of its runs' keys."""
    params, scoring = load_params(), code_digest("pipeline.training.score")
    with atomic(paths.KEYS / "models") as folder:
        folder.mkdir()
        for group in (group for group in params.models if group not in params.ready.datasets):
            for name in params.trained(group).keys() - params.finetune.get(group, {}).keys():
                key = digest(scoring, [_key(params, run) for run in plan(params, group, name)])
                (folder / f"{group}@{name}").write_text(f"{key}\n")
