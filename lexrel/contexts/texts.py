"""Streams running text, line by line, from NLTK's corpora or from a folder of text files."""

import html
import re
import zlib
from collections.abc import Callable, Iterator
from lzma import LZMAError
from pathlib import Path

from xopen import xopen

from lexrel.errors import LexrelError

PASSAGE_CHARACTERS = 20_000

_FRAMENET_SENTENCE = re.compile(r"<text>(.*?)</text>")
_BROWN_TAG = re.compile(r"/[^/\s]+(?=\s|$)")
_WIKIEXTRACTOR_MARK = re.compile(r"^</?doc\b.*>$")


def _lines(files: list[Path]) -> Iterator[str]:
    """Yield the lines of plain or compressed files, and a blank line after each file."""
    for file in files:
        try:
            with xopen(file, "rt", encoding="utf-8-sig", errors="replace", threads=0) as stream:
                while line := stream.readline(PASSAGE_CHARACTERS):
                    yield line
        except (EOFError, OSError, LZMAError, zlib.error) as error:
            raise LexrelError(f"cannot read {file}: {error}") from None
        yield ""


def _files(folder: Path, pattern: str) -> list[Path]:
    """The files in the folder that match a glob, in sorted order and without hidden ones."""
    return sorted(
        path
        for path in folder.glob(pattern)
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    )


def _plain_text_reader(pattern: str) -> Callable[[Path], Iterator[str]]:
    """Make a reader for a corpus of plain text whose files match this glob."""
    return lambda folder: map(html.unescape, _lines(_files(folder, pattern)))


def _brown(folder: Path) -> Iterator[str]:
    """Yield the lines of the Brown corpus without their part-of-speech tags."""
    return (_BROWN_TAG.sub("", line) for line in _lines(_files(folder, "c[a-r][0-9][0-9]")))


def _framenet(folder: Path) -> Iterator[str]:
    """Yield each of FrameNet's example sentences once, as a passage of its own."""
    # A sentence is repeated under every lexical unit that it illustrates.
    seen = set()
    for file in _files(folder, "lu/*.xml"):
        for sentence in _FRAMENET_SENTENCE.findall(file.read_text(encoding="utf-8")):
            if sentence not in seen:
                seen.add(sentence)
                yield from (html.unescape(sentence), "")


# The reader of each corpus, which takes the corpus's folder and yields its lines.
# WordNet's glosses are left out on purpose: several test sets derive from WordNet.
NLTK_CORPORA: dict[str, Callable[[Path], Iterator[str]]] = {
    "brown": _brown,
    "gutenberg": _plain_text_reader("*.txt"),
    "reuters": _plain_text_reader("t*/*"),
    "movie_reviews": _plain_text_reader("*/*.txt"),
    "abc": _plain_text_reader("*.txt"),
    "state_union": _plain_text_reader("*.txt"),
    "webtext": _plain_text_reader("*.txt"),
    "europarl_raw": _plain_text_reader("english/*"),
    "framenet_v17": _framenet,
}


def folder_lines(folder: Path) -> Iterator[str]:
    """Yield the lines of all files under a folder, with WikiExtractor's <doc> tags blanked."""
    files = _files(folder, "**/*")
    if not files:
        raise LexrelError(f"{folder} is not a folder that holds text files")
    return (_WIKIEXTRACTOR_MARK.sub("", line.strip()) for line in _lines(files))


def passages(lines: Iterator[str]) -> Iterator[str]:
    """Join wrapped lines into passages. One ends at a blank line, or when it has grown long."""
    words: list[str] = []
    size = 0
    for line in lines:
        words += line.split()
        size += len(line)
        if words and (not line.strip() or size > PASSAGE_CHARACTERS):
            yield " ".join(words)
            words, size = [], 0
    if words:
        yield " ".join(words)
