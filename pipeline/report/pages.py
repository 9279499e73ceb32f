"""Self-contained HTML pages, which open offline."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline.report.table import Table


@dataclass(frozen=True)
class Section:
    title: str
    # By the name that a table's files and anchor get.
    tables: Mapping[str, Table]
    # PNG files, by caption.
    figures: Mapping[str, Path] = field(default_factory=dict)


def _render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("pipeline.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["base64"] = lambda path: base64.b64encode(path.read_bytes()).decode()
    return environment.get_template(template).render(values)


def report_page(sections: Sequence[Section], parameters: str) -> str:
    return _render("report.html", sections=sections, parameters=parameters)


def mistakes_page(tests: Sequence[Mapping[str, Any]]) -> str:
    """Each test has a `name`, its `pairs`, and by model the `wrong` answers as [row, label]."""
    return _render("mistakes.html", tests=tests)
