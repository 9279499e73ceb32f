"""Which terms are written in a script that a transformer has not learnt to read."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from lexrel.encoders.transformer import Transformer

# A vocabulary that has this many letters of a script, over all its tokens, holds words in it. An
# English one has little more than the alphabets of other scripts.
_LEAST_LETTERS = 500
# In a vocabulary of single characters, a script needs only this share of the commonest's letters.
_LEAST_SHARE = 0.01


def _letters_by_script(text: str) -> Counter[str]:
    scripts = Counter[str]()
    for sign, count in Counter(unicodedata.normalize("NFKC", text)).items():
        if sign.isalpha():
            scripts[re.split("[ -]", unicodedata.name(sign, ""))[0]] += count
    return scripts


@lru_cache(maxsize=6)
def _learnt_scripts(tokenizer: Any) -> set[str]:
    scripts = _letters_by_script(tokenizer.decode(list(range(len(tokenizer)))))
    least = min(_LEAST_LETTERS, _LEAST_SHARE * max(scripts.values(), default=0))
    return {script for script, letters in scripts.items() if letters >= least}


def _is_mostly_lost(tokenizer: Any, term: str, tokens: list[int]) -> bool:
    """Whether half of the term becomes the unknown token, so that two such terms look like one."""
    if tokenizer.unk_token_id not in tokens:
        return False
    kept = tokenizer.decode([token for token in tokens if token != tokenizer.unk_token_id])
    return 2 * len(kept.replace(" ", "")) <= len(term.replace(" ", ""))


def unreadable(transformers: Iterable[Transformer], terms: Iterable[str]) -> set[str]:
    """Return the terms whose script or characters are lacking in one of the vocabularies."""
    distinct, found = list(set(terms)), set[str]()
    for tokenizer in (each.tokenizer for each in transformers if distinct):
        encoded = tokenizer(distinct, add_special_tokens=False, split_special_tokens=True)
        for term, tokens in zip(distinct, encoded["input_ids"], strict=True):
            letters = _letters_by_script(term)
            read = sum(letters[script] for script in letters.keys() & _learnt_scripts(tokenizer))
            if 2 * read < letters.total() or _is_mostly_lost(tokenizer, term, tokens):
                found.add(term)
    return found
