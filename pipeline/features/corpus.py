"""The `corpus` stage, which prepares the text that the context spaces are built from."""

from itertools import chain
from pathlib import Path

from lexrel import sources
from lexrel.contexts import texts
from lexrel.contexts.corpus import write_shards
from lexrel.errors import LexrelError
from lexrel.files import atomic
from lexrel.progress import notify
from pipeline import paths
from pipeline.params import load_params, pick


def corpus() -> None:
    """Stream NLTK's corpora, or a folder of text files, into shards of tokenised sentences."""
    settings = load_params().contexts.corpus
    if settings.folder:
        lines = texts.folder_lines(Path(settings.folder).expanduser())
    else:
        lines = chain.from_iterable(
            pick(texts.NLTK_CORPORA, name, "corpus")(sources.fetch(f"nltk/{name}"))
            for name in settings.nltk
        )
    with atomic(paths.CORPUS) as folder:
        tokens = write_shards(texts.passages(lines), folder)
        if not tokens:
            raise LexrelError("the corpus is empty; see contexts.corpus in params.yaml")
    notify(f"the corpus has {tokens:,} tokens")
