from lexrel.vectors.pretrained.encoder import Encoder
from lexrel.vectors.pretrained.memo import embed_once
from pipeline import paths
from pipeline.params import GroupName, load_params, pick
from pipeline.receipts import feature_receipt, write_receipt
from pipeline.tables import read_words


def encode(group: GroupName) -> None:
    """Run the frozen sentence encoder on a group's words. An interrupted run resumes."""
    name, words = pick(load_params().pretrained, group, "group").encoder, read_words(group)
    encoder, table = Encoder(name), paths.space_table(group, "encoder")
    embed_once(encoder, words).save(table.path)
    write_receipt(feature_receipt(group, table.inputs), table.path, source=encoder.name)
