"""Chooses whether a network runs on the CPU or on a GPU."""

import os
import warnings
from functools import cache
from typing import Literal, TypeAlias, cast, get_args

from lexrel.errors import LexrelError
from lexrel.progress import notify
from lexrel.settings import unknown

Device: TypeAlias = Literal["auto", "cpu", "cuda"]


def check_device(device: str | None) -> Device:
    """Validate a device's name. The default is the value of `LEXREL_DEVICE`, or else `auto`."""
    device = device or os.environ.get("LEXREL_DEVICE") or "auto"
    if device not in get_args(Device):
        raise LexrelError(unknown("device", str(device), list(get_args(Device))))
    return cast(Device, device)


@cache
def _gpu_fault() -> str:
    """Try a small matrix product on the GPU, and return its error, or "" if it works.

    The trial is needed because PyTorch also reports CUDA for a card that is too old for it.
    """
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):
            ones = torch.ones(2, 2, device="cuda")
            (ones @ ones).sum().item()
    except RuntimeError as error:
        return str(error).strip().partition("\n")[0] or type(error).__name__
    return ""


@cache
def _note_once(fault: str) -> None:
    """Tell the user that the GPU is not used. The cache keeps the note from being repeated."""
    notify(f"note: using the CPU, because a small product failed on the GPU: {fault}")


def torch_device(device: Device, small: bool = False) -> Literal["cpu", "cuda"]:
    """Resolve a network's `device` setting. If that is `auto`, `LEXREL_DEVICE` decides.

    If both say `auto`, a transformer gets the GPU, provided that it works. A `small` network stays
    on the CPU, where it trains as quickly.
    """
    device = check_device(None if device == "auto" else device)
    if device == "cpu" or (device == "auto" and small):
        return "cpu"
    import torch

    if not torch.cuda.is_available():
        if device == "cuda":
            raise LexrelError("device is cuda, but PyTorch finds no CUDA device")
        return "cpu"
    if fault := _gpu_fault():
        if device == "cuda":
            raise LexrelError(f"device is cuda, but a small product failed on the GPU: {fault}")
        _note_once(fault)
        return "cpu"
    return "cuda"
