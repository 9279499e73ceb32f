import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace

import pytest

from lexrel.errors import LexrelError
from lexrel.tuning.search import open_study, run_search
from lexrel.tuning.tuner import Holdout, best_of, group_by_training
from tests.jobs import toy_search


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXREL_JOBS", "1")
        return run_search(toy_search(), 16, tmp_path_factory.mktemp("study"))


def test_the_positive_margin_is_uniform_and_the_negative_lies_above_it():
    search = toy_search()
    drawn = [search.draw(number) for number in range(120)]
    margins = Counter((each["positive_margin"], each["negative_margin"]) for each in drawn)
    assert margins.keys() == {(0, 0.5), (0, 1), (0, 3), (2, 3)}
    assert 45 < margins[2, 3] < 75


def test_pruning_keeps_the_best_third_and_changes_no_score(reference, tmp_path):
    plain = run_search(toy_search(prune=False), 16, tmp_path)
    assert {len(trial.scores) for trial in plain} == {2}
    kept, pruned = ([t.scores[0] for t in reference if len(t.scores) == n] for n in (2, 1))
    assert (len(kept), len(pruned)) == (6, 10) and min(kept) >= max(pruned)
    for ours, full in zip(reference, plain, strict=True):
        assert ours.scores == full.scores[: len(ours.scores)]


def test_trials_that_share_a_training_score_as_they_would_alone(tmp_path):
    space = {"learning_rate": [0.003, 0.03], "patience": [1, 3], "acceptance_factor": [0.1, 1]}
    search = toy_search(space=space, prune=False)
    search = replace(search, starts=list(search.grid()))
    models = [search.create(start) for start in search.starts]
    assert [len(group) for group in group_by_training(dict(enumerate(models)))] == [4, 4]
    shared = [trial.scores for trial in run_search(search, 8, tmp_path)]
    for number, parts in enumerate(search.datasets):
        holdout, scores = Holdout(*parts, search.seed), [each[number] for each in shared]
        assert scores == [best_of([m], search.features, holdout).metrics["f1"] for m in models]
        best = best_of(models, search.features, holdout)
        assert best.model.settings == models[scores.index(max(scores))].settings
    assert len(set(map(tuple, shared))) > 2


def test_a_trial_that_diverges_has_no_score_and_cannot_win(tmp_path):
    space = {"optimizer": ["sgd"], "learning_rate": [1e12, 0.01]}
    search = toy_search(space=space)
    search = replace(search, starts=list(search.grid()))
    assert [len(trial.scores) for trial in run_search(search, 2, tmp_path)] == [0, 2]
    models, holdout = [*map(search.create, search.starts)], Holdout(*search.datasets[0], 0)
    assert best_of(models, search.features, holdout).model.settings.learning_rate == 0.01
    with pytest.raises(LexrelError, match="diverged with every setting"):
        best_of(models[:1], search.features, holdout)


def test_the_grid_leaves_out_what_the_model_refuses():
    space = {"positive_margin": [0.0, 2.0], "negative_margin": [1.0, 3.0]}
    assert [tuple(s.values()) for s in toy_search(space=space).grid()] == [(0, 1), (0, 3), (2, 3)]


def test_a_killed_search_on_two_workers_resumes_to_the_same_trials(
    reference, tmp_path, monkeypatch
):
    study = open_study(tmp_path / "0.sqlite")
    script = (
        "import sys, pathlib; from tests.jobs import toy_search;"
        "from lexrel.tuning.search import run_search;"
        "run_search(toy_search(), 300, pathlib.Path(sys.argv[1]))"
    )
    with subprocess.Popen([sys.executable, "-c", script, tmp_path]) as process:
        while len(study.trials) < 5 and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    survivors = [trial.datetime_complete for trial in study.trials]
    assert len(survivors) >= 5

    monkeypatch.setenv("LEXREL_JOBS", "2")
    assert run_search(toy_search(), 16, tmp_path) == reference
    assert [trial.datetime_complete for trial in study.trials][: len(survivors)] == survivors
    numbers = [trial.user_attrs["number"] for trial in study.trials]
    assert len(numbers) == len(set(numbers))


def test_a_space_without_a_valid_value_is_named(tmp_path):
    with pytest.raises(LexrelError, match="batch_size"):
        run_search(toy_search(space={"batch_size": [0]}), 1, tmp_path)


def test_a_newer_study_is_refused(tmp_path):
    open_study(tmp_path / "study.sqlite").set_user_attr("format_version", 99)
    with pytest.raises(LexrelError, match="newer lexrel"):
        open_study(tmp_path / "study.sqlite")


def test_the_first_trial_takes_the_given_start_and_no_other_trial_changes():
    plain, started = toy_search(), toy_search(starts=[{"positive_margin": 2.0, "hidden": [8, 8]}])
    assert started.draw(0).items() >= started.starts[0].items()
    assert [started.draw(n) for n in range(1, 6)] == [plain.draw(n) for n in range(1, 6)]
    with pytest.raises(LexrelError, match="lacks hidden"):
        toy_search(starts=[{"hidden": [5]}]).draw(0)
