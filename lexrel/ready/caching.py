"""Caches look-ups by term, since each term of a list occurs in many of its pairs."""

from functools import lru_cache
from typing import TypeVar

_Instance = TypeVar("_Instance")

# The pairs of a list reach its terms in no order, so a cache helps only if it holds most of them.
CACHED_TERMS = 30_000


def cache_methods(instance: _Instance, *names: str) -> _Instance:
    """Give each named method of one instance an LRU cache, and return the instance.

    Unlike `lru_cache` on the method itself, this keeps no instance alive. Callers share what a
    cached method returns, so they must not change it.
    """
    for name in names:
        setattr(instance, name, lru_cache(CACHED_TERMS)(getattr(instance, name)))
    return instance
