"""What a stage made, as a small file in git: the hashes of its outputs, and facts about them.

Later stages depend on the receipt, so DVC can plan a run in a clone that has no data yet.
"""

import json
from pathlib import Path
from typing import Any

from lexrel.files import write_json
from pipeline import paths


def hashes(*outputs: Path) -> dict[str, str]:
    from lexrel.sources.verify import content_digest  # Its package imports requests.

    return {path.as_posix(): content_digest(path) for path in outputs}


def write_receipt(name: str, *outputs: Path, **facts: Any) -> None:
    write_json(paths.FACTS / f"{name}.json", facts | {"sha256": hashes(*outputs)})


def read_facts(name: str, stage: str | None = None) -> Any:
    """What `stage` left under this name; by default the stage has the same name."""
    return json.loads(paths.made_by(stage or name, paths.FACTS / f"{name}.json").read_bytes())


def has_facts(name: str) -> bool:
    return (paths.FACTS / f"{name}.json").exists()


def feature_receipt(group: str, inputs: str) -> str:
    """These nest, so that a model's `inputs` names one of them or a folder of several."""
    return f"features/{group}/{inputs}/receipt"
