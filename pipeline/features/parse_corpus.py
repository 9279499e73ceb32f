"""The `parse-corpus` stage, which gives the `count` stage its tagged and parsed sentences."""

import shutil

from lexrel import sources
from lexrel.contexts import parsing
from lexrel.contexts.corpus import shards
from lexrel.files import atomic
from lexrel.progress import notify
from pipeline import paths
from pipeline.params import GroupName, load_params
from pipeline.tables import read_words


def parse_corpus(group: GroupName) -> None:
    """Tag and parse the sentences that hold a group's words. An interrupted run resumes."""
    cap = load_params().contexts.sentences_per_word
    corpus = shards(paths.made_by("corpus", paths.CORPUS))
    targets = parsing.target_words(read_words(group))
    model = sources.fetch("spacy/en_core_web_lg")
    # DVC deletes a stage's outputs before it runs, so unfinished work is kept somewhere else.
    work = paths.UNFINISHED / paths.PARSED.name
    tokens = parsing.parse_corpus(corpus, targets, cap, model, work)
    with atomic(paths.PARSED) as folder:
        shutil.move(work, folder)
    notify(f"parsed {tokens:,} tokens")
