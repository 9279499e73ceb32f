from lexrel.files import atomic
from lexrel.fingerprint import code_digest, digest
from pipeline import paths
from pipeline.params import Params, load_params
from pipeline.training.keys import run_key
from pipeline.training.models import create_model
from pipeline.training.runs import Run, plan


def _key(params: Params, run: Run) -> object:
    model = create_model(params, run.group, run.model, split=run.split)
    return run, run_key(params, run, model.spaces, model.uses_cross_encoder)


def keys() -> None:
    """Write the file that each training stage depends on: a digest of its runs' keys."""
    params, scoring = load_params(), code_digest("pipeline.training.score")
    with atomic(paths.KEYS / "models") as folder:
        folder.mkdir()
        for group in (group for group in params.models if group not in params.ready.datasets):
            for name in params.models[group].keys() - params.finetune.get(group, {}).keys():
                key = digest(scoring, [_key(params, run) for run in plan(params, group, name)])
                (folder / f"{group}@{name}").write_text(f"{key}\n")
