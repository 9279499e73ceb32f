"""Cut the text of Fallows' dictionary into headwords and their lists."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

KEY, SYNONYM, ANTONYM = "key", "synonym", "antonym"
MARKERS = {"KEY": KEY, "SYN": SYNONYM, "ANT": ANTONYM}
SEE = "\0"  # stands among the items where a cross-reference was

FOOTER = re.compile(r"End of (?:the |this )?Project Gutenberg", re.IGNORECASE)
MARKER = re.compile(r"(?<![^\s=,.)])([A-Z]{3}(?=\.?:)|(?:SYN|ANT)(?=\.(?!\])))[.:]+")
MARKER_SET_AS_REFERENCE = re.compile(r"\[See [A-Z]NT\], (?=[A-Z])")
CROSS_REFERENCE = re.compile(r"\[[^\]]*\]?")
NOTE = re.compile(r"\{[^}]*\}?|\([^)]*\)?")
CLASS_MARK = re.compile(r"\\(?:[\\. ]|(?:[aintrv]|adj|adv|prep|tr|it|v[it])\b)*")
EDITORS_WORD = re.compile(r"^\W*correlative\b|\b(?:etc|viz)\b|&c\b|, ?(?:or|and)(?= ?[,.A-Z])")
WORD_CLASSES = {"Noun", "Verb", "Adjective", "Adverb"}

LOST_HEADWORD = "list in run-together entries, with no clear headword"


class Section(NamedTuple):
    kind: str
    text: str


class WordList(NamedTuple):
    headwords: list[str]
    label: str
    terms: list[str]


def split_entries(book: str) -> list[list[Section]]:
    """Cut the book into entries. Line ends are ignored, as its HTML and text wrap differently."""
    book = FOOTER.split(" ".join(book.replace(SEE, " ").split()))[0]
    book = MARKER_SET_AS_REFERENCE.sub("ANT: ", book)
    markers = [(match, kind) for match in MARKER.finditer(book) if (kind := _kind(match[1]))]
    starts = [match.start() for match, _ in markers] + [len(book)]
    entries: list[list[Section]] = []
    for (match, kind), end in zip(markers, starts[1:], strict=True):
        if kind == KEY:
            entries.append([])
        if entries:
            entries[-1].append(Section(kind, book[match.end() : end].partition("=")[0]))
    return entries


def word_lists(entry: list[Section], dropped: Counter[str]) -> Iterator[WordList]:
    key, *lists = entry
    next_label = lists[0].kind if lists else None
    headwords, synonyms = _read_key(key.text, next_label, dropped)
    found = [WordList(headwords, SYNONYM, synonyms)] if synonyms else []
    labels: set[str] = set()
    for label, text in lists:
        terms = _terms(_items(text, dropped), dropped)
        # A label comes round again only where the next entry has lost its key marker.
        if terms and label in labels:
            before = found[-1].terms
            if label == SYNONYM and len(before) > 1 and before[-1][0].isupper():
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


def _kind(marker: str) -> str | None:
    """The kind of section that a marker opens. It may have a wrong letter, or swapped letters."""
    return next((kind for name, kind in MARKERS.items() if len({*name} & {*marker}) > 1), None)


def _read_key(
    text: str, next_label: str | None, dropped: Counter[str]
) -> tuple[list[str], list[str]]:
    """The headwords, and the synonyms that the key line carries in place of a SYN list."""
    items = [item for item in _items(text, dropped) if item not in WORD_CLASSES]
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


def _items(text: str, dropped: Counter[str]) -> list[str]:
    for pattern, stand_in, reason in (
        (CROSS_REFERENCE, SEE, "cross-reference"),
        (NOTE, "", "note in braces or parentheses"),
        (CLASS_MARK, "", "word-class mark"),
        (EDITORS_WORD, "", "editor's word or abbreviation"),
    ):
        text, count = pattern.subn(f",{stand_in},", text)
        dropped[reason] += count
    return [item for part in re.split(r"[,.;:]", text) if (item := part.strip(" '\"“”"))]


def _terms(items: list[str], dropped: Counter[str]) -> list[str]:
    terms: list[str] = []
    for item, following in zip(items, [*items, ""][1:], strict=True):
        if following == SEE and terms and item[0].isupper():
            dropped["headword of a cross-reference, run into the list before it"] += 1
        elif item != SEE:
            terms.append(item)
    return terms
