"""Tags and parses the corpus's sentences that hold a target word, and reads the parse back."""

import random
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from itertools import groupby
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
    """One token of a parsed sentence. Its text and lemma are in lower case."""

    text: str
    lemma: str
    # The part of speech, as a Penn Treebank tag.
    tag: str
    # The position of its syntactic head in the sentence. The root is its own head.
    head: int
    # The label of the dependency arc from its head.
    relation: str


def target_words(terms: list[str]) -> set[str]:
    """The terms in lower case, and each word of those that are phrases."""
    return {word for term in map(str.lower, terms) for word in (term, *term.split())}


def select_sentences(shards: list[Path], targets: set[str], cap: int) -> Iterator[list[list[str]]]:
    """Yield the sentences of each shard that are worth parsing.

    A sentence is selected if it holds a target, or its plural, that is in fewer than `cap` of the
    sentences selected so far.
    """
    plurals = {word + ending: word for word in sorted(targets) for ending in ("es", "s")}
    forms = plurals | {word: word for word in targets}
    seen: Counter[str] = Counter()
    # The shards are shuffled, so that a frequent word's sentences don't all come from one text.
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
    spacy = require("spacy", "spacy")
    # spaCy's own matrix library falls back to slow generic code on processors newer than itself.
    # NumPy's is several times as fast there.
    with require("thinc.api", "spacy").use_ops("numpy", use_blis=False):
        return spacy.load(model, exclude=["ner", "senter"])


def _parse_shard(sentences: list[list[str]], model: Path, path: Path) -> Path:
    """Parse tokenised sentences into a table with a row for each token, unless it exists."""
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
    """Parse the selected sentences with the spaCy `model`, and return the number of tokens.

    Each shard becomes a file in `folder`, named by a hash of its sentences, the model and the code.
    So an interrupted run keeps its finished files, and never takes a stale file for a finished one.
    """
    parser_key = [content_digest(model), code_digest(__name__), version("spacy")]
    jobs = (
        (sentences, model, folder / f"{digest(parser_key, sentences)}.parquet")
        for sentences in select_sentences(shards, targets, cap)
    )
    current = set(fan_out(_parse_shard, jobs, "parsing shards"))
    for stale in set(folder.glob("**/*.parquet")) - current:
        stale.unlink()
    return sum(pl.scan_parquet(path).select(pl.len()).collect().item() for path in current)


def parsed_sentences(shard: Path) -> Iterator[list[Token]]:
    """Yield the sentences in one of the files that `parse_corpus` wrote."""
    for _, rows in groupby(pl.read_parquet(shard).iter_rows(), key=lambda row: row[0]):
        yield [Token(*row[1:]) for row in rows]
