"""The stage `ready-keys`, by which DVC notices that the code of a stage has changed."""

from pathlib import Path

from pipeline.code_keys import write_code_keys
from pipeline.params import load_params
from pipeline.ready.settings import RECORDS


def ready_keys() -> None:
    """Write a digest of the code that each stage of `make ready` runs."""
    write_code_keys(load_params(), Path("pipeline/ready/dvc.yaml"), RECORDS / "keys")
