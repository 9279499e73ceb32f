"""A table of text, and its Markdown."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from pipeline.report.marks import legend


def escaped(text: str) -> str:
    return re.sub(r"([\\|*`<\[]|\b_|_\b)", r"\\\1", text)


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    # How many columns hold text. The columns after them hold numbers, and are aligned right.
    text_columns: int = 1
    # The positions of the rows that the page shows in bold, and leaves in place when it sorts.
    summary_rows: Collection[int] = ()
    # For each row, the name of the table that its cell in `link_column` links to, if any do.
    links: Sequence[str] = ()
    link_column: int = 0

    @property
    def notes(self) -> str:
        """The table's note, followed by the meaning of each mark that the table shows."""
        text = " ".join(cell for row in ([self.title], self.header, *self.rows) for cell in row)
        return " ".join([self.note, *legend(text)]).strip()

    @property
    def alignments(self) -> str:
        """For each column, "l" for left or "r" for right."""
        return "".join("l" if n < self.text_columns else "r" for n in range(len(self.header)))

    def grid(self, folder: str = "") -> str:
        """`folder` is the way from the Markdown file to the tables that the rows link to."""
        header, *rows = ([escaped(cell) for cell in row] for row in (self.header, *self.rows))
        for row, name in zip(rows, self.links, strict=False):
            row[self.link_column] = f"[{row[self.link_column]}]({folder}{quote(name)}.md)"
        rule = ["---" if side == "l" else "---:" for side in self.alignments]
        return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))

    def body(self, folder: str = "") -> str:
        return self.grid(folder) + (f"\n{escaped(self.notes)}\n" if self.notes else "")

    def markdown(self) -> str:
        return f"### {escaped(self.title)}\n\n{self.body()}"
