"""The table that every output format starts from, and its Markdown."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import quote

from pipeline.report.marks import legend


def escape_markdown(text: str) -> str:
    """Escape the characters that Markdown would take for markup."""
    return re.sub(r"([\\|*`<\[]|\b_|_\b)", r"\\\1", text)


@dataclass(frozen=True)
class Table:
    """Rows of cells, as the reader sees them. A cell with several values is a `cells.Cell`."""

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
    def columns(self) -> list[tuple[str, ...]]:
        """Each column's heading, followed by its cells."""
        return list(zip(self.header, *self.rows, strict=True))

    def with_columns(self, columns: Iterable[Sequence[str]]) -> Self:
        """Return the table with more columns, each given as its heading followed by its cells."""
        header, *rows = map(list, zip(*self.columns, *columns, strict=True))
        return replace(self, header=header, rows=rows)

    @property
    def notes(self) -> str:
        """The table's note, followed by the meaning of each mark that the table shows."""
        text = " ".join(cell for row in ([self.title], self.header, *self.rows) for cell in row)
        return " ".join([self.note, *legend(text)]).strip()

    def grid(self, folder: str = "") -> str:
        """Write the header and rows in Markdown.

        `folder` is the path from the Markdown file to the tables that the rows link to.
        """
        header, *rows = (list(map(escape_markdown, row)) for row in (self.header, *self.rows))
        for row, name in zip(rows, self.links, strict=False):
            row[self.link_column] = f"[{row[self.link_column]}]({folder}{quote(name)}.md)"
        rule = ["---" if n < self.text_columns else "---:" for n in range(len(header))]
        return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))

    def body(self, folder: str = "") -> str:
        """Write the grid and then the notes, in Markdown."""
        return self.grid(folder) + (f"\n{escape_markdown(self.notes)}\n" if self.notes else "")

    def markdown(self) -> str:
        """Write the whole table in Markdown, under its title."""
        return f"### {escape_markdown(self.title)}\n\n{self.body()}"
