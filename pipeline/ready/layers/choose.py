"""Fits the ready model's layers, and chooses the default of `synonyms`, on validation pairs."""

from typing import Any

import polars as pl

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.models.core.storage import TRAINING_PAIRS
from lexrel.uses.answers import Answerer
from pipeline.ready.evaluation.sets import TERM_LISTS
from pipeline.ready.evaluation.settings import CHOICE, choice_settings
from pipeline.ready.evaluation.term_lists import grouping_scores, trade_scores
from pipeline.ready.layers.examples import layer_examples, training_sample, validation_sets
from pipeline.ready.layers.list_layer import fit_list_layer
from pipeline.ready.layers.main_layer import fit_layer, held_out_losses
from pipeline.ready.layers.synonym_layer import fit_synonym_layer
from pipeline.ready.pack import ADOPTED, NO_LAYERS, assemble_model, without_rare_entries


def _merge_scores(answerer: Answerer, probability: float) -> dict[str, Any]:
    """Score `synonyms` on each kind of validation list, when it merges from this probability."""
    return {
        "probability": probability,
        **{name: grouping_scores(answerer, name, "validation", probability) for name in TERM_LISTS},
        "trades": trade_scores(answerer, "validation", probability),
    }


def ready_choose() -> None:
    """Fit the layers that weigh the evidence, and choose the default probability of `synonyms`."""
    settings, full = choice_settings(), assemble_model()
    sets = validation_sets(full)
    sets["training"] = training_sample(pl.read_parquet(ADOPTED / TRAINING_PAIRS), settings.pairs)
    # Each layer is fitted twice. The one whose name ends in `_alone` serves --no-lexicon.
    alone = assemble_model(NO_LAYERS | {"lexicon": False})
    variants = ("layer", full, without_rare_entries(full)), ("layer_alone", alone, alone)
    chosen: dict[str, Any] = {}
    fits = {}
    for name, model, for_rare_words in variants:
        examples = layer_examples(model, for_rare_words, sets)
        losses = {
            penalty: float(held_out_losses(examples, penalty, settings.folds) @ examples.weights)
            for penalty in settings.penalties
        }
        best = min(losses, key=losses.__getitem__)
        tried = [{"penalty": penalty, "log_loss": loss} for penalty, loss in losses.items()]
        fits[name] = {"pairs": len(examples.weights), "penalty": best, "tried": tried}
        chosen[name] = fit_layer(examples, best)
        synonym_layer = fit_synonym_layer(model, for_rare_words, sets, settings.synonyms)
        chosen[f"synonym_{name}"] = synonym_layer.model_dump()
    chosen["list_layer"] = fit_list_layer(assemble_model(chosen))
    chosen["list_layer_alone"] = fit_list_layer(assemble_model(chosen | {"lexicon": False}))

    answerer = Answerer(assemble_model(chosen))
    merging = [_merge_scores(answerer, each) for each in sorted(settings.merge_probabilities)]
    precise = [
        row["probability"]
        for row in merging
        if all(row[name]["precision"] >= target for name, target in settings.precision.items())
    ]
    if not precise:
        raise LexrelError(f"no merge probability reaches a precision of {settings.precision}")
    chosen["merge_probability"] = precise[0]
    write_json(CHOICE, {"fits": fits, "merging": merging, "settings": chosen}, digits=6)
