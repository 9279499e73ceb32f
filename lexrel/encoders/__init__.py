"""Pretrained transformers, frozen."""
