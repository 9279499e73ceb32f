"""The `cross-encode` stage, which stores each cross-encoder's features for a group's pairs."""

from lexrel.files import atomic
from lexrel.pairs.table import pair_keys
from lexrel.vectors.pretrained.cross_encoder import CrossEncoder
from lexrel.vectors.pretrained.memo import embed_once
from pipeline import paths
from pipeline.costs import keep_last_cost
from pipeline.params import GroupName, load_params, pick
from pipeline.tables import read_split


def cross_encode(group: GroupName) -> None:
    """Run the frozen NLI cross-encoders on a group's pairs. An interrupted run resumes."""
    params = load_params()
    pretrained = pick(params.pretrained, group, "group")
    keys = [
        key
        for name, dataset in pick(params.datasets, group, "group").items()
        for split in dataset.splits
        if split in pretrained.splits
        for part in read_split(group, name, split)
        for key in pair_keys(part)
    ]
    encoders = [CrossEncoder(settings) for settings in pretrained.cross_encoders]
    with atomic(paths.cross_encoder_table(group).path) as folder:
        for number, encoder in enumerate(encoders):
            embed_once(encoder, keys, keep_last_cost).save(folder / f"{number:02}.safetensors")
