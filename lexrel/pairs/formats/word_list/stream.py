"""Streams a list's terms, and reports every row that gives none."""

import re
from collections.abc import Iterator

from lexrel.errors import LexrelError
from lexrel.pairs.formats.cells import Width, checked_cell
from lexrel.pairs.formats.header import COMMENT
from lexrel.pairs.formats.rows import Row, TableError, ahead, arrived
from lexrel.pairs.formats.source import Source
from lexrel.pairs.formats.word_list import cell_kinds as kinds
from lexrel.pairs.formats.word_list.layout import find_layout

RULED_COMMENT = re.compile(r"#\s*[-=#*]{2,}")
RULED_LINE = re.compile(r"[-=+ ]{3,}")
JSON_VALUE = re.compile(r'\["|\{"')
# Signs of columns in lines that are read whole, each with the share of lines that earns a note.
HIDDEN_COLUMNS = [
    ("a separator", re.compile(r"[^\W\d].*[,;|].*\w"), 1 / 3),
    ("a number", re.compile(r"^\d+ (?=\D)|(?<=\D) \d+$"), 3 / 4),
]


class TermTable:
    """Yields each term with its line, and notes on standard error the rows that gave none."""

    def __init__(self, source: Source, column: str | None, header: bool | None) -> None:
        self._source = source
        sample = arrived(source.rows)
        self._has_separators = any(len(row.cells) > 1 and row.text for row in sample)
        # A lone `#` is a term, except in a block of comments.
        self._comment_lines = {row.line for row in sample if COMMENT.match("".join(row.cells))}
        rows = [row for row in sample if not self._is_comment(row)]
        if faulty := next((row for row in rows if row.fault), None):
            raise TableError(faulty.fault, faulty.line)
        if not rows:
            raise TableError("there are no terms" if sample else "the file is empty")
        self._layout = layout = find_layout(rows, source.has_names, column, header)
        self._width = Width(layout.place + 1, layout.width)
        self._one_column = all(row.filled() == 1 for row in rows)
        if layout.header and not (source.has_names or header or column):
            name = layout.header.cells[layout.place].strip()
            remark = f"read as a header, with the terms under {name!r}"
            source.note([layout.start], remark, "if it is a term, give --no-header")
        if self._one_column and column is None:
            self._note_hidden_columns(rows)
        elif layout.header is None and column is None:
            self._note_cut_lines(rows)

    def __iter__(self) -> Iterator[tuple[int, str]]:
        layout, passed_over = self._layout, []
        above: Row | None = None
        in_another_table = False
        for row in self._source.rows:
            if row is layout.header or not (row.filled() or row.fault):
                continue
            if row.line < layout.start or self._is_comment(row):
                passed_over.append(row.line)
                continue
            if row.fault:
                raise TableError(row.fault, row.line)
            set_off = above is not None and above.line + 1 < row.line
            if self._repeats_the_header(row):
                in_another_table = False
            elif set_off and self._words_over_figures(row):
                if layout.header is None:
                    raise TableError(
                        "can't tell whether this is a term or the header of a second table",
                        row.line,
                        "give a term a number as the rows above have, or keep only one table",
                    )
                in_another_table = True
            elif not (in_another_table or self._has_no_term(row, above is None, set_off)):
                yield row.line, self._term(row)
                above = row
                continue
            passed_over.append(row.line)
        self._source.note(passed_over, "passed over as a title, comment, total or row with no term")

    def _is_comment(self, row: Row) -> bool:
        """`# our list` is a comment, but not `#hashtag`, `"# of pins"` or `# of pins,120`."""
        first = row.cells[0].strip() if row.cells else ""
        if self._source.has_names or row.text[:1] == '"':
            return False
        if not first.startswith(("#", "//")):
            return first.startswith("```")  # Markdown's fence around a pasted list
        if row.filled() > 1:
            header = any(map(kinds.names_terms, row.cells)) and not row.spaced
            figures = not any(map(kinds.is_wording, row.cells[1:])) and not row.spaced
            return bool(COMMENT.match(first)) and not (header or figures)
        if first == "#":
            return not self._comment_lines.isdisjoint((row.line - 1, row.line + 1))
        alone_in_a_table = self._has_separators and len(row.cells) == 1
        return alone_in_a_table or bool(COMMENT.match(first) or RULED_COMMENT.fullmatch(first))

    def _cell(self, row: Row, place: int) -> str:
        return row.cells[place].strip() if place < len(row.cells) else ""

    def _words_over_figures(self, row: Row) -> bool:
        """Whether the row has words where the table has figures, as a header has."""
        cells = [cell for place in self._layout.figures if (cell := self._cell(row, place))]
        return row.filled() > 1 and bool(cells) and all(map(kinds.is_wording, cells))

    def _repeats_the_header(self, row: Row) -> bool:
        header = self._layout.header
        if self._source.has_names or (header is None and not self._layout.figures):
            return False
        named = kinds.names_terms(self._cell(row, self._layout.place))
        return (header is not None and row.cells == header.cells) or (
            named and self._words_over_figures(row)
        )

    def _has_no_term(self, row: Row, first: bool, set_off: bool) -> bool:
        """Whether the row is a total, a heading, a footnote, or the count of an empty query."""
        layout = self._layout
        if self._one_column and row.filled() == 1:
            return False
        if len(row.cells) > layout.place and not self._cell(row, layout.place):
            return True
        if not layout.figures:
            return False
        if row.filled() == 1:
            text, short = "".join(row.cells).strip(), len(row.cells) == 1
            footnote = (set_off or (short and " " in text)) and not self._a_term_follows()
            if footnote or (short and set_off) or RULED_LINE.fullmatch(text):
                return True
        # Within a table, "total" is a term like any other.
        return self._is_a_total(row) and (first or not self._a_term_follows())

    def _is_a_total(self, row: Row) -> bool:
        cells = row.cells[: self._layout.place + 1]
        return any(kinds.TOTAL.fullmatch(cell.strip()) for cell in cells)

    def _a_term_follows(self) -> bool:
        for row in ahead(self._source.rows):
            if row.filled() > 1 and not (self._is_a_total(row) or self._is_comment(row)):
                return not self._words_over_figures(row)
        return False

    def _term(self, row: Row) -> str:
        try:
            cell = self._width.fitted(row)[self._layout.place]
            if self._source.has_names and JSON_VALUE.match(cell):
                raise LexrelError("the term is a list or an object; give one array of strings")
            return checked_cell(cell, "term")
        except LexrelError as error:
            raise TableError(str(error), row.line) from None

    def _note_cut_lines(self, rows: list[Row]) -> None:
        """Note that lines were cut into columns, since with no header each could be one term.

        Lines with tabs need no note, because no term holds a tab.
        """
        row = next(row for row in rows if row.filled() > 1)
        if row.text and "\t" not in row.text:
            remark = f"read as a table, with the term {self._cell(row, self._layout.place)!r}"
            remedy = "if each line is one term, put it in quotation marks"
            self._source.note([row.line], remark, remedy)

    def _note_hidden_columns(self, rows: list[Row]) -> None:
        """Note that lines were read whole, if many of them look as though they had columns."""
        for what, pattern, share in HIDDEN_COLUMNS:
            lines = [r.line for r in rows if r.text[:1] != '"' and pattern.search(r.text.strip())]
            if len(lines) >= max(2, share * len(rows)):
                remark = f"each is read as one term, though it holds {what}"
                self._source.note(lines, remark, "to make columns, put a tab in every line")
