"""Tag and parse, once, the sentences that hold a target word."""

import random
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from lexrel.contexts import corpus
from lexrel.errors import require
from lexrel.fanout import fan_out
from lexrel.files import atomic
from lexrel.fingerprint import code_digest, digest
from lexrel.sources.verify import content_digest

# Shorter "sentences" are headings, and longer ones tables or text without full stops.
SENTENCE_TOKENS = range(4, 61)


class Token(NamedTuple):
    text: str
    lemma: str
    tag: str  # Penn Treebank
    head: int  # position in the sentence; the root is its own head
    relation: str


def target_words(terms: list[str]) -> set[str]:
    """The terms in lower case, and each word of those that are phrases."""
    return {word for term in map(str.lower, terms) for word in (term, *term.split())}


def select_sentences(shards: list[Path], targets: set[str], cap: int) -> Iterator[list[list[str]]]:
    """For each shard, the sentences that hold a target which fewer than `cap` earlier ones hold."""
    plurals = {word + ending: word for word in sorted(targets) for ending in ("es", "s")}
    forms = plurals | {word: word for word in targets}
    seen: Counter[str] = Counter()
    # Shuffled, so that the first text in the corpus does not fill every frequent word's share.
    for shard in random.Random(0).sample(shards, len(shards)):
        selected = []
        for sentence in corpus.sentences(shard):
            found = {forms[form] for form in map(str.lower, sentence) if form in forms}
            if len(sentence) in SENTENCE_TOKENS and any(seen[word] < cap for word in found):
                seen.update(found)
                selected.append(sentence)
        if selected:
            yield selected


@cache
def _parser(model: Path) -> Any:
    return require("spacy", "spacy").load(model, exclude=["ner", "senter"])


def _parse_shard(sentences: list[list[str]], model: Path, path: Path) -> Path:
    if path.exists():
        return path
    from spacy.tokens import Doc

    language = _parser(model)
    documents = language.pipe((Doc(language.vocab, words) for words in sentences), batch_size=64)
    rows = [
        (number, token.lower_, token.lemma_.lower(), token.tag_, token.head.i, token.dep_)
        for number, document in enumerate(documents)
        for token in document
    ]
    with atomic(path) as draft:
        pl.DataFrame(rows, schema=["sentence", *Token._fields], orient="row").write_parquet(draft)
    return path


def parse_corpus(shards: list[Path], targets: set[str], cap: int, model: Path, folder: Path) -> int:
    """Parse into `folder` and return the token count. Shards already there are kept.

    A shard is named by what went into it, so a stale one is never taken for a finished one.
    """
    made_by = [content_digest(model), code_digest(__name__), version("spacy")]

    def job(sentences: list[list[str]]) -> tuple[list[list[str]], Path, Path]:
        return sentences, model, folder / f"{digest(made_by, sentences)}.parquet"

    jobs = map(job, select_sentences(shards, targets, cap))
    current = set(fan_out(_parse_shard, jobs, "parsing shards"))
    for stale in set(folder.glob("**/*.parquet")) - current:
        stale.unlink()
    return sum(pl.scan_parquet(path).select(pl.len()).collect().item() for path in current)


def parsed_sentences(shard: Path) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    current = 0
    for number, *fields in pl.read_parquet(shard).iter_rows():
        if number != current:
            yield sentence
            sentence, current = [], number
        sentence.append(Token(*fields))
    yield sentence
