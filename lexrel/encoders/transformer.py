"""Frozen Hugging Face transformers, run on very short texts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

import torch

from lexrel.encoders.device import check_device, torch_device
from lexrel.encoders.hub import is_snapshot, locate
from lexrel.encoders.products import with_quick_products
from lexrel.errors import LexrelError

BATCH_TOKENS = 1024
MAX_TOKENS = 128
# These encoder-decoder models feed the text to their decoder too. For the others, only the encoder
# is run.
_READ_BY_THEIR_DECODER = {"bart", "mbart", "plbart", "mvp", "led", "bigbird_pegasus"}


@dataclass(frozen=True)
class Transformer:
    network: Any
    tokenizer: Any
    # Faster copies of the network, which share its weights, by the length of text that each takes.
    variants: dict[int, Any] = field(default_factory=dict)

    def batches(self, *texts: list[str]) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
        """Row numbers and inputs of batches of one length, so that nothing is padded."""
        if not texts[0]:
            return
        # A term such as </s> stays text.
        encoded = self.tokenizer(
            *texts, truncation=True, max_length=MAX_TOKENS, split_special_tokens=True
        )
        by_length = defaultdict(list)
        for row, tokens in enumerate(encoded["input_ids"]):
            by_length[len(tokens)].append(row)
        if 0 in by_length:
            raise LexrelError(f"the tokenizer finds no token in {texts[0][by_length[0][0]]!r}")
        for length, rows in by_length.items():
            size = BATCH_TOKENS // length
            for start in range(0, len(rows), size):
                batch = rows[start : start + size]
                inputs = {
                    key: torch.tensor([values[row] for row in batch], device=self.network.device)
                    for key, values in encoded.items()
                }
                yield batch, inputs


class Pretrained:
    """A transformer that is loaded at first use, and kept even if its folder then changes."""

    auto_class: ClassVar[str]

    def __init__(self, name: str, device: str | None) -> None:
        self.folder, self.pinned = locate(name)
        self.device = check_device(device)
        self._transformer: Transformer | None = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_transformer": None}

    @property
    def transformer(self) -> Transformer:
        if self._transformer is None:
            files = [] if is_snapshot(self.folder, self.pinned) else self.folder.iterdir()
            found = (file.stat() for file in files if file.is_file())
            stamp = frozenset((each.st_ino, each.st_ctime_ns) for each in found)
            device = torch_device(self.device)
            self._transformer = _load(self.folder, self.auto_class, device, stamp)
        return self._transformer


@lru_cache(maxsize=6)
def _load(folder: Path, auto_class: str, device: str, stamp: frozenset[object]) -> Transformer:
    """Load a network and its tokenizer. `stamp` changes with the files, to bypass the cache."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        network, report = getattr(transformers, auto_class).from_pretrained(
            folder,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
        )
        # Transformers fills in what a folder lacks at random.
        absent = [*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])]
        if auto_class == "AutoModel":
            unused = ["pooler."]
            if (
                hasattr(network, "decoder")
                and network.config.model_type not in _READ_BY_THEIR_DECODER
            ):
                network, unused = network.get_encoder(), ["decoder."]
            absent = [name for name in absent if not name.startswith(*unused)]
        if absent:
            raise ValueError(
                f"{len(absent)} weights are missing or misshapen, such as {min(absent)}"
            )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        _check_tokenizer(tokenizer, network, folder)
        if stamp:
            # The weights are mapped from their file, which its owner may write over.
            for weight in network.parameters():
                weight.data = weight.data.clone()
        loaded = Transformer(with_quick_products(network.eval().to(device)), tokenizer)
        with torch.no_grad():
            for _, inputs in loaded.batches(["a", "a"]):
                network(**inputs)
    except Exception as error:  # each kind of model and of file has errors of its own
        cause = str(error).strip().partition("\n")[0]
        raise LexrelError(f"cannot load the transformer in {folder}: {cause}") from None
    return loaded


def _check_tokenizer(tokenizer: Any, network: Any, folder: Path) -> None:
    """With no vocabulary, transformers makes a tokenizer to which every word is unknown."""
    files = {"tokenizer.json", *tokenizer.vocab_files_names.values()} - {"tokenizer_config.json"}
    if tokenizer.vocab_files_names and not any((folder / file).is_file() for file in files):
        raise ValueError(f"it has no tokenizer: none of {', '.join(sorted(files))}")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("its tokenizer has no words")
    if tokenizer.vocab_size > getattr(network.config, "vocab_size", tokenizer.vocab_size):
        raise ValueError("its tokenizer has more tokens than its weights, so it is another model's")
