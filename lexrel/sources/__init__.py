"""Downloads the files that catalog.toml lists, verifies them and keeps them in a cache.

A "source" is one entry of the catalog: a file or a folder with a name such as `nltk/brown`.
"""

from lexrel.sources.declared import catalog
from lexrel.sources.routes import fetch, fetch_decompressed

__all__ = ["catalog", "fetch", "fetch_decompressed"]
