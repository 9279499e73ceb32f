"""The typed form of a dataset's block in params.yaml, and of the splits in it."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from lexrel.settings import Settings

MAX_REPEATS = 1000


class SplitSpec(Settings):
    """One split of a dataset. It is either published as `files`, or drawn here with `build`."""

    # One name with {part} in it, or a name for each of train, validation and test. A part that is
    # made of several files has a list of names.
    files: str | dict[str, str | Annotated[list[str], Field(min_length=1)]] | None = None
    build: Literal["random", "lexical"] | None = None
    # For files with no validation part, this says how to split one off the training part.
    cut: Literal["random", "left-word"] | None = None
    seed: NonNegativeInt = 0
    validation: float = Field(0.05, gt=0, lt=1)
    test: float = Field(0.25, gt=0, lt=1)
    # How many times the split is drawn. The test sets of a repeated random split are the folds of a
    # cross-validation, so no pair is tested twice before all have been tested once.
    repeats: int | None = Field(None, ge=2, le=MAX_REPEATS)

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if (self.files is None) == (self.build is None):
            raise ValueError("give either files or build")
        if self.cut and not self.files:
            raise ValueError("cut goes with files; build makes its own validation part")
        if isinstance(self.files, str) and "{part}" not in self.files:
            raise ValueError("files needs {part} in its name, or else a name for each part")
        if isinstance(self.files, dict) and self.files.keys() != set(self._parts):
            raise ValueError(
                f"files must name {', '.join(self._parts)}, and nothing else; with `cut`, "
                "validation is held out of train and has no file"
            )
        used = {"seed", "validation"} if self.cut else set()
        ignored = sorted(self.model_fields_set & {"seed", "validation", "test", "repeats"} - used)
        if self.files and ignored:
            remedy = (
                "draw a split with build"
                if {"test", "repeats"} & set(ignored)
                else "if the split has no validation part, give it `cut: random`"
            )
            raise ValueError(
                f"{ignored[0]} has no effect on a published split, whose files decide its parts; "
                f"remove it, or {remedy}"
            )
        if self.build and self.validation + self.test >= 1:
            raise ValueError("validation and test must add up to less than 1")
        if self.repeats and self.build == "random" and abs(self.folds * self.test - 1) > 0.02:
            raise ValueError(
                "the repeats of a random split are folds, so test must be 1/2, 1/3, 1/4..."
            )
        return self

    @property
    def folds(self) -> int:
        """The number of cross-validation folds that the share of test pairs implies."""
        return round(1 / self.test)

    @property
    def _parts(self) -> tuple[str, ...]:
        return ("train", "test") if self.cut else ("train", "validation", "test")

    def files_by_part(self) -> list[list[str]]:
        """List the files of train, validation and test, in that order.

        A split with `cut` has no validation entry, and one with `build` has no entries at all.
        """
        if isinstance(self.files, str):
            short = (part.replace("validation", "val") for part in self._parts)
            return [[self.files.replace("{part}", part)] for part in short]
        given = [self.files[part] for part in self._parts] if self.files else []
        return [[names] if isinstance(names, str) else names for names in given]

    def part_files(self) -> list[str]:
        """List the files of all the split's parts."""
        return [file for part in self.files_by_part() for file in part]


class Dataset(Settings):
    """A dataset's files, how to read them, and its splits. params.yaml explains each key."""

    file: str | None = None
    same_as: str | None = None
    # An `underscored` file is a table whose phrases have underscores in place of spaces.
    format: Literal["table", "underscored", "fallows"] = "table"
    # The name or number of the labels' column, for files in which it cannot be detected.
    label: str | PositiveInt | None = None
    rename: dict[str, str | None] = Field(default_factory=dict)
    sample: PositiveInt | None = None
    splits: dict[str, SplitSpec] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if not self.whole_files():
            raise ValueError("a split with build needs the dataset's file")
        if self.same_as and self.file is None:
            raise ValueError("same_as has no effect without file, which it is compared with")
        if self.label and self.format == "fallows":
            raise ValueError("label has no effect on a book, which has no columns")
        published = [name for name, split in self.splits.items() if split.files]
        if self.sample and published:
            raise ValueError(
                f"sample has no effect on the published split '{published[0]}', which is kept "
                "whole; sample a dataset whose splits are all drawn with build"
            )
        return self

    def whole_files(self) -> list[str]:
        """The files that a split is drawn from: `file`, or else the first published split's."""
        published = (split.part_files() for split in self.splits.values() if split.files)
        return [self.file] if self.file else next(published, [])

    def files(self) -> list[str]:
        """List every file that must be fetched for this dataset."""
        parts = [file for split in self.splits.values() for file in split.part_files()]
        return [file for file in (self.file, self.same_as, *parts) if file]
