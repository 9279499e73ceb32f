"""Word vectors: the table that holds them, their sources and files, and unknown words."""
