"""Reads WordNet 3.0's database files, which its wndb(5) describes, into synsets and senses."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lexrel.errors import LexrelError

FILE_SUFFIXES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# A sense key gives the word class as a digit. 5 is a satellite adjective.
SENSE_KEY_CLASSES = dict(zip("12345", "nvara", strict=True))

# WordNet's symbols for some kinds of pointer.
ANTONYM, HYPERNYM, INSTANCE_OF, SIMILAR, USAGE = "!", "@", "@i", "&", ";u"


class Pointer(NamedTuple):
    """A link from one synset to another, whose kind is one of WordNet's symbols."""

    symbol: str
    target: "Synset"
    # The two words that it joins, or None if it joins the two whole synsets.
    words: tuple[str, str] | None


@dataclass(eq=False, repr=False)
class Synset:
    """A set of synonyms with its definition. Synsets are compared and hashed by identity."""

    # The part of speech: n, v, a or r.
    word_class: str
    # The number of its lexicographer file, such as 5 for noun.animal.
    topic: int
    # Whether it is an adjective that is defined as similar to a head adjective.
    is_satellite: bool
    words: list[str]
    gloss: str
    pointers: list[Pointer] = field(default_factory=list)

    def follow(self, *symbols: str) -> list["Synset"]:
        """Return the synsets to which pointers of these kinds lead."""
        return [pointer.target for pointer in self.pointers if pointer.symbol in symbols]

    def ancestors(self) -> dict["Synset", int]:
        """Return every more general synset, with its distance in hypernym links."""
        found: dict[Synset, int] = {}
        queue = [(self, 0)]
        for synset, distance in queue:
            for parent in synset.follow(HYPERNYM, INSTANCE_OF):
                if parent not in found:
                    found[parent] = distance + 1
                    queue.append((parent, distance + 1))
        return found


class Sense(NamedTuple):
    """One meaning of a word."""

    synset: Synset
    # Its rank by frequency, from 1, among the word's senses in the same word class.
    rank: int
    # How often it occurs in WordNet's sense-tagged texts.
    tags: int


class WordNet(NamedTuple):
    """All of the synsets, and the senses of each word, which is looked up in lower case."""

    synsets: list[Synset]
    senses: dict[str, list[Sense]]


def read_wordnet(folder: Path) -> WordNet:
    """Read the folder that holds `data.noun`, `index.sense` and the other database files."""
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
    """Read the synsets, keyed by their word class and their offset, as in `n02084071`."""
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
    # A pointer may lead to a later synset, so pointers are resolved once all have been read. Each
    # has four fields, and the last holds the numbers of its two words, or zeros, in hexadecimal.
    for synset, fields in pointer_fields.items():
        for symbol, offset, kind, ends in zip(*[iter(fields.split())] * 4, strict=True):
            target = synsets[kind.replace("s", "a") + offset]
            start, end = int(ends[:2], 16), int(ends[2:], 16)
            joined = (synset.words[start - 1], target.words[end - 1]) if start else None
            synset.pointers.append(Pointer(symbol, target, joined))
    return synsets


def _read_senses(folder: Path, synsets: dict[str, Synset]) -> dict[str, list[Sense]]:
    """Read each word's senses, sorted by word class and then by rank."""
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
