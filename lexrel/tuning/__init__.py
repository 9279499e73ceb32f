"""Search over any model's settings."""
