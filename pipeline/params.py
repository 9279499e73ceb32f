"""params.yaml, typed."""

import os
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import typer
from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    model_validator,
)
from ruamel.yaml import YAML, YAMLError

from lexrel.contexts.settings import CountSettings, SkipgramSettings
from lexrel.encoders.device import Device
from lexrel.encoders.settings import CrossEncoderSettings
from lexrel.errors import LexrelError
from lexrel.models.core.task import Task
from lexrel.settings import Settings, as_list, unknown
from pipeline import paths
from pipeline.datasets import Dataset
from pipeline.families import family_of

GroupName = Annotated[str, typer.Argument(help="A group of datasets in params.yaml.")]
ModelName = Annotated[str, typer.Argument(help="A block under `models.<group>` in params.yaml.")]
SpaceName = Annotated[str, typer.Argument(help="A space under `contexts` in params.yaml.")]
Value = TypeVar("Value")
Preset = Literal["table5", "search"]


def _typed_list(value: Any) -> Any:
    """Read `0.1, true, [200, 200]` as the YAML list of those values."""
    if isinstance(value, list):
        return value
    return read_yaml(f"[{value}]") if isinstance(value, str) else [value]


# The values that a search or a choice tries for one setting.
Options = Annotated[list[Any], BeforeValidator(_typed_list), Field(min_length=1)]
Names = Annotated[tuple[str, ...], BeforeValidator(as_list)]


def combinations(options: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(options, values, strict=True)) for values in product(*options.values())]


class Group(Settings):
    task: Task
    seeds: tuple[NonNegativeInt, ...] = Field(min_length=1)
    splits: tuple[str, ...] = Field(min_length=1)
    benchmark: bool = True


class Block(Settings):
    """One model in one group. Its other keys are the model's own settings."""

    model_config = ConfigDict(extra="allow")
    inputs: str
    # Where params.yaml gives none, reading it fills in the family that has the architecture.
    family: str = ""
    architecture: str | None = None
    # Another block of the group, whose settings, preset included, this one starts from.
    like: str | None = None
    # Other blocks of the group, which are a blend's members.
    blends: tuple[str, ...] | None = Field(None, min_length=1)
    preset: Preset | None = None
    splits: tuple[str, ...] | None = Field(None, min_length=1)
    seeds: tuple[NonNegativeInt, ...] | None = Field(None, min_length=1)
    # On a repeated split, the model runs on only the first so many repeats.
    repeats: int | None = Field(None, ge=2)
    # Each seed trains on its own sample, of this share of the training pairs.
    train_share: float = Field(1.0, gt=0, le=1)

    @model_validator(mode="after")
    def _blend_trains_nothing(self) -> Self:
        if self.blends and self.train_share < 1:
            raise ValueError("train_share has no effect on a blend; set it in its members' blocks")
        return self

    @property
    def takes_winner(self) -> bool:
        return self.preset == "search"

    @property
    def own_settings(self) -> dict[str, Any]:
        return self.model_extra or {}


class Outside(Settings):
    """A system that was run elsewhere, and the files that hold its predictions."""

    group: str
    # One name for all of them, in which {dataset}, {split} and {seed} are filled in.
    files: str
    splits: tuple[str, ...] | None = Field(None, min_length=1)
    seeds: tuple[NonNegativeInt, ...] = Field((0,), min_length=1)

    @model_validator(mode="after")
    def _names_watched_files(self) -> Self:
        if not Path(os.path.normpath(self.files)).is_relative_to(paths.OWN):
            raise ValueError(f"files must lie in {paths.OWN}, where DVC sees them change")
        if len(self.seeds) > 1 and "{seed}" not in self.files:
            raise ValueError("with several seeds, files needs {seed} in its name")
        return self

    def files_by_seed(self, dataset: str, split: str) -> dict[int, Path]:
        name = self.files.replace("{dataset}", dataset).replace("{split}", split)
        return {seed: Path(name.replace("{seed}", str(seed))) for seed in self.seeds}


class VectorParams(Settings):
    words: str
    # Groups that read other word vectors than `words`.
    by_group: dict[str, str] = Field(default_factory=dict)
    watch: str

    def of(self, group: str) -> str:
        return self.by_group.get(group, self.words)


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

    def built(self) -> dict[str, tuple[str, Path]]:
        """The stage and the file of each space that comes from the corpus, by source name."""
        kinds = ((self.skipgram, "skipgram", "bin"), (self.counted, "count", "safetensors"))
        return {
            f"corpus-{space}": (f"{stage}@{space}", paths.CONTEXTS / f"{space}.{suffix}")
            for spaces, stage, suffix in kinds
            for space in spaces
        }


