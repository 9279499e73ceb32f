"""The settings and the working files of `make ready`. Its params.yaml explains each key."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from lexrel.ready.compact import CompactWords
from lexrel.ready.lexicon.forms import Forms
from lexrel.ready.packing import unpack
from lexrel.settings import Settings
from pipeline.params import read_yaml

PARAMS = Path("pipeline/ready/params.yaml")
WORK = Path("data/ready")
FORMS, SENSES, WORDS = (WORK / f"{name}.npz" for name in ("forms", "senses", "words"))
PAIRS, EVERYDAY, TAUGHT = (WORK / f"{name}.parquet" for name in ("pairs", "everyday", "taught"))
TOKENS, TOKENIZER = WORK / "tokens.npz", WORK / "tokenizer.json.gz"
FINE_TUNED, DISTILLED = WORK / "practised.safetensors", WORK / "distilled.safetensors"
GRAPH = WORK / "network.onnx"
RECORDS = Path("reports/ready")


class WordSettings(Settings):
    """The sources and the size of the table of word vectors."""

    sources: tuple[str, ...] = Field(min_length=1)
    wordnet_words: PositiveInt
    other_words: PositiveInt
    dimensions: PositiveInt = Field(multiple_of=2)


class TeacherSettings(Settings):
    """The size of the teacher, whose probabilities the network learns."""

    pairs: PositiveInt
    landmarks: PositiveInt


class StudentSettings(Settings):
    """The size of the network, and how it is trained."""

    tokens: PositiveInt
    layers: PositiveInt
    frozen_layers: NonNegativeInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    precision: Literal["float32", "bfloat16"]
    repeats: dict[str, PositiveInt]


class DistillationSettings(Settings):
    """The mix of pairs and targets in the network's second phase of training."""

    recalled_share: float = Field(ge=0, le=1)
    teacher_share: float = Field(ge=0, le=1)


class ReadySettings(Settings):
    """All of pipeline/ready/params.yaml."""

    base: str
    words: WordSettings
    seed: NonNegativeInt
    pairs: dict[str, NonNegativeInt]
    teacher: TeacherSettings
    student: StudentSettings
    lessons: DistillationSettings
    # The stages that read these two sections check them. If their classes were defined here, a
    # change to one would count as a change to the network's code, and train the network again.
    signed: dict[str, Any]
    choice: dict[str, Any]


def load_settings() -> ReadySettings:
    """Read and check pipeline/ready/params.yaml."""
    return ReadySettings.parse(read_yaml(PARAMS.read_text(encoding="utf-8")), str(PARAMS))


def open_words() -> CompactWords:
    """Open the table of word vectors that `ready-words` wrote."""
    return CompactWords(unpack(WORDS.read_bytes()), Forms(FORMS.read_bytes()))
