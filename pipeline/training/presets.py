from lexrel.files import write_json
from lexrel.fingerprint import code_digest, digest
from pipeline import paths
from pipeline.params import load_params
from pipeline.training.runs import plan
from pipeline.training.settings import architecture_of, given_settings


def presets() -> None:
    """Key each model by its resolved settings and by its family's code."""
    params = load_params()
    keys = {
        group: {
            name: digest(
                architecture_of(params, group, name),
                {
                    r.split: given_settings(params, group, name, r.split)
                    for r in plan(params, group, name)
                },
                code_digest(f"lexrel.models.{block.family}"),
            )
            for name, block in blocks.items()
            if name not in params.finetune.get(group, ())
        }
        for group, blocks in params.models.items()
    }
    write_json(paths.FACTS / "presets.json", keys)
