"""The stage `ready-specialisation`, which learns the map that `lexrel export` uses by default."""

from lexrel.api.vector_sources import decode_pairs, open_features, read_sources
from lexrel.models.core.storage import load_stored
from lexrel.ready.shipped import FUSION, SPECIALISATION
from lexrel.uses.export import DEFAULT_LABELS, learn_specialisation
from pipeline.ready.ship import PACKAGE


def ready_specialisation() -> None:
    """Learn the map from the shipped fusion model's pairs, and put it in the package."""
    # `lexrel.load` is avoided, since this stage's key would then cover the code of every command.
    model, _, pairs = load_stored(PACKAGE / FUSION, None)
    [source] = open_features(model, read_sources(PACKAGE / FUSION)).spaces.values()
    learnt = learn_specialisation(source, decode_pairs(pairs), *DEFAULT_LABELS)
    learnt.save(PACKAGE / SPECIALISATION)
