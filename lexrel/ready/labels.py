"""The ready model's relations. Each names what the right term is to the left one."""

COARSE = ("antonym", "synonym", "hypernym", "hyponym", "other")
# Each finer relation, and the coarse one that it is part of.
FINER = {"sibling": "other", "form": "synonym", "meronym": "other", "holonym": "other"}
FINE = (*COARSE, *FINER)
_DIRECTED = {"hypernym": "hyponym", "meronym": "holonym"}
# Each label of (a, b) maps to the label of (b, a).
INVERSES = {label: label for label in FINE} | _DIRECTED | {b: a for a, b in _DIRECTED.items()}
# Taking the columns of (a, b)'s fine probabilities in this order gives those of (b, a).
MIRROR = [FINE.index(INVERSES[label]) for label in FINE]
