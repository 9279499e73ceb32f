"""Jobs that other processes can import."""

import os
import signal
import time
from pathlib import Path

from lexrel.models.core.registry import create
from lexrel.tuning.search import Search
from tests import toy

SPACE = {
    "positive_margin": [0.0, 2.0],
    "negative_margin": [0.5, 1.0, 3.0],
    "learning_rate": [1e-5, 1e-3, 3e-2],
    "hidden": [[4], [8, 8]],
}


def small_network(settings):
    return create("repelling-pair", toy.ANTONYMY, {"max_epochs": 5, "patience": 2} | settings)


def toy_features(model):
    return toy.features()


def toy_search(**changes):
    train, validation, test = toy.split()
    datasets = [(train, validation), (train, test)]
    return Search(
        **{"space": SPACE, "prune": True, "create": small_network} | changes,
        datasets=datasets,
        features=toy_features,
    )


def train(seed, fatal=False):
    """A fatal job kills the first worker that takes it."""
    if fatal and not Path("killed").exists():
        Path("killed").touch()
        os.kill(os.getpid(), signal.SIGKILL)
    model = small_network({"hidden": [8]})
    model.fit(*toy.split()[:2], toy.features(), seed)
    return model.scores(toy.split().test, toy.features()).tolist()


def process_id():
    time.sleep(0.1)
    return os.getpid()
