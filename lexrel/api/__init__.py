"""The library's interface: `load`, `train` and `Relator`."""

from lexrel.api.loading import load
from lexrel.api.relator import Relator
from lexrel.api.training import Trained, train
from lexrel.evaluation.scores import Scores
from lexrel.uses.answers import Prediction

__all__ = ["Prediction", "Relator", "Scores", "Trained", "load", "train"]