class Pretrained(Settings):
    encoder: str = Field(pattern="^hf:")
    cross_encoders: tuple[CrossEncoderSettings, ...] = Field(min_length=1)
    splits: tuple[str, ...] = Field(min_length=1)


class Claim(Settings):
    group: str
    split: str
    # Each model against its rival; the claim is that the models are better on average.
    compare: dict[str, str] = Field(min_length=1)
    # The split that the paper's figures are filed under, and that is tested too, if not `split`.
    published_split: str | None = None
    # The paper, or another subject. Its claims are corrected together, except for the main ones.
    about: str = "Claims"
    # A claim that its paper stands or falls by.
    main: bool = False
    # Whether the first screen shows it beside the main claims.
    headline: bool = False
    by_dataset: bool = False
    # Differences from the paper's set-up that could bear on the verdict.
    caveat: str = ""

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(model for match in self.compare.items() for model in match))

    @property
    def single_split(self) -> str:
        return self.published_split or self.split


class Probe(Settings):
    group: str
    split: str
    model: str


class Evaluation(Settings):
    resamples: int = Field(ge=100)
    # Instead of those in data/published/claims.yaml.
    claims: dict[str, Claim] | None = None
    triangles: Probe
    gates: Probe
    case_study: tuple[str, str, str] | None
    switched_pairs: dict[str, Names]
    # Claims whose networks, as trained, are scored again under each decision rule.
    rules: tuple[str, ...] = ()
    # By group: two blocks that differ only in their seeds, which the test should not tell apart.
    copies: dict[str, Annotated[Names, Field(min_length=2, max_length=2)]] = Field(
        default_factory=dict
    )
    # Datasets whose test pairs may have tuned a setting; the audit then reports, and goes on.
    overlap_allowed: tuple[str, ...] = ()


class Choice(Settings):
    """Every combination of `options`, scored by its mean over `models` on validation data."""

    group: str
    models: tuple[str, ...] = Field(min_length=1)
    options: dict[str, Options] = Field(min_length=1)
    splits: tuple[str, ...] = Field(min_length=1)
    # Other groups that take the winner, and whose test pairs are therefore left out too.
    also_for: tuple[str, ...] = ()
    # With this, the options are the layer and template of that one of the group's cross-encoders.
    cross_encoder: NonNegativeInt | None = None
    # It stands in for the preset of each of the models.
    preset: Literal["table5"] | None = None
    seeds: PositiveInt = 1
    sample: PositiveInt | None = None
    word_disjoint: bool = False
    # Score on pairs held out of train and validation, where validation alone is too small.
    resplit: bool = False
    # Instead of the task's metric.
    by: Literal["likelihood"] | None = None

    @model_validator(mode="after")
    def _holds_out_one_way(self) -> Self:
        if self.word_disjoint and self.resplit:
            raise ValueError("resplit has no effect beside word_disjoint; give one of the two")
        return self

    @property
    def variants(self) -> list[dict[str, Any]]:
        """Every combination of the options."""
        return combinations(self.options)


class SearchParams(Settings):
    run: tuple[str, ...]
    trials: dict[str, PositiveInt]
    splits: dict[str, str]
    # Whether weak trials are stopped early, or the groups in which they are.
    prune: bool | tuple[str, ...]
    seed: int = Field(ge=0, le=4000)
    spaces: dict[str, dict[str, Options]]
    # By family: the values among which each repeat of a repeated split picks on its own validation.
    shortlists: dict[str, dict[str, Options]] = Field(default_factory=dict)
    # Groups whose searches begin with the winner of their namesake in another group, and with the
    # antonym paper's Table 5.
    start_from: dict[str, str] = Field(default_factory=dict)
    # By group: the datasets that a trial learns from and is scored on, where that is not all.
    datasets: dict[str, Annotated[Names, Field(min_length=1)]] = Field(default_factory=dict)
    # By group: the most training pairs that a trial learns from.
    sample: dict[str, PositiveInt] = Field(default_factory=dict)
    choices: dict[str, Choice] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _starts_one_step_back(self) -> Self:
        for group in self.start_from.keys() & self.start_from.values():
            raise ValueError(f"start_from: {group} cannot both start from a group and start one")
        return self

    def prunes(self, group: str) -> bool:
        return self.prune if isinstance(self.prune, bool) else group in self.prune

    def started_from(self, search: str) -> str | None:
        """The search whose winner is among this one's first trials."""
        group, _, rest = search.partition("/")
        namesake = f"{self.start_from.get(group)}/{rest}"
        return namesake if namesake in self.trials else None


