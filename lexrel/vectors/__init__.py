"""The vector table: sources, file formats and unknown words."""
