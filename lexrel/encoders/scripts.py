"""Finds the terms that are written in a script which a transformer has not learnt to read."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from lexrel.encoders.transformer import Transformer

# A script counts as learnt if the vocabulary's tokens hold this many of its letters in all. An
# English vocabulary falls short of it for other scripts, of which it has only the single letters.
_MIN_LETTERS = 500
# A vocabulary of single characters is too small for that count. So it is also enough for a script
# to have this share of the letters that the commonest script has.
_MIN_SHARE = 0.01


def _letters_by_script(text: str) -> Counter[str]:
    """Count letters by their script, taken as the first word of the letter's Unicode name."""
    scripts = Counter[str]()
    for character, count in Counter(unicodedata.normalize("NFKC", text)).items():
        if character.isalpha():
            scripts[re.split("[ -]", unicodedata.name(character, ""))[0]] += count
    return scripts


@lru_cache(maxsize=6)
def _learnt_scripts(tokenizer: Any) -> set[str]:
    """Return the scripts in which the tokenizer's vocabulary has words."""
    scripts = _letters_by_script(tokenizer.decode(list(range(len(tokenizer)))))
    minimum = min(_MIN_LETTERS, _MIN_SHARE * max(scripts.values(), default=0))
    return {script for script, letters in scripts.items() if letters >= minimum}


def _is_mostly_lost(tokenizer: Any, term: str, tokens: list[int]) -> bool:
    """Whether half of the term or more becomes the unknown token, so that it loses its identity."""
    if tokenizer.unk_token_id not in tokens:
        return False
    kept = tokenizer.decode([token for token in tokens if token != tokenizer.unk_token_id])
    return 2 * len(kept.replace(" ", "")) <= len(term.replace(" ", ""))


def unreadable(transformers: Iterable[Transformer], terms: Iterable[str]) -> set[str]:
    """Return the terms that at least one of the transformers cannot read.

    A term is unreadable if most of its letters are of scripts that the vocabulary lacks, or if half
    of it becomes the unknown token.
    """
    distinct, found = list(set(terms)), set[str]()
    if not distinct:
        return found
    for tokenizer in (each.tokenizer for each in transformers):
        encoded = tokenizer(distinct, add_special_tokens=False, split_special_tokens=True)
        for term, tokens in zip(distinct, encoded["input_ids"], strict=True):
            letters = _letters_by_script(term)
            known = sum(letters[script] for script in letters.keys() & _learnt_scripts(tokenizer))
            if 2 * known < letters.total() or _is_mostly_lost(tokenizer, term, tokens):
                found.add(term)
    return found
