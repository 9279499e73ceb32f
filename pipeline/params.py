"""params.yaml, typed."""

from typing import Annotated, Any, Literal, Self, TypeVar

import typer
from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator
from ruamel.yaml import YAML, YAMLError

from lexrel.contexts.settings import CountSettings, SkipgramSettings
from lexrel.errors import LexrelError
from lexrel.models.core.task import Task
from lexrel.settings import Settings, unknown
from lexrel.vectors.settings import CrossEncoderSettings
from pipeline import paths

GroupName = Annotated[str, typer.Argument(help="A group of datasets in params.yaml.")]
Value = TypeVar("Value")


class SplitSpec(Settings):
    files: str | None = Field(None, pattern=r"\{part\}")
    build: Literal["random", "lexical"] | None = None
    seed: NonNegativeInt = 0
    validation: float = Field(0.05, gt=0, lt=1)
    test: float = Field(0.25, gt=0, lt=1)

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.files is None) == (self.build is None):
            raise ValueError("give either files or build")
        if self.validation + self.test >= 1:
            raise ValueError("validation and test must add up to less than 1")
        return self

    def part_files(self) -> list[str]:
        pattern = self.files
        return [pattern.replace("{part}", p) for p in ("train", "val", "test")] if pattern else []


class Dataset(Settings):
    file: str | None = None
    same_as: str | None = None
    format: Literal["table", "fallows"] = "table"
    rename: dict[str, str | None] = Field(default_factory=dict)
    sample: PositiveInt | None = None
    splits: dict[str, SplitSpec] = Field(min_length=1)

    @model_validator(mode="after")
    def _buildable(self) -> Self:
        if self.file is None and any(split.build for split in self.splits.values()):
            raise ValueError("a split with build needs the dataset's file")
        return self

    def files(self) -> list[str]:
        parts = [file for split in self.splits.values() for file in split.part_files()]
        return [file for file in (self.file, self.same_as, *parts) if file]


class Group(Settings):
    task: Task
    seeds: tuple[NonNegativeInt, ...] = Field(min_length=1)
    splits: tuple[str, ...] = Field(min_length=1)
    benchmark: bool = True


class Block(Settings):
    """One model in one group. Its other keys are the model's own settings."""

    model_config = ConfigDict(extra="allow")
    family: str
    inputs: Literal["words", "contexts", "pretrained"]
    architecture: str | None = None
    preset: Literal["table5", "search"] | None = None
    splits: tuple[str, ...] | None = Field(None, min_length=1)
    seeds: tuple[NonNegativeInt, ...] | None = Field(None, min_length=1)


class VectorParams(Settings):
    words: str
    watch: str


class CorpusParams(Settings):
    folder: str | None
    nltk: tuple[str, ...]


class ContextParams(Settings):
    spaces: dict[str, str]
    watch: str
    corpus: CorpusParams
    sentences_per_word: PositiveInt
    skipgram: dict[str, SkipgramSettings]
    counted: dict[str, CountSettings]


class Pretrained(Settings):
    encoder: str = Field(pattern="^hf:")
    cross_encoders: tuple[CrossEncoderSettings, ...] = Field(min_length=1)
    splits: tuple[str, ...] = Field(min_length=1)


class Claim(Settings):
    group: str
    split: str
    # Each model against its rival; the claim is that the models are better on average.
    compare: dict[str, str] = Field(min_length=1)
    by_dataset: bool = False
    # Differences from the paper's set-up that could bear on the verdict.
    caveat: str = ""


class Probe(Settings):
    group: str
    split: str
    model: str


class Evaluation(Settings):
    resamples: int = Field(ge=100)
    claims: dict[str, Claim]
    triangles: Probe
    gates: Probe
    case_study: tuple[str, str, str] | None
    neighbours_of: tuple[str, ...]
    switched_pairs: dict[str, tuple[str, ...]]


class SearchParams(Settings):
    run: tuple[str, ...]
    trials: dict[str, PositiveInt]
    splits: dict[str, str]
    prune: bool
    seed: int = Field(ge=0, le=4000)
    spaces: dict[str, dict[str, Annotated[list[Any], Field(min_length=1)]]]


class Execution(Settings):
    jobs: PositiveInt | None
    scheduler: str | None


class Params(Settings):
    vectors: VectorParams
    datasets: dict[str, dict[str, Dataset]]
    groups: dict[str, Group]
    contexts: ContextParams
    pretrained: dict[str, Pretrained]
    families: dict[str, dict[str, Any]]
    models: dict[str, dict[str, Block]]
    search: SearchParams
    evaluation: Evaluation
    execution: Execution


def pick(section: dict[str, Value], name: str, kind: str) -> Value:
    if name not in section:
        raise LexrelError(unknown(kind, name, list(section)))
    return section[name]


def read_yaml(text: str) -> Any:
    try:
        return YAML(typ="safe").load(text)
    except YAMLError as error:
        raise LexrelError(f"not valid YAML: {error}") from None


def load_params() -> Params:
    return Params.parse(read_yaml(paths.PARAMS.read_text(encoding="utf-8")), "")
