"""Commands that are not stages, but run DVC on the graph or on a copy of it."""
