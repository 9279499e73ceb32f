from collections import Counter
from pathlib import PurePosixPath

from lexrel.contexts.texts import NLTK_CORPORA
from lexrel.errors import LexrelError
from lexrel.files import write_text
from lexrel.vectors.sources import open_source
from pipeline import paths
from pipeline.params import Choice, Params, load_claims, load_params, pick, read_yaml
from pipeline.training.models import create_model
from pipeline.training.runs import plan
from pipeline.training.settings import lineage
from pipeline.tuning.search import search_space, searched_splits

_TRAIN_STAGE = """
  train-{group}:
    foreach: ${{models.{group}}}
    do: {{<<: *train, vars: [group: {group}]}}"""


def _check_groups(params: Params) -> None:
    for group in (*params.datasets, *params.pretrained):
        pick(params.groups, group, "group in groups:")
        pick(params.datasets, group, "group in datasets:")
    names = Counter(name for datasets in params.datasets.values() for name in datasets)
    for name in (name for name, count in names.items() if count > 1):
        raise LexrelError(
            f"two groups have a dataset '{name}', which the results cannot tell apart"
        )
    stages = read_yaml(paths.GRAPH.read_text(encoding="utf-8"))["stages"]
    if lacking := [
        g for g, models in params.models.items() if models and f"train-{g}" not in stages
    ]:
        lines = "".join(_TRAIN_STAGE.format(group=group) for group in lacking)
        raise LexrelError(
            f"no stage trains {', '.join(lacking)}; add these lines to {paths.GRAPH}, "
            f"after the other train stages:\n{lines}"
        )


def _check_model(params: Params, group: str, name: str) -> None:
    block, where = params.models[group][name], f"models.{group}.{name}"
    # A search that is about to run has no winner yet.
    blocks = [params.models[group][each] for each in lineage(params, group, name)]
    splits = [run.split for run in plan(params, group, name)]
    searched = any(each.takes_winner for each in blocks)
    model = create_model(params, group, name, split=None if searched else splits[0])
    spaces = dict.fromkeys(["words", *["encoder"] * (group in params.pretrained)])
    spaces |= dict.fromkeys(params.contexts.spaces)
    if group == "antonymy":
        spaces |= dict.fromkeys(paths.SKIPGRAM + space for space in params.contexts.skipgram)
    for space in model.spaces:
        pick(spaces, space, f"space for {where} (the encoder needs pretrained.{group}):")
    read = [paths.space_table(group, space).inputs for space in model.spaces if space != "words"]
    if model.uses_cross_encoder:
        read.append(paths.readings_table(group).inputs)
        encoded = dict.fromkeys(pick(params.pretrained, group, "group in pretrained:").splits)
        for split in splits:
            pick(encoded, split, f"cross-encoded split for {where}:")
    made = [paths.space_table(group, space).inputs for space in spaces]
    made += [paths.readings_table(group).inputs] * (group in params.pretrained)
    folders = dict.fromkeys(part for each in made for part in (each.partition("/")[0], each))
    pick(folders, block.inputs, f"inputs of {where}:")
    if not all(PurePosixPath(each).is_relative_to(block.inputs) for each in read):
        raise LexrelError(f"{where} reads {' and '.join(read)}, but its inputs are {block.inputs}")


def _check_search(params: Params, name: str) -> None:
    group, model, *_ = searched_splits(params, name)
    known = dict(create_model(params, group, model).settings)
    for setting in search_space(params, group, model):
        pick(known, setting, f"setting in search.spaces, for {name}:")


def _check_choice(params: Params, name: str, choice: Choice) -> None:
    for group in choice.also_for:
        pick(params.datasets, group, f"group in search.choices.{name}.also_for:")
    for model in choice.models:
        plan(params, choice.group, model, splits=list(choice.splits))
        known = dict(create_model(params, choice.group, model).settings)
        if choice.cross_encoder is not None:
            known = dict.fromkeys(("layer", "template"))
            readers = pick(params.pretrained, choice.group, "group in pretrained:").cross_encoders
            if choice.cross_encoder >= len(readers):
                raise LexrelError(
                    f"search.choices.{name}.cross_encoder must be below {len(readers)}"
                )
        for setting in choice.options:
            pick(known, setting, f"setting in search.choices.{name}.options:")


def check() -> None:
    """Validate all of params.yaml, so that a fault shows before any long stage starts."""
    params = load_params()
    _check_groups(params)
    for group, blocks in params.models.items():
        for name in blocks:
            _check_model(params, group, name)
    for name in params.search.trials:
        _check_search(params, name)
    for name, choice in params.search.choices.items():
        _check_choice(params, name, choice)
    for name in params.search.run:
        pick(params.search.trials, name, "search in search.run:")
    for corpus in params.contexts.corpus.nltk:
        pick(NLTK_CORPORA, corpus, "corpus in contexts.corpus.nltk:")
    for space in params.contexts.spaces.keys() & {"words", "encoder"}:
        raise LexrelError(f"contexts.spaces.{space}: that name is taken; choose another")
    for source in (params.vectors.words, *params.contexts.spaces.values()):
        if source.startswith("corpus-"):
            pick(params.contexts.built(), source, "corpus space")
        elif not source.startswith("hf:"):
            open_source(source)
    evaluation = params.evaluation
    named = [(probe.group, probe.model) for probe in (evaluation.triangles, evaluation.gates)]
    for claim in load_claims(params).values():
        named += [(claim.group, name) for name in claim.models]
    named += [("antonymy", name) for name in (*evaluation.steps, *evaluation.new_words)]
    named += [(group, n) for group, names in evaluation.switched_pairs.items() for n in names]
    for group, name in named:
        models = pick(params.models, group, "group in evaluation or the claims:")
        pick(models, name, "model in evaluation or the claims:")
    write_text(paths.FACTS / "params.checked", "valid\n")
