"""The `count` stage, which builds a context space from the parsed corpus."""

from lexrel.contexts.counting import count_space
from lexrel.contexts.parsing import target_words
from pipeline import paths
from pipeline.params import GroupName, SpaceName, load_params, pick
from pipeline.tables import read_words


def count(space: SpaceName, group: GroupName) -> None:
    """Build a dependency, domain or function space for a group's words from the parse."""
    settings = pick(load_params().contexts.counted, space, "counted space")
    parsed = sorted(paths.made_by("parse-corpus", paths.PARSED).glob("*.parquet"))
    output = paths.CONTEXTS / f"{space}.safetensors"
    count_space(parsed, target_words(read_words(group)), settings).save(output)
