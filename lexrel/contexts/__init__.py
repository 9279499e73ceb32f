"""Builds vector spaces from a corpus, each from a different kind of context.

The bag-of-words space is trained by skip-gram. The dependency, domain and function spaces are
counted in a parse of the corpus.
"""
