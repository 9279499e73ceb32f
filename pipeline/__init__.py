"""The stages of the DVC pipeline: `python -m pipeline <stage>`."""
