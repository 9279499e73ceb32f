import json
from collections import Counter
from collections.abc import Iterable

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
from pipeline.params import Params, load_claims, load_params, pick, read_yaml
from pipeline.setting_keys import write_setting_keys
from pipeline.training.runs import plan

TRAIN_STAGE = """
  train-{group}:
    foreach: ${{models.{group}}}
    do:
      cmd:
        - python -m pipeline train {group} ${{key}}
        - python -m pipeline plots
      deps:
        - reports/keys/models/{group}@${{key}}
        - data/splits/{group}
        - data/features/{group}/words/vectors.safetensors
        - data/features/{group}/${{item.inputs}}
      outs:
        - data/models/{group}/${{key}}: {{persist: true}}
        - reports/scores/{group}/${{key}}.runs.jsonl: {{cache: false}}
      metrics:
        - reports/scores/{group}/${{key}}.json: {{cache: false}}
"""


def _check_groups(params: Params) -> None:
    for group in (*params.datasets, *params.groups, *params.pretrained):
        pick(params.groups, group, "group in groups:")
        pick(params.datasets, group, "group in datasets:")
    names = Counter(name for datasets in params.datasets.values() for name in datasets)
    for name in (name for name, count in names.items() if count > 1):
        raise LexrelError(
            f"two groups have a dataset '{name}', which the results cannot tell apart"
        )
    stages = read_yaml(paths.GRAPH.read_text(encoding="utf-8"))["stages"]
    trained = (group for group in params.datasets if group not in params.ready.datasets)
    if lacking := [g for g in trained if params.trained(g) and f"train-{g}" not in stages]:
        lines = "".join(TRAIN_STAGE.format(group=group) for group in lacking)
        raise LexrelError(
            f"no stage trains {', '.join(lacking)}; add these lines to {paths.GRAPH}, "
            f"after the other train stages:\n{lines}"
        )


def _check_model(params: Params, group: str, name: str) -> None:
    block, where = params.models[group][name], params.block_path(group, name)
    splits = [run.split for run in plan(params, group, name)]
    model = checked_model(params, group, name, splits[0])
    repeated = any(params.is_repeated(group, split) for split in splits)
    if block.repeats and not repeated:
        raise LexrelError(f"{where}.repeats has no effect, since none of its splits is repeated")
    if block.blends and repeated:
        raise LexrelError(f"{where} blends saved models, and a repeated split keeps none")
    spaces = dict.fromkeys(["words", *["encoder"] * (group in params.pretrained)])
    spaces |= dict.fromkeys(params.contexts.spaces)
    for space in model.spaces:
        pick(spaces, space, f"space for {where} (the encoder needs pretrained.{group}):")
    read = [paths.space_table(group, space) for space in model.spaces if space != "words"]
    if model.uses_cross_encoder:
        read.append(paths.cross_encoder_table(group))
        encoded = dict.fromkeys(pick(params.pretrained, group, "group in pretrained:").splits)
        for split in splits:
            pick(encoded, split, f"cross-encoded split for {where}:")
    made = [paths.space_table(group, space).inputs for space in spaces]
    made += [paths.cross_encoder_table(group).inputs] * (group in params.pretrained)
    folders = dict.fromkeys(part for each in made for part in (each.partition("/")[0], each))
    pick(folders, block.inputs, f"inputs of {where}:")
    if not all(table.is_among(block.inputs) for table in read):
        named = " and ".join(table.inputs for table in read)
        raise LexrelError(f"{where} reads {named}, but its inputs are {block.inputs}")


