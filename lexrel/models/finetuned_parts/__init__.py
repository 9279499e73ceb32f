"""Helpers that only the finetuned family uses."""
