"""Finds which of WordNet's words are everyday, inoffensive ones, and in which senses."""

import math
import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import TypeAlias

from lexrel.pairs.wordnet.database import USAGE, Sense, Synset, WordNet

# For each synset, how surely each of its words calls it to mind, from 0 to 1.
Salience: TypeAlias = dict[Synset, dict[str, float]]

# A word counts as fully familiar from this many uses on.
FAMILIAR_USES = 40

# One or two words in lower case, with a vowel, which rules out most abbreviations.
PLAIN = re.compile(r"(?=.*[aeiouy])[a-z]{2,}(?:[ -][a-z]{2,})?")
OFFENSIVE_USAGES = {"ethnic slur", "disparagement", "derogation", "obscenity"}
OFFENSIVE_GLOSS = re.compile(
    r"\b(?:offensive|derogatory|disparaging|pejorative|obscene|vulgar|insulting)\)? "
    r"(?:terms?|names?|words?|slang)|\((?:ethnic slur|offensive|derogatory|pejorative)"
)
# Offensive today, alone or in the pairs that WordNet gives them, though it does not mark them.
UNMARKED_SLURS = re.compile(
    r"\b(?:negro|mulatto|g[iy]psy|squaw|retard|cripple|midget|mongol|spastic|whore|slut|harlot"
    r"|niggard|colou?red (?:person|people)|half-?breed|oriental|imbecile|moron|cretin|siss[iy]"
    r"|cum\b|god-?dam|gay\b|homosexual|(?:white|black) (?:wo)?man)"
)


def gloss_counts(wordnet: WordNet) -> Counter[str]:
    """Count words in the glosses, since the sense-tagged texts are too small to rank them."""
    counts: Counter[str] = Counter()
    for synset in wordnet.synsets:
        tokens = re.findall(r"[\w'-]+", synset.gloss)
        counts.update(tokens)
        counts.update(filter(wordnet.senses.__contains__, map(" ".join, pairwise(tokens))))
    return counts


def salience(wordnet: WordNet) -> Salience:
    """Score each everyday word in each sense, by the word's familiarity and the sense's share."""
    in_glosses = gloss_counts(wordnet)
    found: Salience = defaultdict(dict)
    for word, senses in wordnet.senses.items():
        tags = sum(sense.tags for sense in senses)
        uses = 1.5 + 2 * tags + in_glosses[word]
        if not _is_plain(word, tags, in_glosses[word]) or is_offensive_word(word, senses):
            continue
        familiarity = min(1.0, math.log(uses) / math.log(FAMILIAR_USES))
        if " " in word:
            familiarity *= 0.75
        weights = [sense.tags + 1 / math.sqrt(sense.rank) for sense in senses]
        # An inflected form is mostly used as such, which the tags of its own senses don't show.
        total = sum(weights) + _inflected_uses(word, wordnet)
        for (synset, _, _), weight in zip(senses, weights, strict=True):
            if _is_common_sense(word, synset):
                found[synset][word] = familiarity * math.sqrt(weight / total)
    return dict(found)


def filter_by_salience(words: Salience, threshold: float) -> Salience:
    """Keep the words whose salience is at least `threshold`, and the synsets that have any."""
    return {
        synset: clear
        for synset, scores in words.items()
        if (clear := {word: score for word, score in scores.items() if score >= threshold})
    }


def _is_plain(word: str, tags: int, in_glosses: int) -> bool:
    """Whether the word is a content word, given its counts in tagged texts and glosses."""
    abbreviation = len(word) == 2 and tags < 20
    # "are" is in WordNet only as a unit of area, yet it fills the glosses.
    function_word = in_glosses > 150 * (tags + 1)
    return bool(PLAIN.fullmatch(word)) and not abbreviation and not function_word


def _is_common_sense(word: str, synset: Synset) -> bool:
    """Whether the word, in this sense, is neither a name, a numeral, a clipping nor an insult."""
    clipped = len(word) <= 3 and synset.word_class == "n" and synset.words[0] != word
    if clipped and synset.words[0].startswith(word):
        return False
    numeral = any(other.isdigit() for other in synset.words)
    return word in synset.words and not numeral and not is_offensive(synset)


def _inflected_uses(word: str, wordnet: WordNet) -> float:
    """Estimate how often the word is used as a form of another word, as `arms` is of `arm`."""
    ending = re.search("(?<!s)s$|ed$|ing$", word)
    if not ending:
        return 0
    stem = word[: ending.start()]
    bases = [stem] if ending[0] == "s" else [stem, stem + "e", stem[:-1]]
    classes = "nv" if ending[0] == "s" else "v"
    senses = [sense for base in bases for sense in wordnet.senses.get(base, [])]
    return 0.1 * sum(sense.tags for sense in senses if sense.synset.word_class in classes)


def is_offensive_word(word: str, senses: list[Sense]) -> bool:
    """Whether to leave a word out as offensive, in all of its senses.

    A common word such as "queen" stays if its offensive senses are not its first ones.
    """
    ranks = [sense.rank for sense in senses if is_offensive(sense.synset)]
    attested = sum(sense.tags for sense in senses) >= 10
    return bool(UNMARKED_SLURS.search(word) or (ranks and (min(ranks) == 1 or not attested)))


def is_offensive(synset: Synset) -> bool:
    """Whether WordNet marks the synset as offensive, by a usage pointer or in its gloss."""
    usages = {word for usage in synset.follow(USAGE) for word in usage.words}
    return bool(usages & OFFENSIVE_USAGES or OFFENSIVE_GLOSS.search(synset.gloss))
