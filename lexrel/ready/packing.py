"""Arrays and word lists in one compressed file, which holds no code."""

import io
from collections.abc import Iterable

import numpy as np


def pack(**arrays: np.ndarray) -> bytes:
    np.savez_compressed(packed := io.BytesIO(), **arrays)  # type: ignore[arg-type]
    return packed.getvalue()


def unpack(packed: bytes) -> dict[str, np.ndarray]:
    return dict(np.load(io.BytesIO(packed), allow_pickle=False))


def from_lines(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("".join(f"{line}\n" for line in lines).encode(), dtype=np.uint8)


def to_lines(array: np.ndarray) -> list[str]:
    return array.tobytes().decode().split("\n")[:-1]
