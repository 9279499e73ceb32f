"""The small interface for people's own words."""

from lexrel.api.answers import Prediction
from lexrel.api.relator import Relator, load
from lexrel.api.training import Trained, train
from lexrel.evaluation.scores import Scores

__all__ = ["Prediction", "Relator", "Scores", "Trained", "load", "train"]
