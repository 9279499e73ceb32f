"""Typed settings that refuse unknown names and values out of range."""

import difflib
from typing import Any, Self, get_args, get_origin

from pydantic import (
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from lexrel.errors import LexrelError


def as_list(value: Any) -> Any:
    """Read a list that was written without brackets, as `random, lexical` or as its only item.

    That form exists because `dvc exp run -S` spreads a list in brackets over many lines of
    params.yaml. Any other value is returned unchanged.
    """
    if isinstance(value, str):
        return [item.strip() for item in value.split(",")]
    return [value] if type(value) in (int, float) else value


class Settings(BaseModel):
    """The base of all settings: an immutable pydantic model that refuses unknown names."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_names(cls, values: Any) -> Any:
        """Refuse an unknown name before pydantic does, so as to suggest the nearest known one."""
        if isinstance(values, dict) and cls.model_config["extra"] == "forbid":
            for name in values:
                if name not in cls.model_fields:
                    raise ValueError(unknown("setting", str(name), list(cls.model_fields)))
        return values

    @field_validator("*", mode="before")
    @classmethod
    def _split_lists(cls, value: Any, info: ValidationInfo) -> Any:
        """Let every setting that is a tuple be written without brackets."""
        kind = cls.model_fields[str(info.field_name)].annotation
        return as_list(value) if tuple in map(get_origin, (kind, *get_args(kind))) else value

    @classmethod
    def parse(cls, values: object, where: str) -> Self:
        """Validate `values`, or raise a `LexrelError` that lists every problem.

        `where` is the dotted name under which the user wrote the values, such as `models.cosine`.
        """
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = [
                ".".join(str(part) for part in (where, *fault["loc"]) if part != "")
                + f": {fault['msg'].removeprefix('Value error, ')}"
                for fault in error.errors()
            ]
            raise LexrelError("; ".join(faults)) from None


def unknown(kind: str, name: str, choices: list[str]) -> str:
    """Word the error for a name that is not among `choices`, suggesting the nearest one.

    `kind` says what the name is of, as in "unknown source 'nltk/brwon'".
    """
    near = difflib.get_close_matches(name, choices, n=1)
    hint = f"did you mean '{near[0]}'?" if near else f"choose from: {', '.join(choices) or 'none'}"
    return f"unknown {kind} '{name}'; {hint}"
