import os
from pathlib import Path

from lexrel.files import write_text
from pipeline import paths
from pipeline.params import load_params
from pipeline.receipts import write_receipt

# Git ignores it, so a temporary experiment always lacks it and runs this stage.
LINKED = paths.DATA / "own.linked"


def _link_own_files() -> None:
    """`dvc exp run --temp` and `--queue` run in a copy that lacks the files git ignores."""
    workspace = Path(os.environ.get("DVC_ROOT", ".")).absolute()
    for folder, _, names in os.walk(workspace / paths.OWN, followlinks=True):
        for file in (Path(folder, name) for name in names):
            if not os.path.lexists(link := file.relative_to(workspace)):
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(file)
    write_text(LINKED, "linked\n")


def _folders(*names: str | None) -> list[Path]:
    found = (Path(name.removeprefix("hf:")).expanduser() for name in names if name)
    return [folder for folder in found if folder.is_dir()]


def watch() -> None:
    """Hash the local corpus and transformers, so that other files in data/own rerun neither."""
    _link_own_files()
    params = load_params()
    write_receipt("watched/corpus", *_folders(params.contexts.corpus.folder))
    models = [
        name
        for chosen in params.pretrained.values()
        for name in (chosen.encoder, *(reader.model for reader in chosen.cross_encoders))
    ]
    write_receipt("watched/pretrained", *_folders(*models))
