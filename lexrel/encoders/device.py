"""Where a network runs."""

import os
import warnings
from functools import cache
from typing import Literal, TypeAlias, cast, get_args

from lexrel.errors import LexrelError
from lexrel.progress import notify
from lexrel.settings import unknown

Device: TypeAlias = Literal["auto", "cpu", "cuda"]


def check_device(device: str | None) -> Device:
    """The device, checked. If none is given, it is that of `LEXREL_DEVICE`, or else `auto`."""
    device = device or os.environ.get("LEXREL_DEVICE") or "auto"
    if device not in get_args(Device):
        raise LexrelError(unknown("device", str(device), list(get_args(Device))))
    return cast(Device, device)


@cache
def _gpu_fault() -> str:
    """Why a small product fails on the GPU, or "" if it works.

    PyTorch also reports CUDA for a card that is too old for its kernels.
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
    notify(f"note: using the CPU, because a small product failed on the GPU: {fault}")


def torch_device(device: Device, small: bool = False) -> Literal["cpu", "cuda"]:
    """The device that a network runs on. `LEXREL_DEVICE` decides for one whose own is `auto`.

    If both say `auto`, a transformer gets a working GPU. A `small` network stays on the CPU, where
    it trains as quickly.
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