def _check_names(params: Params) -> None:
    """An option for a group, split, label or dataset that does not exist would be passed over."""
    for family in params.families:
        pick(dict.fromkeys(modules()), family, "family in families:")
    # A group that is not in use stays in `models`, empty, and may keep its options.
    groups = dict.fromkeys([*params.groups, *params.models])
    by_group: dict[str, Iterable[str]] = {
        "search.splits": params.search.splits,
        "search.datasets": params.search.datasets,
        "search.sample": params.search.sample,
        "search.prune": () if isinstance(params.search.prune, bool) else params.search.prune,
        "search.start_from": [*params.search.start_from, *params.search.start_from.values()],
        "vectors.by_group": params.vectors.by_group,
        "evaluation.switched_pairs": params.evaluation.switched_pairs,
        "evaluation.copies": params.evaluation.copies,
    }
    for where, named in by_group.items():
        for group in named:
            pick(groups, group, f"group in {where}:")
    for group, datasets in params.datasets.items():
        splits = {split: None for dataset in datasets.values() for split in dataset.splits}
        for split in (split for split in splits if params.is_repeated(group, split)):
            for name in (n for n, d in datasets.items() if split in d.splits):
                if not datasets[name].splits[split].repeats:
                    where = f"datasets.{group}.{name}.splits.{split}"
                    raise LexrelError(f"{where} needs repeats, as the group's other datasets have")
        for split in params.groups[group].splits:
            pick(splits, split, f"split in groups.{group}.splits:")
        for split in params.pretrained[group].splits if group in params.pretrained else ():
            pick(splits, split, f"split in pretrained.{group}.splits:")
        if group in params.search.splits:
            pick(splits, params.search.splits[group], f"split in search.splits.{group}:")
        for name in params.search.datasets.get(group, ()):
            pick(datasets, name, f"dataset in search.datasets.{group}:")
        task = params.groups[group].task
        for label in (*task.inverses, *task.inverses.values()):
            pick(dict.fromkeys(task.labels), label, f"label in groups.{group}.task.inverses:")
    every = {name: None for datasets in params.datasets.values() for name in datasets}
    for name in params.evaluation.overlap_allowed:
        pick(every, name, "dataset in evaluation.overlap_allowed:")
    if case_study := params.evaluation.case_study:
        probed = pick(params.datasets, params.evaluation.gates.group, "group in evaluation.gates:")
        pick(probed, case_study[0], "dataset in evaluation.case_study:")


def check() -> None:
    """Validate all of params.yaml, refuse any setting with no effect, and write the keys."""
    params = load_params()
    _check_groups(params)
    _check_names(params)
    for group in params.models:
        for name in params.trained(group):
            _check_model(params, group, name)
    for name, system in params.outside.items():
        for run in (run for run in plan(params, system.group, name) if run.repeated):
            raise LexrelError(f"outside.{name} cannot be scored on {run.split}, which is repeated")
    check_blocks(params)
    check_tuning(params)
    for corpus in params.contexts.corpus.nltk:
        pick(NLTK_CORPORA, corpus, "corpus in contexts.corpus.nltk:")
    for space in params.contexts.spaces.keys() & {"words", "encoder"}:
        raise LexrelError(f"contexts.spaces.{space}: that name is taken; choose another")
    vectors = params.vectors
    for source in (vectors.words, *vectors.by_group.values(), *params.contexts.spaces.values()):
        if source.startswith("corpus-"):
            pick(params.contexts.built(), source, "corpus space")
        elif not source.startswith("hf:"):
            open_source(source)
    evaluation = params.evaluation
    named = [(probe.group, probe.model) for probe in (evaluation.triangles, evaluation.gates)]
    for claim in load_claims(params).values():
        named += [(claim.group, name) for name in claim.models]
    for name in evaluation.rules:
        pick(load_claims(params), name, "claim in evaluation.rules:")
    for by_group in (evaluation.switched_pairs, evaluation.copies):
        named += [(group, name) for group, names in by_group.items() for name in names]
    for group in (g for g in evaluation.switched_pairs if g in params.groups):
        if params.groups[group].task.graded:
            raise LexrelError(f"evaluation.switched_pairs.{group}: rated pairs cannot be switched")
    for group, name in named:
        models = pick(params.models, group, "group in evaluation or the claims:")
        pick(models, name, "model in evaluation or the claims:")
    write_code_keys(params, paths.GRAPH, paths.KEYS / "code")
    write_setting_keys(params)
    # Listing whole sections as params would copy them into dvc.lock for each stage.
    every_setting = params.model_dump(mode="json", exclude={"execution", "ready"})
    write_text(paths.KEYS / "params", f"{digest(json.dumps(every_setting))}\n")
