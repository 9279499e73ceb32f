from lexrel.contexts.corpus import shards
from lexrel.contexts.skipgram import train_skipgram
from pipeline import paths
from pipeline.params import SpaceName, load_params, pick
from pipeline.receipts import write_receipt


def skipgram(space: SpaceName) -> None:
    """Train a bag-of-words space on the corpus with fastText."""
    settings = pick(load_params().contexts.skipgram, space, "skip-gram space")
    output = paths.CONTEXTS / f"{space}.bin"
    train_skipgram(shards(paths.made_by("corpus", paths.CORPUS)), settings, output)
    write_receipt(f"contexts/skipgram-{space}", output)
