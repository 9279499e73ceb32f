"""Loads and runs pretrained transformers, without changing their weights."""
