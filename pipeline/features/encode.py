"""The `encode` stage, which stores a sentence encoder's vectors for a group's words."""

from lexrel.vectors.pretrained.encoder import Encoder
from lexrel.vectors.pretrained.memo import embed_once
from pipeline import paths
from pipeline.costs import keep_last_cost
from pipeline.params import GroupName, load_params, pick
from pipeline.tables import read_words


def encode(group: GroupName) -> None:
    """Run the frozen sentence encoder on a group's words. An interrupted run resumes."""
    name, words = pick(load_params().pretrained, group, "group").encoder, read_words(group)
    embed_once(Encoder(name), words, keep_last_cost).save(paths.space_table(group, "encoder").path)
