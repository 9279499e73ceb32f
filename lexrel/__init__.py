"""Tell how two words relate: opposite, alike, or one a kind of the other.

>>> import lexrel
>>> lexrel.load().predict("hot", "cold").relation
'antonym'
"""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from lexrel import telemetry
from lexrel.errors import ExtraFinder, LexrelError
from lexrel.process import MODEL_LOCK

if TYPE_CHECKING:
    from lexrel.api import Prediction, Relator, Scores, Trained, load, train

__all__ = ["LexrelError", "Prediction", "Relator", "Scores", "Trained", "load", "train"]

# This runs before any other module of lexrel, and so before those import their libraries.
telemetry.turn_off()
sys.meta_path.append(ExtraFinder)


def __getattr__(name: str) -> Any:
    # The API is imported on first use, so that `lexrel --help` and light modules start at once.
    if name in __all__:
        with MODEL_LOCK:
            return getattr(importlib.import_module("lexrel.api"), name)
    raise AttributeError(f"module 'lexrel' has no attribute '{name}'")
