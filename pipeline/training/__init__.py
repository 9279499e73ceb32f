"""Trains one model on a group of datasets, and scores it."""
