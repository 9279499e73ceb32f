"""Finds the terms that a newcomer may not know. Their text is in templates/glossary.yaml."""

import re
from typing import NamedTuple

from pipeline.report.rendering import read_texts


class Term(NamedTuple):
    """An entry of the glossary."""

    name: str
    # A regular expression that finds a use of the term, in any letter case.
    pattern: str
    meaning: str


TERMS = [Term(**entry) for entry in read_texts("glossary")]


class Glossary:
    """Goes through a report from the top, and gives each term where the reader first meets it."""

    def __init__(self) -> None:
        self._explained: set[Term] = set()

    def new_in(self, text: str, folded: bool = False) -> list[Term]:
        """Return the terms in the text that have not been explained yet.

        A reader may skip a folded block, so its terms are returned again at their next use.
        """
        new = [t for t in TERMS if t not in self._explained and re.search(t.pattern, text, re.I)]
        if not folded:
            self._explained.update(new)
        return new
