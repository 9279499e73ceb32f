"""The names and places of the models that come with the package."""

from pathlib import Path

READY = Path(__file__).parent
NAMES = DISTILLED, FUSION, MULTILINGUAL = "distilled", "fusion", "multilingual"
# The words that fusion was trained on, with their vectors, as a `WordIndex`.
WORD_INDEX = "words.safetensors"
# The map that `export` learns from fusion's pairs. It is shipped, since learning takes a minute.
SPECIALISATION = "specialisation.npz"
