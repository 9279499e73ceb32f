"""Tokenises the corpus and stores it as shards: text files with one sentence on each line."""

from collections.abc import Iterator
from pathlib import Path

from lexrel.errors import require
from lexrel.fanout import fan_out
from lexrel.files import write_text

SHARD_CHARACTERS = 1_000_000


def _write_shard(path: Path, passages: list[str]) -> int:
    """Split passages into sentences and tokens, write them, and return the number of tokens."""
    # Each shard gets a new tokeniser, because spaCy keeps every string that one has seen.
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
    """Group the passages into lists that each hold about this many characters."""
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
    """Tokenise passages into shards of about `characters` each, and return the token count."""
    jobs = (
        (folder / f"{number:06}.txt", batch)
        for number, batch in enumerate(_batches(passages, characters))
    )
    return sum(fan_out(_write_shard, jobs, "corpus shards"))


def shards(folder: Path) -> list[Path]:
    """The paths of the shards that `write_shards` put in a folder, in order."""
    return sorted(folder.glob("*.txt"))


def sentences(shard: Path) -> list[list[str]]:
    """Read a shard's sentences, each as a list of tokens."""
    return [line.split() for line in shard.read_text(encoding="utf-8").splitlines()]
