"""The corpus as shards: text files with one tokenised sentence a line."""

from collections.abc import Iterator
from pathlib import Path

from lexrel.errors import require
from lexrel.fanout import fan_out
from lexrel.files import write_text

SHARD_CHARACTERS = 1_000_000


def _write_shard(path: Path, passages: list[str]) -> int:
    # A new tokeniser for each shard, because spaCy keeps every string that one has seen.
    language = require("spacy", "spacy").blank("en")
    language.add_pipe("sentencizer")
    sentences = [
        " ".join(token.text for token in sentence)
        for document in language.pipe(passages)
        for sentence in document.sents
    ]
    write_text(path, "".join(f"{sentence}\n" for sentence in sentences))
    return sum(sentence.count(" ") + 1 for sentence in sentences)


def _batches(passages: Iterator[str], characters: int) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for passage in passages:
        batch.append(passage)
        size += len(passage)
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def write_shards(passages: Iterator[str], folder: Path, characters: int = SHARD_CHARACTERS) -> int:
    """Write the shards and return the number of tokens."""
    jobs = (
        (folder / f"{number:06}.txt", batch)
        for number, batch in enumerate(_batches(passages, characters))
    )
    return sum(fan_out(_write_shard, jobs, "corpus shards"))


def shards(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.txt"))


def sentences(shard: Path) -> list[list[str]]:
    return [line.split() for line in shard.read_text(encoding="utf-8").splitlines()]
