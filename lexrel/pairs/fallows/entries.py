"""Cuts the text of Fallows' dictionary into headwords and their lists.

An entry has the form `KEY: Hot. SYN: Warm, fiery. ANT: Cold, cool. =`. The scan has misspelt some
of these markers and lost others, so that entries run together. Functions that take `dropped` count
in it what they leave out, by reason.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

KEY, SYNONYM, ANTONYM = "key", "synonym", "antonym"
MARKERS = {"KEY": KEY, "SYN": SYNONYM, "ANT": ANTONYM}
# This character takes the place of a cross-reference, such as `[See COLD]`, among a list's items.
SEE = "\0"

FOOTER = re.compile(r"End of (?:the |this )?Project Gutenberg", re.IGNORECASE)
# Any three capitals before a colon may be a misspelt marker. SYN and ANT may have a full stop.
MARKER = re.compile(r"(?<![^\s=,.)])([A-Z]{3}(?=\.?:)|(?:SYN|ANT)(?=\.(?!\])))[.:]+")
# In places, the marker ANT was mistaken for a cross-reference.
MARKER_SET_AS_REFERENCE = re.compile(r"\[See [A-Z]NT\], (?=[A-Z])")
CROSS_REFERENCE = re.compile(r"\[[^\]]*\]?")
NOTE = re.compile(r"\{[^}]*\}?|\([^)]*\)?")
# A part of speech between backslashes, such as `\v.\`.
CLASS_MARK = re.compile(r"\\(?:[\\. ]|(?:[aintrv]|adj|adv|prep|tr|it|v[it])\b)*")
EDITORS_WORD = re.compile(r"^\W*correlative\b|\b(?:etc|viz)\b|&c\b|, ?(?:or|and)(?= ?[,.A-Z])")
WORD_CLASSES = {"Noun", "Verb", "Adjective", "Adverb"}

LOST_HEADWORD = "list in run-together entries, with no clear headword"


class Section(NamedTuple):
    """The text that follows one marker. Its kind is `KEY`, `SYNONYM` or `ANTONYM`."""

    kind: str
    text: str


class WordList(NamedTuple):
    """Terms that are all synonyms, or all antonyms, of each of the headwords."""

    headwords: list[str]
    label: str
    terms: list[str]


def split_entries(book: str) -> list[list[Section]]:
    """Cut the book into entries. Line ends are ignored, as its HTML and text wrap differently."""
    book = FOOTER.split(" ".join(book.replace(SEE, " ").split()))[0]
    book = MARKER_SET_AS_REFERENCE.sub("ANT: ", book)
    markers = [(match, kind) for match in MARKER.finditer(book) if (kind := _marker_kind(match[1]))]
    starts = [match.start() for match, _ in markers] + [len(book)]
    entries: list[list[Section]] = []
    for (match, kind), end in zip(markers, starts[1:], strict=True):
        if kind == KEY:
            entries.append([])
        if entries:
            entries[-1].append(Section(kind, book[match.end() : end].partition("=")[0]))
    return entries


def word_lists(entry: list[Section], dropped: Counter[str]) -> Iterator[WordList]:
    """Yield an entry's lists, including those of any entries that have run into it."""
    key, *lists = entry
    next_label = lists[0].kind if lists else None
    headwords, synonyms = _read_key(key.text, next_label, dropped)
    found = [WordList(headwords, SYNONYM, synonyms)] if synonyms else []
    labels: set[str] = set()
    for label, text in lists:
        terms = _drop_cross_references(_split_items(text, dropped), dropped)
        # A label comes round again only where the next entry has lost its key marker.
        if terms and label in labels:
            before = found[-1].terms
            if label == SYNONYM and len(before) > 1 and before[-1][0].isupper():
                # The lost entry's headword is the capitalised word that ends the list before.
                headwords = [before.pop()]
            else:
                # Nothing shows where the list before ends and the lost entry begins.
                headwords = []
                found[-1] = found[-1]._replace(headwords=[])
            labels.clear()
        labels.add(label)
        found.append(WordList(headwords, label, terms))
    for word_list in found:
        if word_list.headwords:
            yield word_list
        elif word_list.terms:
            dropped[LOST_HEADWORD] += 1


def _marker_kind(marker: str) -> str | None:
    """Return the kind of section that a marker opens, if two of its three letters are right."""
    return next((kind for name, kind in MARKERS.items() if len({*name} & {*marker}) > 1), None)


def _read_key(
    text: str, next_label: str | None, dropped: Counter[str]
) -> tuple[list[str], list[str]]:
    """Return a KEY section's headwords, and any synonyms that it carries in place of a SYN list.

    `next_label` is the kind of the section that follows, if the entry has one.
    """
    items = [item for item in _split_items(text, dropped) if item not in WORD_CLASSES]
    cut = items.index(SEE) if SEE in items else len(items)
    items, beyond = items[:cut], [item for item in items[cut:] if item != SEE]
    if beyond and next_label:
        # A cross-reference ends its entry, so the lists belong to what follows it.
        return (beyond if len(beyond) == 1 and beyond[0][0].isupper() else []), []
    if beyond:
        dropped[LOST_HEADWORD] += 1
    if len(items) > 2 and next_label != SYNONYM and items[-1].islower():
        return items[:1], items[1:]
    spellings = [spelling for item in items for spelling in item.split(" or ")]
    remarks = [spelling for spelling in spellings[1:] if not spelling[:1].isupper()]
    dropped["remark beside a headword"] += len(remarks)
    return spellings[:1] + [spelling for spelling in spellings[1:] if spelling not in remarks], []


def _split_items(text: str, dropped: Counter[str]) -> list[str]:
    """Split a section at its punctuation. Notes are removed, and a cross-reference is `SEE`."""
    for pattern, stand_in, reason in (
        (CROSS_REFERENCE, SEE, "cross-reference"),
        (NOTE, "", "note in braces or parentheses"),
        (CLASS_MARK, "", "word-class mark"),
        (EDITORS_WORD, "", "editor's word or abbreviation"),
    ):
        text, count = pattern.subn(f",{stand_in},", text)
        dropped[reason] += count
    return [item for part in re.split(r"[,.;:]", text) if (item := part.strip(" '\"“”"))]


def _drop_cross_references(items: list[str], dropped: Counter[str]) -> list[str]:
    """Return a list's items without the cross-references, and without the headwords of those."""
    terms: list[str] = []
    for item, following in zip(items, [*items, ""][1:], strict=True):
        if following == SEE and terms and item[0].isupper():
            dropped["headword of a cross-reference, run into the list before it"] += 1
        elif item != SEE:
            terms.append(item)
    return terms
