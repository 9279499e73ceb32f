"""The training loop and fan-out."""
