"""Vector sources by name, with the spaces that the pipeline builds itself."""

from lexrel.vectors.sources import VectorSource, open_source
from pipeline import paths
from pipeline.params import Params, pick


def open_space(name: str, params: Params) -> VectorSource:
    if not name.startswith("corpus-"):
        return open_source(name)
    built = {f"corpus-{space}": f"{space}.bin" for space in params.contexts.skipgram}
    built |= {f"corpus-{space}": f"{space}.safetensors" for space in params.contexts.counted}
    source = open_source(str(paths.CONTEXTS / pick(built, name, "corpus space")))
    source.name = name
    return source
