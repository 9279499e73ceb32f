"""Stores arrays and word lists in .npz files without pickles, so that loading runs no code."""

import io
from collections.abc import Iterable

import numpy as np


def pack(**arrays: np.ndarray) -> bytes:
    """Return the content of a compressed .npz file with these arrays."""
    np.savez_compressed(packed := io.BytesIO(), **arrays)  # type: ignore[arg-type]
    return packed.getvalue()


def unpack(packed: bytes) -> dict[str, np.ndarray]:
    """Return the arrays in the content of an .npz file."""
    return dict(np.load(io.BytesIO(packed), allow_pickle=False))


def from_lines(lines: Iterable[str]) -> np.ndarray:
    """Encode strings as one array of UTF-8 bytes, since an array of objects would need a pickle."""
    return np.frombuffer("".join(f"{line}\n" for line in lines).encode(), dtype=np.uint8)


def to_lines(array: np.ndarray) -> list[str]:
    """Decode the strings of an array from `from_lines`."""
    return array.tobytes().decode().split("\n")[:-1]
