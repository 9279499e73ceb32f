"""The `skipgram` stage, which builds a bag-of-words space from the corpus."""

from lexrel.contexts.corpus import shards
from lexrel.contexts.skipgram import train_skipgram
from pipeline import paths
from pipeline.params import SpaceName, load_params, pick


def skipgram(space: SpaceName) -> None:
    """Train a bag-of-words space on the corpus with fastText."""
    settings = pick(load_params().contexts.skipgram, space, "skip-gram space")
    output = paths.CONTEXTS / f"{space}.bin"
    train_skipgram(shards(paths.made_by("corpus", paths.CORPUS)), settings, output)
