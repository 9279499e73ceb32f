"""The WordNet 3.0 database files, read into synsets and senses (see WordNet's wndb(5))."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lexrel.errors import LexrelError

FILE_SUFFIXES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSE_KEY_CLASSES = dict(zip("12345", "nvara", strict=True))

ANTONYM, HYPERNYM, INSTANCE_OF, SIMILAR, USAGE = "!", "@", "@i", "&", ";u"


class Pointer(NamedTuple):
    symbol: str
    target: "Synset"
    words: tuple[str, str] | None  # where it joins two words, not two whole synsets


@dataclass(eq=False, repr=False)
class Synset:
    word_class: str
    topic: int  # the number of its lexicographer file
    is_satellite: bool
    words: list[str]
    gloss: str
    pointers: list[Pointer] = field(default_factory=list)

    def follow(self, *symbols: str) -> list["Synset"]:
        return [pointer.target for pointer in self.pointers if pointer.symbol in symbols]

    def ancestors(self) -> dict["Synset", int]:
        """Every more general synset, with its distance."""
        found: dict[Synset, int] = {}
        queue = [(self, 0)]
        for synset, distance in queue:
            for parent in synset.follow(HYPERNYM, INSTANCE_OF):
                if parent not in found:
                    found[parent] = distance + 1
                    queue.append((parent, distance + 1))
        return found


class Sense(NamedTuple):
    synset: Synset
    rank: int  # from 1, within the word class
    tags: int  # uses in WordNet's sense-tagged texts


class WordNet(NamedTuple):
    synsets: list[Synset]
    senses: dict[str, list[Sense]]  # by lower-case word


def read_wordnet(folder: Path) -> WordNet:
    try:
        synsets = _read_synsets(folder)
        return WordNet(list(synsets.values()), _read_senses(folder, synsets))
    except (ValueError, LookupError) as error:
        raise LexrelError(f"{folder}: the WordNet database is damaged ({error})") from error


def _records(path: Path) -> Iterator[str]:
    if not path.is_file():
        raise LexrelError(f"{path.parent} is not a WordNet database folder: it lacks {path.name}")
    with path.open(encoding="utf-8") as lines:
        # The licence at the top of each file is indented.
        yield from (line for line in lines if not line[0].isspace())


def _read_synsets(folder: Path) -> dict[str, Synset]:
    synsets, pointer_fields = {}, {}
    for word_class, suffix in FILE_SUFFIXES.items():
        for record in _records(folder / f"data.{suffix}"):
            head, _, gloss = record.partition(" | ")
            offset, topic, kind, size, *rest = head.split()
            end = 2 * int(size, 16)
            words = [re.sub(r"\(\w+\)$", "", word).replace("_", " ") for word in rest[:end:2]]
            synset = Synset(word_class, int(topic), kind == "s", words, gloss.strip())
            synsets[word_class + offset] = synset
            pointer_fields[synset] = " ".join(rest[end + 1 : end + 1 + 4 * int(rest[end])])
    for synset, fields in pointer_fields.items():
        for symbol, offset, kind, ends in zip(*[iter(fields.split())] * 4, strict=True):
            target = synsets[kind.replace("s", "a") + offset]
            start, end = int(ends[:2], 16), int(ends[2:], 16)
            joined = (synset.words[start - 1], target.words[end - 1]) if start else None
            synset.pointers.append(Pointer(symbol, target, joined))
    return synsets


def _read_senses(folder: Path, synsets: dict[str, Synset]) -> dict[str, list[Sense]]:
    # Only this index has each sense's count under its key. The sense numbers in cntlist are those
    # of an older WordNet, and would give hundreds of words the counts of their other senses.
    senses = defaultdict(list)
    for record in _records(folder / "index.sense"):
        key, offset, rank, tags = record.split()
        lemma, kind = key.split("%")
        synset = synsets[SENSE_KEY_CLASSES[kind[0]] + offset]
        senses[lemma.replace("_", " ")].append(Sense(synset, int(rank), int(tags)))
    classes = list(FILE_SUFFIXES)
    return {
        word: sorted(found, key=lambda sense: (classes.index(sense.synset.word_class), sense.rank))
        for word, found in senses.items()
    }
