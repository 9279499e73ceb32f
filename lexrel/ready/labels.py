"""The ready model's relations, coarse and fine. Each names what right is to left."""

COARSE = ("antonym", "synonym", "hypernym", "hyponym", "other")
# Each finer relation, and the coarse one that it is part of.
FINER = {"sibling": "other", "form": "synonym", "meronym": "other", "holonym": "other"}
FINE = (*COARSE, *FINER)
_DIRECTED = {"hypernym": "hyponym", "meronym": "holonym"}
# The label of (b, a) for each label of (a, b).
INVERSES = {label: label for label in FINE} | _DIRECTED | {b: a for a, b in _DIRECTED.items()}
MIRROR = [FINE.index(INVERSES[label]) for label in FINE]
