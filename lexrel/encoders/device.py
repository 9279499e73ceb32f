"""Where a network runs."""

import os
from typing import Literal, TypeAlias, cast, get_args

from lexrel.errors import LexrelError
from lexrel.settings import unknown

Device: TypeAlias = Literal["auto", "cpu", "cuda"]


def check_device(device: str | None) -> Device:
    """The device, checked. If none is given, it is that of `LEXREL_DEVICE`, or else `auto`."""
    device = device or os.environ.get("LEXREL_DEVICE") or "auto"
    if device not in get_args(Device):
        raise LexrelError(unknown("device", str(device), list(get_args(Device))))
    return cast(Device, device)


def uses_cuda(device: Device) -> bool:
    import torch

    if device == "cuda" and not torch.cuda.is_available():
        raise LexrelError("device is cuda, but PyTorch finds no CUDA device")
    return device != "cpu" and torch.cuda.is_available()
