"""Vector sources that run a frozen transformer, on words or on pairs of words."""
