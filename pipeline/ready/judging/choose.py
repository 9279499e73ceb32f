"""The ready model's layers and its limit for a merge, fitted and chosen on validation pairs."""

from collections.abc import Callable
from typing import Any

import polars as pl

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.models.core.storage import TRAINING_PAIRS
from lexrel.ready.layers.main_layer import Layer
from lexrel.ready.model import Distilled
from lexrel.uses.answers import Answerer
from lexrel.uses.synonyms import find_synonyms
from pipeline.ready.judging.examples import RARE, examples, training_sample, validation_sets
from pipeline.ready.judging.fitting import Examples, fit_layer, held_out_losses
from pipeline.ready.judging.list_fitting import fit_list_layer
from pipeline.ready.judging.sets import TERM_LISTS
from pipeline.ready.judging.settings import CHOICE, ChoiceSettings, choice_settings
from pipeline.ready.judging.synonym_fitting import fit_synonym_layer
from pipeline.ready.judging.term_lists import grouping_scores, listed_terms
from pipeline.ready.judging.trades import trade_grouping
from pipeline.ready.pack import ADOPTED, UNWEIGHED, holding_out, make_model


def _best_layer(labelled: Examples, settings: ChoiceSettings) -> tuple[Layer, dict[str, Any]]:
    """Fit a layer with the penalty that cross-validation prefers, and say how it was found."""
    losses = {
        penalty: float(held_out_losses(labelled, penalty, settings.folds) @ labelled.weights)
        for penalty in settings.penalties
    }
    best = min(losses, key=losses.__getitem__)
    tried = [{"penalty": penalty, "log_loss": loss} for penalty, loss in losses.items()]
    return fit_layer(labelled, best), {
        "pairs": len(labelled.weights),
        "penalty": best,
        "tried": tried,
    }


def _merging(answerer: Answerer, least: float) -> dict[str, Any]:
    row: dict[str, Any] = {"probability": least}
    for name in TERM_LISTS:
        found = find_synonyms(answerer, listed_terms(name, "validation"), least)
        row[name] = grouping_scores(found.groups, name, "validation")
    return row | {"trades": trade_grouping(answerer, "validation", least)}


def ready_choose() -> None:
    """Fit the layers that weigh the evidence, and choose the default probability of `synonyms`."""
    settings, model = choice_settings(), make_model()
    sets, twin = validation_sets(model), holding_out(model)
    sets["training"] = training_sample(pl.read_parquet(ADOPTED / TRAINING_PAIRS), settings.pairs)
    alone = make_model(UNWEIGHED | {"lexicon": False})
    judges: dict[str, Callable[[str], Distilled]] = {
        "": lambda name: twin if name == RARE else model,
        "_alone": lambda _: alone,
    }
    chosen: dict[str, Any] = {}
    fits = {}
    for kind, judge_of in judges.items():
        name = f"layer{kind}"
        chosen[name], fits[name] = _best_layer(examples(judge_of, sets), settings)
        synonym_layer = fit_synonym_layer(judge_of, sets, settings.synonyms)
        chosen[f"synonym_{name}"] = synonym_layer.model_dump()
    chosen["list_layer"] = fit_list_layer(make_model(chosen))
    chosen["list_layer_alone"] = fit_list_layer(make_model(chosen | {"lexicon": False}))

    answerer = Answerer(make_model(chosen))
    merging = [_merging(answerer, least) for least in sorted(settings.merge_probabilities)]
    precise = [
        row["probability"]
        for row in merging
        if all(row[name]["precision"] >= least for name, least in settings.precision.items())
    ]
    if not precise:
        raise LexrelError(f"no merge probability reaches a precision of {settings.precision}")
    chosen["merge_probability"] = precise[0]
    write_json(CHOICE, {"fits": fits, "merging": merging, "settings": chosen}, digits=6)
