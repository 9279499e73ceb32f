"""The ready model: its network, its lexicon, how they are weighed, and its files."""
