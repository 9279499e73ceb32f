from lexrel.files import write_json
from lexrel.fingerprint import code_digest, digest
from pipeline import paths
from pipeline.params import load_params
from pipeline.training.runs import preset_settings


def presets() -> None:
    """Key each model by its preset and its family's code, so that an edit retrains no other."""
    params = load_params()
    keys = {
        group: {
            name: digest(
                preset_settings(params, group, name), code_digest(f"lexrel.models.{block.family}")
            )
            for name, block in blocks.items()
        }
        for group, blocks in params.models.items()
    }
    write_json(paths.FACTS / "presets.json", keys)