class Execution(Settings):
    jobs: PositiveInt | None
    scheduler: str | None
    device: Device = "auto"


class ReadyGroups(Settings):
    """Entries that no stage of dvc.yaml is made for, because only `make ready` uses them."""

    datasets: dict[str, dict[str, Dataset]] = Field(default_factory=dict)
    pretrained: dict[str, Pretrained] = Field(default_factory=dict)


class Params(Settings):
    vectors: VectorParams
    datasets: dict[str, dict[str, Dataset]]
    groups: dict[str, Group]
    contexts: ContextParams
    pretrained: dict[str, Pretrained]
    families: dict[str, dict[str, Any]]
    models: dict[str, dict[str, Block]]
    # Blocks that `dvc repro` leaves alone. Once read, they are among `models` too.
    finetune: dict[str, dict[str, Block]] = Field(default_factory=dict)
    # Once read, these are among `models` as well.
    outside: dict[str, Outside] = Field(default_factory=dict)
    # Once read, these are among `datasets` and `pretrained` too.
    ready: ReadyGroups = ReadyGroups()
    search: SearchParams
    evaluation: Evaluation
    execution: Execution

    @model_validator(mode="after")
    def _join_blocks(self) -> Self:
        for group, blocks in self.finetune.items():
            models = self.models.setdefault(group, {})
            for name in blocks.keys() & models.keys():
                raise ValueError(f"{group}.{name} stands under both models and finetune")
            models |= blocks
        self.datasets.update(self.ready.datasets)
        self.pretrained.update(self.ready.pretrained)
        for group, blocks in self.models.items():
            for name, block in blocks.items():
                family = block.family or family_of(self.architecture(group, name))
                blocks[name] = block.model_copy(update={"family": family})
        for name, system in self.outside.items():
            if name in self.models.setdefault(system.group, {}):
                raise ValueError(f"outside.{name} has the name of a model in {system.group}")
            given = {"inputs": "words", "splits": system.splits, "seeds": system.seeds}
            self.models[system.group][name] = Block.model_validate(given)
        return self

    def is_repeated(self, group: str, split: str | None) -> bool:
        datasets = self.datasets.get(group, {}).values()
        return any(spec.repeats for d in datasets for n, spec in d.splits.items() if n == split)

    def is_outside(self, group: str, name: str) -> bool:
        return name in self.outside and self.outside[name].group == group

    def trained(self, group: str) -> dict[str, Block]:
        """The group's blocks, without the outside systems."""
        blocks = self.models.get(group, {}).items()
        return {name: block for name, block in blocks if not self.is_outside(group, name)}

    def block(self, group: str, name: str) -> Block:
        return pick(pick(self.models, group, "group"), name, f"model in {group}:")

    def lineage(self, group: str, name: str) -> list[str]:
        """The name of the block, after that of the one that it is `like`, if any."""
        if not (parent := self.block(group, name).like):
            return [name]
        if other := self.block(group, parent).like:
            raise LexrelError(
                f"{self.block_path(group, name)}.like names {parent}, which is itself like "
                f"{other}; `like` goes one level deep, so name a block that has none"
            )
        return [parent, name]

    def architecture(self, group: str, name: str) -> str:
        if self.is_outside(group, name):
            raise LexrelError(f"{name} is an outside system, so there is no model of it here")
        names = self.lineage(group, name)
        given = (self.block(group, each).architecture for each in reversed(names))
        return next(filter(None, given), names[0])

    def block_path(self, group: str, name: str) -> str:
        """The dotted name under which the block is written in params.yaml."""
        section = "finetune" if name in self.finetune.get(group, ()) else "models"
        return f"{section}.{group}.{name}"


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


def load_claims(params: Params) -> dict[str, Claim]:
    if params.evaluation.claims is not None:
        return params.evaluation.claims
    file = paths.PUBLISHED / "claims.yaml"
    written = read_yaml(file.read_text(encoding="utf-8")) or {}
    claims = {name: Claim.parse(claim, f"{file}: {name}") for name, claim in written.items()}
    # The file is for the shipped params.yaml; one with fewer models tests fewer claims.
    return {
        name: claim
        for name, claim in claims.items()
        if set(claim.models) <= params.models.get(claim.group, {}).keys()
    }
