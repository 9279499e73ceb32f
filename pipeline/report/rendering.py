"""Fills the templates in the `templates` folder: whole pages, sentences, and the text of tables."""

import base64
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from pipeline.params import read_yaml
from pipeline.report.cells import and_list, count, decimal, percent, signed, signed_range
from pipeline.report.marks import legend
from pipeline.report.table import Table, escape_markdown

_TEMPLATES = Path(__file__).with_name("templates")
_JINJA = Environment(
    loader=FileSystemLoader(_TEMPLATES),
    autoescape=select_autoescape(["html"], default_for_string=False),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_JINJA.globals["legend"] = legend
_JINJA.filters |= {f.__name__: f for f in (and_list, count, decimal, percent, signed, signed_range)}
_JINJA.filters["markdown"] = escape_markdown
_JINJA.filters["base64"] = lambda content: base64.b64encode(content).decode()


def render(template: str, **values: Any) -> str:
    """Fill a template file. In an HTML file, the values are escaped."""
    return _JINJA.get_template(template).render(values)


@cache
def read_texts(name: str) -> Any:
    """Read one of the YAML files of text: `glossary`, `sentences` or `tables`."""
    return read_yaml((_TEMPLATES / f"{name}.yaml").read_text(encoding="utf-8"))


def _fill(text: str | list[str], values: dict[str, Any]) -> str:
    """Fill a template that is given whole or in pieces, and return it as one line."""
    template = text if isinstance(text, str) else " ".join(text)
    return " ".join(_JINJA.from_string(template).render(values).split())


def sentence(key: str, **values: Any) -> str:
    """Fill an entry of sentences.yaml."""
    return _fill(read_texts("sentences")[key], values)


def make_table(
    key: str,
    rows: Sequence[Sequence[str]] = (),
    more_headings: Collection[str] = (),
    summary_rows: Collection[int] = (),
    links: Sequence[str] = (),
    **values: Any,
) -> Table:
    """Give rows the title, headings and note of an entry of tables.yaml, filled with `values`.

    `more_headings` follow the entry's own, for columns that depend on the data. `summary_rows` and
    `links` are as in `Table`.
    """
    entry = read_texts("tables")[key]
    labels = entry.get("labels", [])
    figures = [_fill(heading, values) for heading in entry.get("figures", ())]
    header = [*labels, *figures, *more_headings]
    title, note = _fill(entry["title"], values), _fill(entry.get("note", ""), values)
    link_column = header.index(entry["link"]) if links else 0
    return Table(title, header, rows, note, len(labels), summary_rows, links, link_column)
