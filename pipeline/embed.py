from pathlib import Path

from lexrel.files import atomic, write_json
from lexrel.pairs.table import pair_keys
from lexrel.progress import notify
from lexrel.vectors.memo import embed_once
from lexrel.vectors.sources import open_source
from pipeline import paths
from pipeline.contexts import SpaceName
from pipeline.params import GroupName, Params, load_params, pick
from pipeline.sources import open_space
from pipeline.tables import read_split, read_words


def _embed(params: Params, source: str, group: str, kind: str, space: str) -> None:
    words = read_words(group)
    vectors = open_space(source, params).embed(words)
    vectors.save(paths.FEATURES / kind / group / f"{space}.safetensors")
    coverage = vectors.coverage(words)
    notify(f"{vectors.source} has {coverage:.1%} of {group}'s {len(words):,} words")
    facts = {
        "source": Path(vectors.source).name,
        "words": len(words),
        "coverage": round(coverage, 4),
    }
    write_json(paths.FACTS / f"embed-{group}-{space}.json", facts)


def embed(group: GroupName) -> None:
    """Write the rows of `vectors.words` that a group needs, and report their coverage."""
    params = load_params()
    pick(params.datasets, group, "group")
    _embed(params, params.vectors.words, group, "words", "words")


def embed_context(space: SpaceName, group: GroupName) -> None:
    """Write the rows of one of `contexts.spaces` that a group needs."""
    params = load_params()
    pick(params.datasets, group, "group")
    _embed(params, pick(params.contexts.spaces, space, "context space"), group, "contexts", space)


def encode(group: GroupName) -> None:
    """Run the frozen sentence encoder on a group's words. An interrupted run resumes."""
    encoder = open_source(pick(load_params().pretrained, group, "group").encoder)
    vectors = embed_once(encoder, read_words(group))
    vectors.save(paths.FEATURES / "pretrained" / group / "encoder.safetensors")


def cross_encode(group: GroupName) -> None:
    """Run the frozen NLI cross-encoders on a group's pairs. An interrupted run resumes."""
    from lexrel.vectors.cross_encoder import CrossEncoder

    params = load_params()
    chosen = pick(params.pretrained, group, "group")
    keys = [
        key
        for name, dataset in pick(params.datasets, group, "group").items()
        for split in dataset.splits
        if split in chosen.splits
        for part in read_split(group, name, split)
        for key in pair_keys(part)
    ]
    encoders = [CrossEncoder(settings) for settings in chosen.cross_encoders]
    with atomic(paths.FEATURES / "pretrained" / group / "readings") as folder:
        for number, encoder in enumerate(encoders):
            embed_once(encoder, keys).save(folder / f"{number:02}.safetensors")
    revisions = [encoder.settings.model_dump() for encoder in encoders]
    write_json(paths.FACTS / f"cross-encode-{group}.json", revisions)
