"""Finds and creates models by the name of their architecture.

A family is a module in `lexrel/models/`. It lists its architectures in `ARCHITECTURES`.
"""

import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import lexrel.models
from lexrel.errors import LexrelError
from lexrel.models.core.base import Model
from lexrel.models.core.task import Task
from lexrel.settings import unknown


class Architecture(NamedTuple):
    """A named variant of a model: its class, and the settings that make it that variant."""

    model: type[Model]
    # The settings that define the architecture, and so cannot be changed.
    fixed: Mapping[str, Any] = {}


@cache
def family(name: str) -> dict[str, Architecture]:
    """Import one family's module, and return its architectures by name."""
    return importlib.import_module(f"lexrel.models.{name}").ARCHITECTURES


def modules() -> list[str]:
    """List the names of the families, without importing any."""
    return [found.name for found in pkgutil.iter_modules(lexrel.models.__path__) if not found.ispkg]


def architectures() -> dict[str, Architecture]:
    """Return all architectures by name. This imports every family, and so torch."""
    return {name: found for module in modules() for name, found in family(module).items()}


def find(name: str, in_family: str | None = None, where: str = "") -> Architecture:
    """Look up an architecture. Giving `in_family` avoids importing the other families."""
    if in_family is not None and in_family not in modules():
        raise LexrelError(f"{where}: {unknown('family', in_family, modules())}")
    choices = family(in_family) if in_family else architectures()
    if name not in choices:
        raise LexrelError(unknown("architecture", name, sorted(choices)))
    return choices[name]


def create(
    name: str,
    task: Task,
    settings: Mapping[str, Any] | None = None,
    *,
    where: str = "",
    in_family: str | None = None,
) -> Model:
    """Return an untrained model. `where` names the settings' origin in error messages."""
    model, fixed = find(name, in_family, where)
    parsed = model.settings_type.parse({**fixed, **(settings or {})}, where or name)
    for key, value in fixed.items():
        if getattr(parsed, key) != value:
            raise LexrelError(f"{where or name}.{key}: must be {value} for {name}")
    return model(name, parsed, task)
