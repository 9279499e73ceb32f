"""The settings and the files of `make ready`."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from lexrel.settings import Settings
from pipeline.params import read_yaml

PARAMS = Path("pipeline/ready/params.yaml")
WORK = Path("data/ready")
FORMS, SENSES, WORDS = (WORK / f"{name}.npz" for name in ("forms", "senses", "words"))
PAIRS, EVERYDAY, TAUGHT = (WORK / f"{name}.parquet" for name in ("pairs", "everyday", "taught"))
TOKENS, TOKENIZER = WORK / "tokens.npz", WORK / "tokenizer.json.gz"
PRACTISED, DISTILLED = WORK / "practised.safetensors", WORK / "distilled.safetensors"
GRAPH = WORK / "network.onnx"
RECORDS = Path("reports/ready")
CHOICE, SCORES, RIVAL = (RECORDS / f"{name}.json" for name in ("choice", "scores", "fusion"))


class WordSettings(Settings):
    sources: tuple[str, ...] = Field(min_length=1)
    wordnet_words: PositiveInt
    other_words: PositiveInt
    dimensions: PositiveInt = Field(multiple_of=2)


class TeacherSettings(Settings):
    pairs: PositiveInt
    landmarks: PositiveInt


class StudentSettings(Settings):
    tokens: PositiveInt
    layers: PositiveInt
    frozen_layers: NonNegativeInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    precision: Literal["float32", "bfloat16"]
    repeats: dict[str, PositiveInt]


class LessonSettings(Settings):
    recalled_share: float = Field(ge=0, le=1)
    teacher_share: float = Field(ge=0, le=1)


class ChoiceSettings(Settings):
    pairs: PositiveInt
    rounds: PositiveInt
    grid: dict[str, tuple[float, ...]]
    temperatures: tuple[PositiveFloat, ...]
    doubts: tuple[float, ...]
    merge_probabilities: tuple[float, ...]
    precision: float = Field(gt=0, le=1)


class ReadySettings(Settings):
    base: str
    words: WordSettings
    seed: NonNegativeInt
    pairs: dict[str, NonNegativeInt]
    teacher: TeacherSettings
    student: StudentSettings
    lessons: LessonSettings
    choice: ChoiceSettings


def load_settings() -> ReadySettings:
    return ReadySettings.parse(read_yaml(PARAMS.read_text(encoding="utf-8")), str(PARAMS))
