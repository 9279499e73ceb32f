"""Solr's synonyms format, which Elasticsearch and OpenSearch read too."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from lexrel.files import output_stream

_MEANINGFUL = re.compile(r"[\\,#]|=(?=>)")


def write_synonyms(path: Path | None, groups: Iterable[Sequence[str]]) -> None:
    """A group a line. With no path, they go to standard output."""
    with output_stream(path) as stream:
        for group in groups:
            line = ", ".join(_MEANINGFUL.sub(r"\\\g<0>", term) for term in group)
            stream.write(f"{line}\n".encode())
