"""The models that come with the package."""

from pathlib import Path

from lexrel.api.inputs import read_sources
from lexrel.api.neighbours import WordIndex, embed_many
from lexrel.errors import LexrelError
from lexrel.vectors.table import Vectors, VectorSource

READY = Path(__file__).parent.parent / "ready"
NAMES = DISTILLED, FUSION, FUSION_LITE = "distilled", "fusion", "fusion-lite"
WORD_INDEX = "words.safetensors"


def built_in_index(source: VectorSource) -> WordIndex:
    """The words that fusion was trained on, in the space of `source`."""
    shipped = WordIndex.load(READY / WORD_INDEX)
    if source.name in read_sources(READY / FUSION).spaces.values():
        return shipped
    vectors = embed_many(source, shipped.words)
    known = [word for word in vectors.words if word not in vectors.unknown]
    if not known:
        raise LexrelError("the model's vectors have none of the built-in words; give your own")
    return WordIndex.of(Vectors(known, vectors.rows(known)))
