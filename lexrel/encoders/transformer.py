"""Frozen Hugging Face transformers, run on very short texts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from lexrel.errors import LexrelError
from lexrel.progress import notify

BATCH_TOKENS = 1024
MAX_TOKENS = 128
_FILES = ["*.json", "model*.safetensors", "*.model", "vocab.txt", "merges.txt"]


def locate(name: str) -> tuple[Path, str]:
    """The folder of `model[@revision]` and its name with the exact revision.

    A model in the cache is used without asking the hub, so that it works offline.
    """
    if Path(name).is_dir():
        return Path(name), name
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.utils import enable_progress_bars

    repository, _, revision = name.partition("@")
    try:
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
    except Exception as error:  # the hub's HTTP client has error classes of its own
        cause = str(error).strip().partition("\n")[0]
        raise LexrelError(f"cannot get {name} from huggingface.co: {cause}") from None
    return folder, f"{repository}@{folder.name}"


@dataclass(frozen=True)
class Transformer:
    network: Any
    tokenizer: Any

    @classmethod
    def load(cls, folder: Path, auto_class: str) -> "Transformer":
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            network = getattr(transformers, auto_class).from_pretrained(
                folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise LexrelError(f"cannot load the transformer in {folder}: {error}") from None
        network.eval().to("cuda" if torch.cuda.is_available() else "cpu")
        return cls(network, tokenizer)

    def batches(self, *texts: list[str]) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
        """Row numbers and inputs of batches of one length, so that nothing is padded."""
        if not texts[0]:
            return
        encoded = self.tokenizer(*texts, truncation=True, max_length=MAX_TOKENS)
        by_length = defaultdict(list)
        for row, tokens in enumerate(encoded["input_ids"]):
            by_length[len(tokens)].append(row)
        for length, rows in by_length.items():
            size = BATCH_TOKENS // length
            for start in range(0, len(rows), size):
                batch = rows[start : start + size]
                inputs = {
                    key: torch.tensor([values[row] for row in batch], device=self.network.device)
                    for key, values in encoded.items()
                }
                yield batch, inputs
