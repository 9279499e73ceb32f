"""Finds a Hugging Face model's files in a folder or in the cache, or downloads them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.progress import notify

# The files that a model and its tokenizer need. Pickled weights are never downloaded.
_FILES = ["*.json", "model*.safetensors", "*.model", "vocab.txt", "merges.txt"]
# The files in which sentence-transformers says how token states are pooled.
_POOLING_FILES = [
    "modules.json",
    "*sentence_*.json",
    "config.json",
    "[0-9]_*/config.json",
    "[0-9]_*/*.safetensors",
]


@contextmanager
def _reporting_hub_errors(name: str) -> Iterator[None]:
    """Turn any error in the block into a one-line message that `name` cannot be fetched."""
    try:
        yield
    except Exception as error:  # The hub's HTTP client has error classes of its own.
        cause = str(error).strip().partition("\n")[0]
        raise LexrelError(f"cannot get {name} from huggingface.co: {cause}") from None


def locate(name: str) -> tuple[Path, str]:
    """Return the folder of `model[@revision]`, and its name pinned to the exact revision.

    A local folder is returned as it is. A model in the cache is used without asking the hub, so
    that it works offline.
    """
    if Path(name).is_dir():
        return Path(name).absolute(), name
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.utils import enable_progress_bars

    repository, _, revision = name.partition("@")
    with _reporting_hub_errors(name):
        found = [
            try_to_load_from_cache(repository, file, revision=revision or None)
            for file in ("config.json", "model.safetensors", "tokenizer.json")
        ]
        if all(isinstance(path, str) for path in found):
            folder = Path(str(found[0])).parent
        else:
            notify(f"fetching {repository} from huggingface.co")
            enable_progress_bars()  # Loading an earlier model turned them off.
            download = snapshot_download(
                repository, revision=revision or None, allow_patterns=_FILES, ignore_patterns="*/*"
            )
            folder = Path(download)
    # The hub's cache names each snapshot's folder after its revision.
    return folder, f"{repository}@{folder.name}"


def is_snapshot(folder: Path, pinned: str) -> bool:
    """Whether the folder is one revision downloaded from the hub, and so never changes."""
    return pinned.endswith(f"@{folder.name}")


def fetch_pooling_files(folder: Path, pinned: str) -> None:
    """Download the pooling settings of a model from the hub, if it has any.

    If the hub cannot be reached, mean pooling is used, with a note. That is an error only if the
    model's modules.json shows that it has settings of its own.
    """
    if not is_snapshot(folder, pinned):
        return
    from huggingface_hub import snapshot_download

    repository = pinned.partition("@")[0]
    try:
        with _reporting_hub_errors(f"the pooling settings of {repository}"):
            snapshot_download(repository, revision=folder.name, allow_patterns=_POOLING_FILES)
    except LexrelError as error:
        if (folder / "modules.json").is_file():
            raise
        notify(f"note: {error}; a term's vector is the mean of its tokens")
