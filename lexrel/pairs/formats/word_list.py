"""People's word lists: one term a line."""

from pathlib import Path

import webencodings

from lexrel.errors import LexrelError
from lexrel.pairs.terms import check_term


def read_word_list(path: Path) -> list[str]:
    text, _ = webencodings.decode(path.read_bytes(), "utf-8")
    terms = []
    for number, line in enumerate(text.splitlines(), start=1):
        try:
            terms += [check_term(line)] if line.strip() else []
        except LexrelError as error:
            raise LexrelError(f"{path}, line {number}: {error}") from None
    if not terms:
        raise LexrelError(f"{path}: the word list is empty")
    return list(dict.fromkeys(terms))
