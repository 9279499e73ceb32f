"""Metrics, confidence intervals, significance tests and other analyses of predictions."""
