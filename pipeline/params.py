"""The typed form of params.yaml, whose comments explain each key, and the code that loads it."""

import os
from collections.abc import Collection, Iterable, Mapping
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


def _parse_options(value: Any) -> Any:
    """Read `0.1, true, [200, 200]` as the YAML list of those values."""
    if isinstance(value, list):
        return value
    return read_yaml(f"[{value}]") if isinstance(value, str) else [value]


# The values that a search or a choice tries for one setting.
Options = Annotated[list[Any], BeforeValidator(_parse_options), Field(min_length=1)]
Names = Annotated[tuple[str, ...], BeforeValidator(as_list)]
TwoNames = Annotated[Names, Field(min_length=2, max_length=2)]


def combinations(options: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    """List every way to take one value for each of the settings in `options`."""
    return [dict(zip(options, values, strict=True)) for values in product(*options.values())]


class Group(Settings):
    """What the models of a group of datasets learn, and their default seeds and splits."""

    task: Task
    seeds: tuple[NonNegativeInt, ...] = Field(min_length=1)
    splits: tuple[str, ...] = Field(min_length=1)
    benchmark: bool = True


class Block(Settings):
    """One model in one group. Any key that is not listed here is a setting of the model itself."""

    model_config = ConfigDict(extra="allow")
    inputs: str
    # If params.yaml gives no family, the one that defines the architecture is filled in.
    family: str = ""
    architecture: str | None = None
    # The parent: another block of the group, whose preset and settings this one starts from.
    like: str | None = None
    # For a blend, the blocks of the group that are its members.
    blends: tuple[str, ...] | None = Field(None, min_length=1)
    preset: Preset | None = None
    splits: tuple[str, ...] | None = Field(None, min_length=1)
    seeds: tuple[NonNegativeInt, ...] | None = Field(None, min_length=1)
    # On a repeated split, the model runs on only this many of the repeats.
    repeats: int | None = Field(None, ge=2)
    # Each seed trains on its own sample, of this share of the training pairs.
    train_share: float = Field(1.0, gt=0, le=1)

    @model_validator(mode="after")
    def _check_train_share(self) -> Self:
        if self.blends and self.train_share < 1:
            raise ValueError("train_share has no effect on a blend; set it in its members' blocks")
        return self

    @property
    def takes_winner(self) -> bool:
        """Whether the block takes the best settings of a recorded search."""
        return self.preset == "search"

    @property
    def own_settings(self) -> dict[str, Any]:
        """The model's settings that are written in the block itself."""
        return self.model_extra or {}


class Outside(Settings):
    """A system that was run elsewhere, and the files that hold its predictions."""

    group: str
    # A pattern for the files' names, in which {dataset}, {split} and {seed} are filled in.
    files: str
    splits: tuple[str, ...] | None = Field(None, min_length=1)
    seeds: tuple[NonNegativeInt, ...] = Field((0,), min_length=1)

    @model_validator(mode="after")
    def _check_files(self) -> Self:
        if not Path(os.path.normpath(self.files)).is_relative_to(paths.OWN):
            raise ValueError(f"files must lie in {paths.OWN}, where DVC sees them change")
        if len(self.seeds) > 1 and "{seed}" not in self.files:
            raise ValueError("with several seeds, files needs {seed} in its name")
        return self

    def files_by_seed(self, dataset: str, split: str) -> dict[int, Path]:
        """Map each seed to its file of predictions for one test set."""
        name = self.files.replace("{dataset}", dataset).replace("{split}", split)
        return {seed: Path(name.replace("{seed}", str(seed))) for seed in self.seeds}


class VectorParams(Settings):
    """The source of the word vectors, which a group may override."""

    words: str
    # The source of each group that does not read `words`.
    by_group: dict[str, str] = Field(default_factory=dict)
    watch: str

    def of(self, group: str) -> str:
        """The name of the source of this group's word vectors."""
        return self.by_group.get(group, self.words)


class CorpusParams(Settings):
    """The corpus: a folder of text files, or else some of NLTK's corpora."""

    folder: str | None
    nltk: tuple[str, ...]


class ContextParams(Settings):
    """CENN's context spaces, and the settings that build some of them from the corpus."""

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
    """A group's frozen transformers, and the splits whose pairs the cross-encoders read."""

    encoder: str = Field(pattern="^hf:")
    cross_encoders: tuple[CrossEncoderSettings, ...] = Field(min_length=1)
    splits: tuple[str, ...] = Field(min_length=1)


class Claim(Settings):
    """A statement that some models beat their rivals, which `evaluate-claims` tests."""

    group: str
    split: str
    # Maps each model to its rival. The claim is that the models are better on average.
    compare: dict[str, str] = Field(min_length=1)
    # The split that the paper's figures are filed under, and that is tested too, if not `split`.
    published_split: str | None = None
    # The paper or other subject that the claim is about. The claims about one subject, except for
    # the main ones, are corrected together for multiple testing.
    about: str = "Claims"
    # Whether this is the central claim of its paper.
    main: bool = False
    # Whether the top of the report shows it beside the main claims.
    headline: bool = False
    # Whether it is also tested on each dataset separately.
    by_dataset: bool = False
    # Differences from the paper's set-up that could bear on the verdict.
    caveat: str = ""

    @property
    def models(self) -> list[str]:
        """The names of all the models and rivals, each once."""
        return list(dict.fromkeys(model for match in self.compare.items() for model in match))

    @property
    def single_split(self) -> str:
        """The split of the paper's own figures, where the claim is also tested on one test set."""
        return self.published_split or self.split


class Probe(Settings):
    """Names the trained model that an analysis looks into."""

    group: str
    split: str
    model: str


class Evaluation(Settings):
    """The settings of the `evaluate-*` stages and of the audit."""

    resamples: int = Field(ge=100)
    # If given, these are tested instead of the claims in data/published/claims.yaml.
    claims: dict[str, Claim] | None = None
    triangles: Probe
    gates: Probe
    case_study: tuple[str, str, str] | None
    switched_pairs: dict[str, Names]
    # Claims whose networks, as trained, are scored again under each decision rule.
    rules: tuple[str, ...] = ()
    # By group: two blocks that differ only in their seeds, which the test should not tell apart.
    copies: dict[str, TwoNames] = Field(default_factory=dict)
    # If a setting was tuned on test pairs of these datasets, the audit reports it but passes.
    overlap_allowed: tuple[str, ...] = ()


class Choice(Settings):
    """A grid search over settings that several models share, which `choose` runs.

    Each combination of `options` is scored by its mean over `models` on validation data.
    """

    group: str
    models: tuple[str, ...] = Field(min_length=1)
    options: dict[str, Options] = Field(min_length=1)
    splits: tuple[str, ...] = Field(min_length=1)
    # Other groups that use the best settings, and whose test pairs are therefore left out too.
    also_for: tuple[str, ...] = ()
    # The index of one of the group's cross-encoders. The options are then its layer and template.
    cross_encoder: NonNegativeInt | None = None
    # If given, this replaces the preset of each of the models.
    preset: Literal["table5"] | None = None
    seeds: PositiveInt = 1
    sample: PositiveInt | None = None
    word_disjoint: bool = False
    # Score on pairs held out of train and validation, where validation alone is too small.
    resplit: bool = False
    # If given, the options are ranked by this instead of the task's metric.
    by: Literal["likelihood"] | None = None

    @model_validator(mode="after")
    def _check_one_holdout(self) -> Self:
        if self.word_disjoint and self.resplit:
            raise ValueError("resplit has no effect beside word_disjoint; give one of the two")
        return self

    @property
    def variants(self) -> list[dict[str, Any]]:
        """Every combination of the options."""
        return combinations(self.options)


class SearchParams(Settings):
    """The settings of all tuning: the random searches, the short lists and the choices."""

    run: tuple[str, ...]
    trials: dict[str, PositiveInt]
    splits: dict[str, str]
    # Whether weak trials are stopped early, or the groups in which they are.
    prune: bool | tuple[str, ...]
    seed: int = Field(ge=0, le=4000)
    spaces: dict[str, dict[str, Options]]
    # By family: the values among which each repeat of a repeated split picks on its own validation.
    shortlists: dict[str, dict[str, Options]] = Field(default_factory=dict)
    # Maps a group to another. Each search in the first begins by trying the best settings of the
    # same model in the second, and then those of the antonym paper's Table 5.
    start_from: dict[str, str] = Field(default_factory=dict)
    # By group: the datasets that a trial is trained and scored on. The default is all of them.
    datasets: dict[str, Annotated[Names, Field(min_length=1)]] = Field(default_factory=dict)
    # By group: the most training pairs that a trial learns from.
    sample: dict[str, PositiveInt] = Field(default_factory=dict)
    choices: dict[str, Choice] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_no_chain_of_starts(self) -> Self:
        for group in self.start_from.keys() & self.start_from.values():
            raise ValueError(f"start_from: {group} cannot both start from a group and start one")
        return self

    def prunes(self, group: str) -> bool:
        """Whether this group's searches stop weak trials early."""
        return self.prune if isinstance(self.prune, bool) else group in self.prune

    def started_from(self, search: str) -> str | None:
        """The other search whose best settings this one tries first, if there is one."""
        group, _, rest = search.partition("/")
        other = f"{self.start_from.get(group)}/{rest}"
        return other if other in self.trials else None


class Execution(Settings):
    """Where a stage's jobs run. No result depends on this."""

    jobs: PositiveInt | None
    scheduler: str | None
    device: Device = "auto"


class ReadyGroups(Settings):
    """The groups that only `make ready` uses, which have no stages in the main dvc.yaml."""

    datasets: dict[str, dict[str, Dataset]] = Field(default_factory=dict)
    pretrained: dict[str, Pretrained] = Field(default_factory=dict)


class Params(Settings):
    """All of params.yaml."""

    vectors: VectorParams
    datasets: dict[str, dict[str, Dataset]]
    groups: dict[str, Group]
    contexts: ContextParams
    pretrained: dict[str, Pretrained]
    families: dict[str, dict[str, Any]]
    models: dict[str, dict[str, Block]]
    # The blocks that `make finetune` trains instead of `dvc repro`. They are merged into `models`.
    finetune: dict[str, dict[str, Block]] = Field(default_factory=dict)
    # Each outside system also gets a block in `models`, so that it is reported like any model.
    outside: dict[str, Outside] = Field(default_factory=dict)
    # These entries are merged into `datasets` and `pretrained`.
    ready: ReadyGroups = ReadyGroups()
    search: SearchParams
    evaluation: Evaluation
    execution: Execution

    @model_validator(mode="after")
    def _merge_sections(self) -> Self:
        """Merge `finetune`, `ready` and `outside` into the main sections, and fill in families."""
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
        """Whether any of the group's datasets draws this split several times."""
        datasets = self.datasets.get(group, {}).values()
        return any(spec.repeats for d in datasets for n, spec in d.splits.items() if n == split)

    def is_outside(self, group: str, name: str) -> bool:
        """Whether this name in the group is a system that was run elsewhere."""
        return name in self.outside and self.outside[name].group == group

    def split_names(self, group: str) -> list[str]:
        """The names of the splits that any of the group's datasets has."""
        datasets = self.datasets[group].values()
        return list(dict.fromkeys(split for dataset in datasets for split in dataset.splits))

    def trained_blocks(self, group: str) -> dict[str, Block]:
        """The blocks of the models that are trained here, which leaves out the outside systems."""
        blocks = self.models.get(group, {}).items()
        return {name: block for name, block in blocks if not self.is_outside(group, name)}

    def seeds(self, group: str, name: str) -> tuple[int, ...]:
        """A model's seeds: those of its block, or else those of its group."""
        return self.block(group, name).seeds or self.groups[group].seeds

    def block(self, group: str, name: str) -> Block:
        """Return a model's block, or raise an error that suggests the nearest name."""
        return pick(pick(self.models, group, "group"), name, f"model in {group}:")

    def lineage(self, group: str, name: str) -> list[str]:
        """List the name of the block's parent (its `like`), if it has one, and then its own."""
        if not (parent := self.block(group, name).like):
            return [name]
        if other := self.block(group, parent).like:
            raise LexrelError(
                f"{self.block_path(group, name)}.like names {parent}, which is itself like "
                f"{other}; `like` goes one level deep, so name a block that has none"
            )
        return [parent, name]

    def architecture(self, group: str, name: str) -> str:
        """The architecture that the block or its parent gives, or else the first of their names."""
        if self.is_outside(group, name):
            raise LexrelError(f"{name} is an outside system, so there is no model of it here")
        names = self.lineage(group, name)
        given = (self.block(group, each).architecture for each in reversed(names))
        return next(filter(None, given), names[0])

    def block_path(self, group: str, name: str) -> str:
        """The dotted name under which the block is written in params.yaml."""
        section = "finetune" if name in self.finetune.get(group, ()) else "models"
        return f"{section}.{group}.{name}"


def check_names(names: Iterable[str], known: Collection[str], kind: str) -> None:
    """Raise an error, which suggests the nearest known name, if any of the names is not known."""
    for name in names:
        if name not in known:
            raise LexrelError(unknown(kind, name, list(known)))


def pick(section: dict[str, Value], name: str, kind: str) -> Value:
    """Return `section[name]`. `kind` says what the name is, for the error if it is unknown."""
    check_names([name], section, kind)
    return section[name]


def read_yaml(text: str) -> Any:
    """Parse YAML text, and report a syntax error as a `LexrelError`."""
    try:
        return YAML(typ="safe").load(text)
    except YAMLError as error:
        raise LexrelError(f"not valid YAML: {error}") from None


def load_params() -> Params:
    """Read and validate the params.yaml in the current folder."""
    return Params.parse(read_yaml(paths.PARAMS.read_text(encoding="utf-8")), "")


def load_claims(params: Params) -> dict[str, Claim]:
    """Return the claims to test: `evaluation.claims`, or else those of claims.yaml."""
    if params.evaluation.claims is not None:
        return params.evaluation.claims
    file = paths.PUBLISHED / "claims.yaml"
    written = read_yaml(file.read_text(encoding="utf-8")) or {}
    claims = {name: Claim.parse(claim, f"{file}: {name}") for name, claim in written.items()}
    # The file is written for the shipped params.yaml, so skip claims about models that are absent.
    return {
        name: claim
        for name, claim in claims.items()
        if set(claim.models) <= params.models.get(claim.group, {}).keys()
    }
