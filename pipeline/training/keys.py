"""A run's key, which decides whether DVC reruns it, whether it is kept, and whether it is stale."""

from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

from lexrel.fingerprint import code_digest, digest
from pipeline.params import Params
from pipeline.training.runs import Run
from pipeline.training.settings import given_settings, shortlist

# A digest each of the settings, the vectors, the data and the code, so that a message can say
# which of them changed.
Key: TypeAlias = dict[str, str]


def source_name(params: Params, group: str, space: str) -> str:
    """The name of the vector source behind a group's space, or "" if there is no such space."""
    named = {"words": params.vectors.of(group)}
    if group in params.pretrained:
        named["encoder"] = params.pretrained[group].encoder
    return (params.contexts.spaces | named).get(space, "")


def _describe_source(params: Params, name: str) -> list[object]:
    """Describe a vector source by its name and, if it comes from the corpus, its settings."""
    contexts, space = params.contexts, name.removeprefix("corpus-")
    if name not in contexts.built():
        return [name]
    if space in contexts.counted:
        own = [contexts.counted[space].model_dump(), contexts.sentences_per_word]
        return [name, contexts.corpus.model_dump(), *own]
    return [name, contexts.corpus.model_dump(), contexts.skipgram[space].model_dump()]


@cache
def _training_code(repeated: bool, *families: str) -> str:
    """A digest of the code that trains a model of these families: its own, then its members'."""
    jobs = ["models", "repeat" if repeated else "fit"]
    if "blend" in families and not repeated:
        jobs.append("blending")
    return code_digest(
        *(f"pipeline.training.{job}" for job in jobs),
        *(f"lexrel.models.{name}" for name in families),
    )


def _data_key(params: Params, run: Run) -> str:
    """A digest of the entries in params.yaml that decide the run's pairs."""
    dataset = params.datasets[run.group][run.dataset]
    # The number of repeats is left out, because adding a repeat changes none of the earlier ones.
    split = dataset.splits[run.split].model_dump(exclude={"repeats"})
    parts = [dataset.model_dump(exclude={"splits", "label"}), split]
    # These two count only where they are given, so that the records made without them stay valid.
    if dataset.label:
        parts.append({"label": dataset.label})
    if (share := params.block(run.group, run.model).train_share) < 1:
        parts.append({"share": share})
    return digest(*parts)


def _outside_key(params: Params, run: Run) -> Key:
    """The key of an outside system's run.

    Git does not hold the files of predictions, so their contents count only where they are present.
    """
    system, task = params.outside[run.model], params.groups[run.group].task
    key = {"settings": digest(system.files, task.model_dump()), "data": _data_key(params, run)}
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
    encoders = params.pretrained[group].cross_encoders if group in params.pretrained else ()
    members = [params.block(group, name).family for name in block.blends or ()]
    # A repeat also depends on its short list, and on the seed from which it derives its own.
    tuning = shortlist(params, group, run.model), params.seeds(group, run.model)[0]
    return {
        "settings": digest(
            [block.family, params.architecture(group, run.model)],
            given_settings(params, group, run.model, run.split),
            params.groups[group].task.model_dump(),
            *(tuning if run.repeated else ()),
        ),
        "vectors": digest(
            [_describe_source(params, source_name(params, group, space)) for space in spaces],
            [encoder.model_dump() for encoder in encoders if cross_encoder],
        ),
        "data": _data_key(params, run),
        "code": _training_code(run.repeated, block.family, *members),
    }
