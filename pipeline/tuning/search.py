"""The `search` command, which runs the random searches under `search.trials` in params.yaml."""

from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Annotated, Any

import typer

from lexrel.errors import LexrelError
from lexrel.files import write_json
from lexrel.fingerprint import code_digest, digest
from lexrel.progress import notify
from lexrel.tuning.search import Search, Space, Trial, run_search
from pipeline import paths
from pipeline.data.tuning_pairs import SplitId, TuningData, tunable_splits, tuning_pairs
from pipeline.params import Params, load_params, pick
from pipeline.training.models import create_model, stored_features, vectors_label
from pipeline.training.runs import plan, single_runs, splits_of
from pipeline.training.settings import (
    fixed_by_block,
    recorded_winner,
    search_file,
    search_for,
    table5_row,
    with_preset,
)


def _search_space(params: Params, group: str, model: str) -> Space:
    """Return the family's search space, with the block's own keys fixed at the block's values.

    Those keys override the search's result, so trying other values would be misleading.
    """
    family = params.block(group, model).family
    space = pick(params.search.spaces, family, "space in search.spaces:")
    fixed = fixed_by_block(params, group, model)
    drawn = {key: values for key, values in space.items() if key not in fixed}
    return drawn | {key: [fixed[key]] for key in space if key in fixed}


def searched_splits(params: Params, name: str) -> tuple[str, str, str, set[str]]:
    """Return a search's group, model and tuning split, and the splits that use its result."""
    group, _, rest = name.partition("/")
    model, _, own = rest.partition("/")
    split = own or pick(params.search.splits, group, "group in search.splits:")
    if plan(params, group, model, splits=[split])[0].repeated:
        raise LexrelError(
            f"{name} cannot be searched on {split}; its repeats use search.shortlists"
        )
    splits = splits_of(single_runs(params, group, model))
    served = {each for each in splits if search_for(params, group, model, each) == name}
    return group, model, split, served | {split}


def _test_sets_served(params: Params, name: str) -> list[SplitId]:
    """List the test sets on which this search's best settings will be scored.

    They include the test sets of the searches that start from this one's result.
    """
    group, _, _, served = searched_splits(params, name)
    later = [other for other in params.search.trials if params.search.started_from(other) == name]
    own = tunable_splits(params, group, sorted(served))
    return own + [each for other in later for each in _test_sets_served(params, other)]


def _table5_trials(group: str, architecture: str, space: Space) -> list[dict[str, Any]]:
    """Return the antonym paper's best settings (its Table 5) as trials, one for each activation.

    The acceptance margin is also given as a factor, which is how the paper's Appendix A draws it.
    """
    published = table5_row(group, architecture)
    if not published:
        return []
    factor = published["acceptance_margin"] / published["negative_margin"]
    # Table 5 gives no patience, so take the larger of the two values that the paper searches.
    trial = published | {"acceptance_factor": factor, "patience": 5}
    activations = space.get("activation", [published["activation"]])
    return [trial | {"activation": activation} for activation in activations]


def _first_trials(params: Params, name: str, space: Space) -> list[dict[str, Any]]:
    """The settings that a search tries before it draws any, as `search.start_from` asks."""
    if not (earlier := params.search.started_from(name)):
        return []
    group, model, *_ = searched_splits(params, name)
    starts = [recorded_winner(earlier, f"search.start_from.{group}")]
    starts += _table5_trials(group, params.architecture(group, model), space)
    # The block's own keys override the starting trials, as they do all other trials.
    fixed = fixed_by_block(params, group, model)
    return [start | fixed for start in starts]


def _prepare(params: Params, name: str) -> tuple[Search, int, TuningData]:
    """Return the search, its number of trials, and a description of the pairs that it uses."""
    section = params.search
    budget = pick(section.trials, name, "search in search.trials:")
    group, model, split, _ = searched_splits(params, name)
    datasets = section.datasets.get(group, params.datasets[group])
    sources = [each for each in tunable_splits(params, group, [split]) if each.dataset in datasets]
    if not sources:
        raise LexrelError(f"search.datasets.{group} names no dataset that has the split {split}")
    pairs, data = tuning_pairs(sources, _test_sets_served(params, name), section.sample.get(group))
    space = _search_space(params, group, model)
    search = Search(
        space,
        # A trial's settings replace the block's preset, and override those of its parent block.
        partial(create_model, with_preset(params, group, model, None), group, model, split=split),
        sorted(pairs.values(), key=lambda parts: len(parts[0])),
        partial(stored_features, group),
        section.prunes(group),
        section.seed,
        _first_trials(params, name, space),
    )
    # If the budget covers every combination, try each once. Random draws would repeat some and miss
    # others.
    grid = list(islice(search.grid(), budget + 1))
    if 0 < len(grid) <= budget:
        return replace(search, starts=grid), len(grid), data
    return search, budget, data


def describe_search(params: Params, name: str) -> Search:
    """Return the search of this name in `search.trials`, with its pairs, without running it."""
    return _prepare(params, name)[0]


def _fingerprint(search: Search) -> str:
    """Hash all that a trial's outcome depends on, so that a changed search starts a new study."""
    model = search.create(search.draw(0))
    fixed = model.settings.model_dump(mode="json", exclude={*search.space, "device"})
    return digest(
        [fixed, model.task.model_dump(), list(search.space.items()), search.prune, search.seed],
        list(search.starts),
        code_digest(type(model).__module__, Search.__module__),
        search.features(model).digest(*(part for parts in search.datasets for part in parts)),
    )


def _trial_record(trial: Trial, datasets: list[str]) -> dict[str, Any]:
    """The record of one trial. One that was pruned or diverged lacks datasets, and has no mean."""
    finished = len(trial.scores) == len(datasets)
    return {
        "settings": trial.settings,
        "validation": round(fmean(trial.scores), 4) if finished else None,
        "datasets": {n: round(s, 4) for n, s in zip(datasets, trial.scores, strict=False)},
    }


def search(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Keys of search.trials, such as antonymy/siamese; all if none."),
    ] = None,
) -> None:
    """Search a model's settings on validation data. An interrupted search resumes."""
    params = load_params()
    for name in names or params.search.trials:
        described, budget, data = _prepare(params, name)
        studies = paths.STUDIES / name / _fingerprint(described)
        smallest_first = sorted(data.sources, key=lambda each: data.sources[each].train)
        datasets = [each.split("/")[1] for each in smallest_first]
        trials = [
            _trial_record(trial, datasets) for trial in run_search(described, budget, studies)
        ]
        finished = [trial for trial in trials if trial["validation"] is not None]
        if not finished:
            raise LexrelError(f"every trial of {name} diverged; see search.spaces")
        best = max(finished, key=lambda trial: trial["validation"])
        untrained = described.create(best["settings"])
        vectors = vectors_label(described.features(untrained), untrained)
        facts = {"vectors": vectors, "data": data.model_dump(), "pruning": described.prune}
        write_json(search_file(name), facts | {"best": best, "trials": trials})
        notify(f"{name}: {best['validation']:.3f} on validation with {best['settings']}")
