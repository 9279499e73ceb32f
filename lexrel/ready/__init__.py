"""The ready model: its networks, its lexicon, the layers that combine them, and its files.

Start with `model.py`, which puts the parts together.
"""
