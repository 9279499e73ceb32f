"""The `embed` and `embed-context` stages, which look up a group's words in a vector space."""

from dataclasses import replace

from lexrel.progress import notify
from lexrel.vectors.sources import open_source
from lexrel.vectors.table import VectorSource
from pipeline import paths
from pipeline.params import GroupName, Params, SpaceName, load_params, pick
from pipeline.tables import read_words


def open_space(name: str, params: Params) -> VectorSource:
    """Open a source of vectors by name. `corpus-NAME` is a space that this pipeline built."""
    if not name.startswith("corpus-"):
        return open_source(name)
    return open_source(str(paths.made_by(*pick(params.contexts.built(), name, "corpus space"))))


def _embed(params: Params, source: str, group: str, space: str) -> None:
    """Save the vectors that `source` gives a group's words, as the table named `space`."""
    pick(params.datasets, group, "group")
    words, table = read_words(group), paths.space_table(group, space)
    vectors = open_space(source, params).embed(words)
    if source.startswith("corpus-"):
        # Record the space's name rather than the path of its file.
        vectors = replace(vectors, source=source)
    vectors.save(table.path)
    coverage = vectors.coverage(words)
    notify(f"{vectors.source} has {coverage:.1%} of {group}'s {len(words):,} words")


def embed(group: GroupName) -> None:
    """Write the word vectors that a group needs, and report their coverage."""
    params = load_params()
    _embed(params, params.vectors.of(group), group, "words")


def embed_context(space: SpaceName, group: GroupName) -> None:
    """Write the rows of one of `contexts.spaces` that a group needs."""
    params = load_params()
    _embed(params, pick(params.contexts.spaces, space, "context space"), group, space)
