"""A Hugging Face model's files: in a folder, in the cache, or on the hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.progress import notify

_FILES = ["*.json", "model*.safetensors", "*.model", "vocab.txt", "merges.txt"]
_MODULE_FILES = [
    "modules.json",
    "*sentence_*.json",
    "config.json",
    "[0-9]_*/config.json",
    "[0-9]_*/*.safetensors",
]


@contextmanager
def _asking_for(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's HTTP client has error classes of its own
        cause = str(error).strip().partition("\n")[0]
        raise LexrelError(f"cannot get {name} from huggingface.co: {cause}") from None


def locate(name: str) -> tuple[Path, str]:
    """The folder of `model[@revision]` and its name with the exact revision.

    A model in the cache is used without asking the hub, so that it works offline.
    """
    if Path(name).is_dir():
        return Path(name).absolute(), name
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.utils import enable_progress_bars

    repository, _, revision = name.partition("@")
    with _asking_for(name):
        found = [
            try_to_load_from_cache(repository, file, revision=revision or None)
            for file in ("config.json", "model.safetensors", "tokenizer.json")
        ]
        if all(isinstance(path, str) for path in found):
            folder = Path(str(found[0])).parent
        else:
            notify(f"fetching {repository} from huggingface.co")
            enable_progress_bars()  # loading an earlier model turned them off
            download = snapshot_download(
                repository, revision=revision or None, allow_patterns=_FILES, ignore_patterns="*/*"
            )
            folder = Path(download)
    return folder, f"{repository}@{folder.name}"


def is_snapshot(folder: Path, pinned: str) -> bool:
    """Whether the folder is one revision downloaded from the hub, and so never changes."""
    return pinned.endswith(f"@{folder.name}")


def fetch_modules(folder: Path, pinned: str) -> None:
    """Add to a snapshot what sentence-transformers keeps beside the model, if the hub has any."""
    if not is_snapshot(folder, pinned):
        return
    from huggingface_hub import snapshot_download

    repository = pinned.partition("@")[0]
    try:
        with _asking_for(f"the pooling settings of {repository}"):
            snapshot_download(repository, revision=folder.name, allow_patterns=_MODULE_FILES)
    except LexrelError as error:
        if (folder / "modules.json").is_file():
            raise
        notify(f"note: {error}; a term's vector is the mean of its tokens")
