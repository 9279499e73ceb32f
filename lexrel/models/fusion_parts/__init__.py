"""Helpers that only the fusion family uses."""
