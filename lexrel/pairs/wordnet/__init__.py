"""Reads WordNet 3.0, and derives labelled pairs from it."""
