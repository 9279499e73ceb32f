"""Which terms are written in characters that a transformer's tokenizer lacks."""

from collections.abc import Iterable

from lexrel.encoders.transformer import Transformer


def unreadable(transformers: Iterable[Transformer], terms: Iterable[str]) -> set[str]:
    """Return the terms of which one of the transformers gets no more than half of the characters.

    It gets one token for all the others, so that two such terms look like one and the same.
    """
    distinct, found = list(set(terms)), set[str]()
    for tokenizer in (each.tokenizer for each in transformers if distinct):
        encoded = tokenizer(distinct, add_special_tokens=False, split_special_tokens=True)
        for term, tokens in zip(distinct, encoded["input_ids"], strict=True):
            if tokenizer.unk_token_id in tokens:
                kept = tokenizer.decode([t for t in tokens if t != tokenizer.unk_token_id])
                if 2 * len(kept.replace(" ", "")) <= len(term.replace(" ", "")):
                    found.add(term)
    return found
