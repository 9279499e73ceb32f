"""Keeps the libraries that lexrel uses from reporting on its users."""

import os

# Each library reads its variable once, as it is imported, and child processes inherit them.
OPT_OUTS = (
    # onnxruntime would store a device id in the user's home, and send events to Microsoft.
    "ORT_DISABLE_TELEMETRY",
    # The Hugging Face libraries would describe the user's setup along with each download.
    "HF_HUB_DISABLE_TELEMETRY",
)


def turn_off() -> None:
    """Opt out of the libraries' telemetry. It must be called before they are imported."""
    os.environ.update(dict.fromkeys(OPT_OUTS, "1"))
