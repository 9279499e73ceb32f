"""The `check` stage, which finds faults in params.yaml before any long stage runs."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from lexrel.contexts.texts import NLTK_CORPORA
from lexrel.errors import LexrelError
from lexrel.files import write_text
from lexrel.fingerprint import digest
from lexrel.models.core.registry import modules
from lexrel.vectors.sources import open_source
from pipeline import paths
from pipeline.code_keys import write_code_keys
from pipeline.inspection.blocks import check_blocks, checked_model
from pipeline.inspection.tuning import check_tuning
from pipeline.params import Params, check_names, load_claims, load_params, pick, read_yaml
from pipeline.setting_keys import write_setting_keys
from pipeline.training.runs import plan

# The lines of dvc.yaml that train one group's models, which an error offers for a new group.
TRAIN_STAGE = Path(__file__).with_name("train_stage.txt").read_text(encoding="utf-8")


def _check_groups(params: Params) -> None:
    """Check that each group is described in full, and has a stage in dvc.yaml that trains it."""
    groups = [*params.datasets, *params.groups, *params.pretrained]
    check_names(groups, params.groups, "group in groups:")
    check_names(groups, params.datasets, "group in datasets:")
    names = Counter(name for datasets in params.datasets.values() for name in datasets)
    if doubled := [name for name, count in names.items() if count > 1]:
        raise LexrelError(
            f"two groups have a dataset '{doubled[0]}', which the results cannot tell apart"
        )
    check_names(params.evaluation.overlap_allowed, names, "dataset in evaluation.overlap_allowed:")
    stages = read_yaml(paths.GRAPH.read_text(encoding="utf-8"))["stages"]
    in_graph = (group for group in params.datasets if group not in params.ready.datasets)
    if lacking := [g for g in in_graph if params.trained_blocks(g) and f"train-{g}" not in stages]:
        lines = "".join(TRAIN_STAGE.format(group=group) for group in lacking)
        raise LexrelError(
            f"no stage trains {', '.join(lacking)}; add these lines to {paths.GRAPH}, "
            f"after the other train stages:\n{lines}"
        )


def _check_model(params: Params, group: str, name: str) -> None:
    """Check a block against its splits, and that its `inputs` cover the features that it reads."""
    block, where = params.models[group][name], params.block_path(group, name)
    splits = [run.split for run in plan(params, group, name)]
    model = checked_model(params, group, name, splits[0])
    repeated = any(params.is_repeated(group, split) for split in splits)
    if block.repeats and not repeated:
        raise LexrelError(f"{where}.repeats has no effect, since none of its splits is repeated")
    if block.blends and repeated:
        raise LexrelError(f"{where} blends saved models, and a repeated split keeps none")
    spaces = ["words", "encoder"] if group in params.pretrained else ["words"]
    spaces += params.contexts.spaces
    check_names(model.spaces, spaces, f"space for {where} (the encoder needs pretrained.{group}):")
    needed = [paths.space_table(group, space) for space in model.spaces if space != "words"]
    if model.uses_cross_encoder:
        needed.append(paths.cross_encoder_table(group))
        encoded = pick(params.pretrained, group, "group in pretrained:").splits
        check_names(splits, encoded, f"cross-encoded split for {where}:")
    made = [paths.space_table(group, space).inputs for space in spaces]
    if group in params.pretrained:
        made.append(paths.cross_encoder_table(group).inputs)
    folders = dict.fromkeys(part for each in made for part in (each.partition("/")[0], each))
    check_names([block.inputs], folders, f"inputs of {where}:")
    if not all(table.is_among(block.inputs) for table in needed):
        named = " and ".join(table.inputs for table in needed)
        raise LexrelError(f"{where} reads {named}, but its inputs are {block.inputs}")


def _check_options_by_group(params: Params) -> None:
    """Refuse an option for a group that does not exist, which would be silently ignored."""
    search = params.search
    # A group that is not in use stays in `models`, empty, and may keep its options.
    groups = dict.fromkeys([*params.groups, *params.models])
    by_group: dict[str, Iterable[str]] = {
        "search.splits": search.splits,
        "search.datasets": search.datasets,
        "search.sample": search.sample,
        "search.prune": () if isinstance(search.prune, bool) else search.prune,
        "search.start_from": [*search.start_from, *search.start_from.values()],
        "vectors.by_group": params.vectors.by_group,
        "evaluation.switched_pairs": params.evaluation.switched_pairs,
        "evaluation.copies": params.evaluation.copies,
    }
    for where, named in by_group.items():
        check_names(named, groups, f"group in {where}:")


def _check_datasets(params: Params, group: str) -> None:
    """Check the names of a group's splits, datasets and labels, wherever params.yaml uses them."""
    datasets, splits, search = params.datasets[group], params.split_names(group), params.search
    for name, dataset in datasets.items():
        for split, spec in dataset.splits.items():
            if params.is_repeated(group, split) and not spec.repeats:
                where = f"datasets.{group}.{name}.splits.{split}"
                raise LexrelError(f"{where} needs repeats, as the group's other datasets have")
    check_names(params.groups[group].splits, splits, f"split in groups.{group}.splits:")
    if group in params.pretrained:
        check_names(params.pretrained[group].splits, splits, f"split in pretrained.{group}.splits:")
    if group in search.splits:
        check_names([search.splits[group]], splits, f"split in search.splits.{group}:")
    check_names(search.datasets.get(group, ()), datasets, f"dataset in search.datasets.{group}:")
    task = params.groups[group].task
    inverses = [*task.inverses, *task.inverses.values()]
    check_names(inverses, task.labels, f"label in groups.{group}.task.inverses:")


