"""The released address of `read_fallows`."""

from lexrel.lexicons.fallows.pairs import read_fallows

__all__ = ["read_fallows"]
