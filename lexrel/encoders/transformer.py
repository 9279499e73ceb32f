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

# A batch holds at most this many tokens in all.
BATCH_TOKENS = 1024
# A longer text is truncated.
MAX_TOKENS = 128
# These encoder-decoder models feed the text to their decoder too. For the others, only the encoder
# is run.
_NEED_THEIR_DECODER = {"bart", "mbart", "plbart", "mvp", "led", "bigbird_pegasus"}


@dataclass(frozen=True)
class Transformer:
    """A loaded network and its tokenizer."""

    network: Any
    tokenizer: Any
    # Faster copies of the network, which share its weights, by the length of text that each takes.
    variants: dict[int, Any] = field(default_factory=dict)

    def batches(self, *texts: list[str]) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
        """Tokenize texts, or two lists of them as pairs, and yield batches with their row numbers.

        All texts of a batch have the same length, so that nothing is padded.
        """
        if not texts[0]:
            return
        # With split_special_tokens, a term such as "</s>" is read as plain text.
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

    # The name of the class in `transformers` that loads the model, such as "AutoModel".
    auto_class: ClassVar[str]

    def __init__(self, name: str, device: str | None) -> None:
        self.folder, self.pinned = locate(name)
        self.device = check_device(device)
        self._transformer: Transformer | None = None

    def __getstate__(self) -> dict[str, Any]:
        """Leave the loaded network out of pickles. The receiving process loads its own."""
        return self.__dict__ | {"_transformer": None}

    @property
    def transformer(self) -> Transformer:
        """The loaded network and tokenizer, shared with all who load the same files."""
        if self._transformer is None:
            # A snapshot from the hub never changes, so only a user's own folder needs a stamp.
            files = [] if is_snapshot(self.folder, self.pinned) else self.folder.iterdir()
            stats = (file.stat() for file in files if file.is_file())
            stamp = frozenset((stat.st_ino, stat.st_ctime_ns) for stat in stats)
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
        # `from_pretrained` draws any weights that the folder lacks at random, so check for them.
        absent = [*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])]
        if auto_class == "AutoModel":
            unused, kind = "pooler.", network.config.model_type
            if hasattr(network, "decoder") and kind not in _NEED_THEIR_DECODER:
                network, unused = network.get_encoder(), "decoder."
            absent = [name for name in absent if not name.startswith(unused)]
        if absent:
            example = min(absent)
            raise ValueError(f"{len(absent)} weights are missing or misshapen, such as {example}")
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        _check_tokenizer(tokenizer, network, folder)
        if stamp:
            # The weights are memory-mapped. Copy them, in case the user overwrites their file.
            for weight in network.parameters():
                weight.data = weight.data.clone()
        loaded = Transformer(with_quick_products(network.eval().to(device)), tokenizer)
        # Run it once, so that a model which loads but cannot read text is refused here.
        with torch.no_grad():
            for _, inputs in loaded.batches(["a", "a"]):
                network(**inputs)
    except Exception as error:  # Each kind of model and of file has errors of its own.
        cause = str(error).strip().partition("\n")[0]
        raise LexrelError(f"cannot load the transformer in {folder}: {cause}") from None
    return loaded


def _check_tokenizer(tokenizer: Any, network: Any, folder: Path) -> None:
    """Refuse a tokenizer that is missing, empty or another model's.

    Given no vocabulary, `transformers` would quietly make one to which every word is unknown.
    """
    files = {"tokenizer.json", *tokenizer.vocab_files_names.values()} - {"tokenizer_config.json"}
    if tokenizer.vocab_files_names and not any((folder / file).is_file() for file in files):
        raise ValueError(f"it has no tokenizer: none of {', '.join(sorted(files))}")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("its tokenizer has no words")
    if tokenizer.vocab_size > getattr(network.config, "vocab_size", tokenizer.vocab_size):
        raise ValueError("its tokenizer has more tokens than its weights, so it is another model's")