def _check_vector_sources(params: Params) -> None:
    """Check the corpus, and the source of each vector space. This downloads nothing."""
    vectors, contexts = params.vectors, params.contexts
    check_names(contexts.corpus.nltk, NLTK_CORPORA, "corpus in contexts.corpus.nltk:")
    for space in contexts.spaces.keys() & {"words", "encoder"}:
        raise LexrelError(f"contexts.spaces.{space}: that name is taken; choose another")
    for source in (vectors.words, *vectors.by_group.values(), *contexts.spaces.values()):
        if source.startswith("corpus-"):
            pick(contexts.built(), source, "corpus space")
        elif not source.startswith("hf:"):
            open_source(source)


def _check_evaluation(params: Params) -> None:
    """Check that the `evaluation` section and the claims name only things that exist."""
    evaluation, claims = params.evaluation, load_claims(params)
    if evaluation.case_study:
        datasets = pick(params.datasets, evaluation.gates.group, "group in evaluation.gates:")
        pick(datasets, evaluation.case_study[0], "dataset in evaluation.case_study:")
    check_names(evaluation.rules, claims, "claim in evaluation.rules:")
    for group in evaluation.switched_pairs:
        if group in params.groups and params.groups[group].task.graded:
            raise LexrelError(f"evaluation.switched_pairs.{group}: rated pairs cannot be switched")
    probed = [(probe.group, [probe.model]) for probe in (evaluation.triangles, evaluation.gates)]
    claimed = [(claim.group, claim.models) for claim in claims.values()]
    by_group = [*evaluation.switched_pairs.items(), *evaluation.copies.items()]
    for group, names in (*probed, *claimed, *by_group):
        for name in names:
            models = pick(params.models, group, "group in evaluation or the claims:")
            pick(models, name, "model in evaluation or the claims:")


def check() -> None:
    """Validate all of params.yaml, refuse any setting with no effect, and write the keys."""
    params = load_params()
    _check_groups(params)
    check_names(params.families, modules(), "family in families:")
    _check_options_by_group(params)
    for group in params.datasets:
        _check_datasets(params, group)
    for group in params.models:
        for name in params.trained_blocks(group):
            _check_model(params, group, name)
    for name, system in params.outside.items():
        if repeated := [run.split for run in plan(params, system.group, name) if run.repeated]:
            raise LexrelError(
                f"outside.{name} cannot be scored on {repeated[0]}, which is repeated"
            )
    check_blocks(params)
    check_tuning(params)
    _check_vector_sources(params)
    _check_evaluation(params)
    write_code_keys(params, paths.GRAPH, paths.KEYS / "code")
    write_setting_keys(params)
    # Listing whole sections as params would copy them into dvc.lock for each stage.
    every_setting = params.model_dump(mode="json", exclude={"execution", "ready"})
    write_text(paths.KEYS / "params", f"{digest(json.dumps(every_setting))}\n")
