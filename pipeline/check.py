from lexrel.contexts.texts import NLTK_CORPORA
from lexrel.files import write_text
from pipeline import paths
from pipeline.params import Params, Probe, load_params, pick
from pipeline.runs import create_model, plan, probed_runs
from pipeline.sources import open_space


def _check_models(params: Params, group: str) -> None:
    available = {
        "words": ["words"],
        "contexts": ["words", *params.contexts.spaces],
        "pretrained": ["words", "encoder"],
    }
    for name, block in params.models[group].items():
        where = f"models.{group}.{name}"
        # A search that is about to run has no winner yet.
        model = create_model(params, group, name, with_preset=block.preset != "search")
        for space in model.spaces:
            pick(dict.fromkeys(available[block.inputs]), space, f"space for {where}'s inputs:")
        splits = {run.split for run in plan(params, group, name)}
        if model.uses_cross_encoder:
            pick({"pretrained": None}, block.inputs, f"inputs of {where}:")
            encoded = dict.fromkeys(pick(params.pretrained, group, "group in pretrained").splits)
            for split in splits:
                pick(encoded, split, f"cross-encoded split for {where}:")


def _check_search(params: Params, name: str) -> None:
    group, _, model = name.partition("/")
    split = pick(params.search.splits, group, "group in search.splits:")
    probed_runs(params, Probe(group=group, split=split, model=model))
    family = params.models[group][model].family
    known = dict(create_model(params, group, model, with_preset=False).settings)
    for setting in pick(params.search.spaces, family, "family in search.spaces:"):
        pick(known, setting, f"setting in search.spaces.{family}:")


def check() -> None:
    """Validate all of params.yaml, so that a fault shows before any long stage starts."""
    params = load_params()
    for group in params.models:
        _check_models(params, group)
    for name in params.search.trials:
        _check_search(params, name)
    for name in params.search.run:
        pick(params.search.trials, name, "search in search.run:")
    for corpus in params.contexts.corpus.nltk:
        pick(NLTK_CORPORA, corpus, "corpus in contexts.corpus.nltk:")
    for source in (params.vectors.words, *params.contexts.spaces.values()):
        if not source.startswith(("hf:", "corpus-")):
            open_space(source, params)
    evaluation = params.evaluation
    named = [(probe.group, probe.model) for probe in (evaluation.triangles, evaluation.gates)]
    for claim in evaluation.claims.values():
        named += [(claim.group, name) for pair in claim.compare.items() for name in pair]
    named += [(group, n) for group, names in evaluation.switched_pairs.items() for n in names]
    for group, name in named:
        pick(pick(params.models, group, "group in evaluation:"), name, "model in evaluation:")
    write_text(paths.CHECKED, "valid\n")
