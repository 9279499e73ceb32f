"""WordNet 3.0."""
