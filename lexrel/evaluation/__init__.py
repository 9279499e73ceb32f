"""Metrics and analyses of predictions."""
