"""Verified downloads, with a mirror and a cache."""
