"""Verified downloads, with a mirror and a cache."""

from lexrel.sources.declared import Source, catalog
from lexrel.sources.routes import fetch, fetch_decompressed

__all__ = ["Source", "catalog", "fetch", "fetch_decompressed"]
