import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace

import pytest
from optuna.trial import TrialState

from lexrel.errors import LexrelError
from lexrel.tuning.search import _jobs, _run_trials, open_study, run_search
from tests.jobs import toy_search


def outcome(trials):
    return [(t.user_attrs, t.state, t.value, t.intermediate_values) for t in trials]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXREL_JOBS", "1")
        return run_search(toy_search(), 16, tmp_path_factory.mktemp("study") / "study.sqlite")


def test_the_positive_margin_is_uniform_and_the_negative_lies_above_it():
    search = toy_search()
    drawn = [search.settings(search.draw(number)) for number in range(120)]
    margins = Counter((each["positive_margin"], each["negative_margin"]) for each in drawn)
    assert margins.keys() == {(0, 0.5), (0, 1), (0, 3), (2, 3)}
    assert 45 < margins[2, 3] < 75


def test_pruning_stops_weak_trials_and_changes_no_other(reference, tmp_path):
    plain = run_search(toy_search(prune=False), 16, tmp_path / "study.sqlite")
    assert {trial.state for trial in plain} == {TrialState.COMPLETE}
    assert TrialState.PRUNED in {trial.state for trial in reference}
    assert all(
        ours.value in (None, full.value) for ours, full in zip(reference, plain, strict=True)
    )


def test_trials_that_share_a_training_score_as_they_would_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXREL_JOBS", "1")
    space = {"learning_rate": [0.003, 0.03], "patience": [1, 3], "acceptance_factor": [0.1, 1]}
    search = toy_search(space=space, prune=False)
    search = replace(search, starts=list(search.grid()))
    assert [len(numbers) for numbers in _jobs(search, list(range(8)))] == [4, 4]
    shared = run_search(search, 8, tmp_path / "study.sqlite")
    assert outcome(shared) == outcome(_run_trials(search, [n], [])[0] for n in range(8))
    assert len({trial.value for trial in shared}) > 2


def test_the_grid_leaves_out_what_the_model_refuses():
    space = {"positive_margin": [0.0, 2.0], "negative_margin": [1.0, 3.0]}
    assert [tuple(s.values()) for s in toy_search(space=space).grid()] == [(0, 1), (0, 3), (2, 3)]


def test_a_killed_search_on_two_workers_resumes_to_the_same_trials(
    reference, tmp_path, monkeypatch
):
    path = tmp_path / "study.sqlite"
    study = open_study(path)
    script = (
        "import sys, pathlib; from tests.jobs import toy_search;"
        "from lexrel.tuning.search import run_search;"
        "run_search(toy_search(), 10_000, pathlib.Path(sys.argv[1]))"
    )
    with subprocess.Popen([sys.executable, "-c", script, path]) as process:
        while len(study.trials) < 5 and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    survivors = [trial.datetime_complete for trial in study.trials]
    assert len(survivors) >= 5

    monkeypatch.setenv("LEXREL_JOBS", "2")
    assert outcome(run_search(toy_search(), 16, path)) == outcome(reference)
    assert [trial.datetime_complete for trial in study.trials][: len(survivors)] == survivors
    assert len(study.trials) == max(16, len(survivors))


def test_a_space_without_a_valid_value_is_named(tmp_path):
    with pytest.raises(LexrelError, match="batch_size"):
        run_search(toy_search(space={"batch_size": [0]}), 1, tmp_path / "study.sqlite")


def test_a_newer_study_is_refused(tmp_path):
    open_study(tmp_path / "study.sqlite").set_user_attr("format_version", 99)
    with pytest.raises(LexrelError, match="newer lexrel"):
        open_study(tmp_path / "study.sqlite")


def test_the_first_trial_takes_the_given_start_and_no_other_trial_changes():
    plain, started = toy_search(), toy_search(starts=[{"positive_margin": 2.0, "hidden": [8, 8]}])
    assert started.settings(started.draw(0)).items() >= started.starts[0].items()
    assert [started.draw(n) for n in range(1, 6)] == [plain.draw(n) for n in range(1, 6)]
    with pytest.raises(LexrelError, match="lacks hidden"):
        toy_search(starts=[{"hidden": [5]}]).draw(0)
