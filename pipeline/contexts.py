from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from lexrel import sources
from lexrel.contexts import texts
from lexrel.contexts.corpus import shards, write_shards
from lexrel.errors import LexrelError
from lexrel.files import atomic, write_json
from pipeline import paths
from pipeline.params import GroupName, load_params, pick
from pipeline.tables import read_words

SpaceName = Annotated[str, typer.Argument(help="A space under `contexts` in params.yaml.")]


def _targets(group: str) -> set[str]:
    words = {word.lower() for word in read_words(group)}
    return words | {part for word in words for part in word.split()}


def corpus() -> None:
    """Stream NLTK's corpora, or a folder of text files, into shards of tokenised sentences."""
    chosen = load_params().contexts.corpus
    if chosen.folder:
        lines = texts.folder_lines(Path(chosen.folder).expanduser())
    else:
        lines = chain.from_iterable(
            pick(texts.NLTK_CORPORA, name, "corpus")(sources.fetch(f"nltk/{name}"))
            for name in chosen.nltk
        )
    with atomic(paths.CORPUS) as folder:
        tokens = write_shards(texts.passages(lines), folder)
        if not tokens:
            raise LexrelError("the corpus is empty; see contexts.corpus in params.yaml")
    write_json(paths.FACTS / "corpus.json", {"tokens": tokens})


def parse_corpus(group: GroupName) -> None:
    """Tag and parse the sentences that hold a group's words. An interrupted run resumes."""
    from lexrel.contexts import parsing

    cap = load_params().contexts.sentences_per_word
    model = sources.fetch("spacy/en_core_web_lg")
    tokens = parsing.parse_corpus(shards(paths.CORPUS), _targets(group), cap, model, paths.PARSED)
    write_json(paths.FACTS / "parse-corpus.json", {"tokens": tokens})


def skipgram(space: SpaceName) -> None:
    """Train a bag-of-words space on the corpus with fastText."""
    from lexrel.contexts.skipgram import train_skipgram

    settings = pick(load_params().contexts.skipgram, space, "skip-gram space")
    train_skipgram(shards(paths.CORPUS), settings, paths.CONTEXTS / f"{space}.bin")


def count(space: SpaceName, group: GroupName) -> None:
    """Build a dependency, domain or function space for a group's words from the parse."""
    from lexrel.contexts.counting import count_space

    settings = pick(load_params().contexts.counted, space, "counted space")
    vectors = count_space(sorted(paths.PARSED.glob("*.parquet")), _targets(group), settings)
    vectors.save(paths.CONTEXTS / f"{space}.safetensors")
