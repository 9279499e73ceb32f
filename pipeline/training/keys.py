"""A run's key, which decides whether DVC reruns it, whether it is kept, and whether it is stale."""

from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

from lexrel.fingerprint import code_digest, digest
from pipeline.params import Params
from pipeline.training.runs import Run, first_seed
from pipeline.training.settings import given_settings, shortlist

# A digest each of the settings, the vectors, the data and the code, so that a message can say
# which of them changed.
Key: TypeAlias = dict[str, str]


def source_name(params: Params, group: str, space: str) -> str:
    named = {"words": params.vectors.of(group)}
    if group in params.pretrained:
        named["encoder"] = params.pretrained[group].encoder
    return (params.contexts.spaces | named).get(space, "")


def _source(params: Params, name: str) -> list[object]:
    """A source's name, with the settings that build it if it comes from the corpus."""
    contexts, space = params.contexts, name.removeprefix("corpus-")
    if name not in contexts.built():
        return [name]
    if space in contexts.counted:
        own = [contexts.counted[space].model_dump(), contexts.sentences_per_word]
        return [name, contexts.corpus.model_dump(), *own]
    return [name, contexts.corpus.model_dump(), contexts.skipgram[space].model_dump()]


@cache
def _training_code(repeated: bool, *families: str) -> str:
    jobs = ["repeat"] if repeated else ["fit", "blending"] if "blend" in families else ["fit"]
    return code_digest(
        *(f"pipeline.training.{job}" for job in ("models", *jobs)),
        *(f"lexrel.models.{name}" for name in families),
    )


def _data(params: Params, run: Run) -> str:
    dataset = params.datasets[run.group][run.dataset]
    share = params.block(run.group, run.model).train_share
    # These two count only where they are given, so that the records made without them stay valid.
    given = [{"label": dataset.label}] * bool(dataset.label) + [{"share": share}] * (share < 1)
    described = dataset.model_dump(exclude={"splits", "label"})
    # Like another seed, another repeat changes none of the earlier ones.
    split = dataset.splits[run.split].model_dump(exclude={"repeats"})
    return digest(described, split, *given)


def _outside_key(params: Params, run: Run) -> Key:
    """Git does not hold the files of predictions, so their contents count only if they are here."""
    system, task = params.outside[run.model], params.groups[run.group].task
    key = {"settings": digest(system.files, task.model_dump()), "data": _data(params, run)}
    files = system.files_by_seed(run.dataset, run.split).values()
    if all(file.is_file() for file in files):
        key["predictions"] = digest(*(file.read_bytes() for file in files))
    return key


def run_key(params: Params, run: Run, spaces: Sequence[str], cross_encoder: bool) -> Key:
    """The key of a run whose model reads these spaces, and perhaps the cross-encoders.

    It needs no data and imports no model, so a fresh clone can tell which scores are stale.
    """
    if params.is_outside(run.group, run.model):
        return _outside_key(params, run)
    group, block = run.group, params.block(run.group, run.model)
    readers = params.pretrained[group].cross_encoders if group in params.pretrained else ()
    members = [params.block(group, name).family for name in block.blends or ()]
    picking = (shortlist(params, group, run.model), first_seed(params, run)) if run.repeated else ()
    return {
        "settings": digest(
            [block.family, params.architecture(group, run.model)],
            given_settings(params, group, run.model, run.split),
            params.groups[group].task.model_dump(),
            *picking,
        ),
        "vectors": digest(
            [_source(params, source_name(params, group, space)) for space in spaces],
            [reader.model_dump() for reader in readers if cross_encoder],
        ),
        "data": _data(params, run),
        "code": _training_code(run.repeated, block.family, *members),
    }
