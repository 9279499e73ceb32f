"""How common a word is, going by a SentencePiece vocabulary that was learnt from the web."""

import json
import math
import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from lexrel.encoders.hub import locate

WORD_START = "▁"
# A piece is taken for a name if it is this many times commoner with capitals.
_NAME_RATIO = 12


class Piece(NamedTuple):
    """A word piece, with the log of its share of all pieces in text."""

    log_share: float
    # The piece's row in the network's embedding table, for its usual letter case.
    row: int


def read_pieces(model: str) -> dict[str, Piece]:
    """Return the ASCII pieces of a model's vocabulary in lower case, the commonest first."""
    tokenizer = json.loads((locate(model)[0] / "tokenizer.json").read_bytes())
    casings = defaultdict(list)
    for row, (text, score) in enumerate(tokenizer["model"]["vocab"]):
        if score and re.fullmatch(f"{WORD_START}?[!-~]*", text):
            handicap = 0 if text == text.lower() else math.log(_NAME_RATIO)
            casings[text.lower()].append((score - handicap, row))
    pieces = {
        text: Piece(float(np.logaddexp.reduce([score for score, _ in found])), max(found)[1])
        for text, found in casings.items()
    }
    return dict(sorted(pieces.items(), key=lambda item: -item[1].log_share))


def whole_words(pieces: dict[str, Piece]) -> dict[str, float]:
    """Return the log share of each piece of letters that starts a word, without its marker."""
    starting = (item for item in pieces.items() if re.fullmatch(f"{WORD_START}[a-z]+", item[0]))
    return {text[1:]: piece.log_share for text, piece in starting}
