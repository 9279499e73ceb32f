"""Packs WordNet, LemmInflect's inflections and breame's spellings for the ready model."""

import math
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from lexrel import sources
from lexrel.files import write_bytes
from lexrel.pairs.wordnet.database import (
    ANTONYM,
    HYPERNYM,
    INSTANCE_OF,
    SIMILAR,
    Sense,
    Synset,
    WordNet,
    read_wordnet,
)
from lexrel.pairs.wordnet.relations import PART_OF, PERSON
from lexrel.pairs.wordnet.words import gloss_counts, is_offensive
from lexrel.ready.lexicon.forms import TAG_CLASSES, Forms, pack_forms
from lexrel.ready.lexicon.senses import FULL, Link, Usage
from lexrel.ready.packing import from_lines, pack
from pipeline.ready.material import usage, web
from pipeline.ready.material.frequency import read_pieces, whole_words
from pipeline.ready.settings import FORMS, SENSES, load_settings

# The adjectives in these WordNet clusters are alternatives, as red and blue are, and not synonyms.
FAMILIES = {"chromatic", "achromatic", "cardinal", "ordinal"}
# The log shares of the rarest word in the vocabulary, and of an everyday one.
_RAREST, _EVERYDAY = -16.5, -9.0
_EVERYDAY_USES = 400
_SLANG = 0.05
# A word needs this familiarity to serve as a neighbour that describes an unknown word.
_FAMILIAR = 0.15


def open_wordnet() -> WordNet:
    """Read WordNet 3.0, downloading it if need be."""
    return read_wordnet(sources.fetch("nltk/wordnet"))


def familiarities(wordnet: WordNet, log_shares: Mapping[str, float]) -> dict[str, float]:
    """Score how familiar each term is, from 0 to 1. The web counts twice as much as WordNet."""
    in_glosses, found = gloss_counts(wordnet), {}
    for term, senses in wordnet.senses.items():
        uses = 2 * sum(sense.tags for sense in senses) + in_glosses[term] + len(senses)
        in_wordnet = min(1.0, math.log(uses) / math.log(_EVERYDAY_USES))
        shares = [log_shares.get(word, _RAREST) for word in term.replace("-", " ").split()]
        on_web = np.clip((min(shares) - _RAREST) / (_EVERYDAY - _RAREST), 0, 1)
        # The vocabulary has no counts for phrases, so a phrase gets a share of its rarest word's.
        found[term] = (2 * float(on_web) * (1 if len(shares) == 1 else 0.4) + in_wordnet) / 3
    return found


def commonness(term: str, senses: list[Sense]) -> list[float]:
    """Return how often each sense of a term is used, as a share of its commonest sense's use."""
    uses = [sense.tags + 1 / sense.rank for sense in senses]
    for number, (synset, _, _) in enumerate(senses):
        # Names of people and insults count less, since they are seldom what a user means.
        if (synset.follow(INSTANCE_OF) and synset.topic == PERSON) or is_offensive(synset):
            uses[number] *= 0.2
        elif term not in synset.words:
            uses[number] *= 0.6
    return [each / max(uses) for each in uses]


def sense_shares(wordnet: WordNet) -> dict[Synset, dict[str, float]]:
    """Return each synset's terms with their `commonness` in it, which is lowered for slang.

    WordNet often lists slang first, so that kale would mostly mean money.
    """
    members: dict[Synset, dict[str, float]] = {synset: {} for synset in wordnet.synsets}
    for term, senses in wordnet.senses.items():
        factors = [_SLANG if usage.is_slang(sense.synset) else 1 for sense in senses]
        shares = np.multiply(commonness(term, senses), factors)
        for sense, share in zip(senses, shares / shares.max(), strict=True):
            members[sense.synset][term] = float(share)
    return members


def _links(synset: Synset) -> Iterator[tuple[Link, Synset]]:
    """Yield the synset's links that the lexicon keeps, each with the synset that it leads to."""
    yield from ((Link.PARENT, target) for target in synset.follow(HYPERNYM, INSTANCE_OF))
    yield from ((Link.WHOLE, target) for target in synset.follow(*PART_OF))
    yield from ((Link.OPPOSITE, target) for target in synset.follow(ANTONYM))
    alike = ("^", "$") if synset.word_class == "a" else ("$",)
    yield from ((Link.ALIKE, target) for target in synset.follow(*alike))
    for head in synset.follow(SIMILAR) if synset.is_satellite else ():
        yield Link.FAMILY if head.words[0] in FAMILIES else Link.HEAD, head


def _columns(rows: set[tuple[int, ...]], width: int) -> np.ndarray:
    """Return the sorted rows as one array for each column."""
    return np.array(sorted(rows), dtype=np.int32).reshape(-1, width).T.copy()


def sense_arrays(
    wordnet: WordNet,
    familiarity: Mapping[str, float],
    common: Mapping[Synset, Mapping[str, float]],
    other_words: Iterable[str] = (),
    look_alikes: Iterable[str] = (),
    neighbours: Mapping[str, list[str]] = {},
) -> dict[str, np.ndarray]:
    """Return the arrays that `lexrel.ready.lexicon.senses.Senses` reads.

    `common` has each synset's terms with their commonness in it. The last three arguments are what
    the functions of the module `web` find.
    """
    terms = sorted(wordnet.senses)
    term_number = {term: number for number, term in enumerate(terms)}
    number = {synset: number for number, synset in enumerate(wordnet.synsets)}
    links: dict[Link, set[tuple[int, ...]]] = {link: set() for link in Link}
    opposites: set[tuple[int, ...]] = set()
    for synset in wordnet.synsets:
        for link, target in _links(synset):
            links[link].add((number[synset], number[target]))
        for symbol, target, joined in synset.pointers:
            if symbol == ANTONYM and joined:
                one, other = (term_number[word.lower()] for word in joined)
                opposites.add((one, other, number[synset], number[target]))
                opposites.add((other, one, number[target], number[synset]))
    usages = usage.sense_usages(wordnet)
    shares = [common[sense.synset][term] for term in terms for sense in wordnet.senses[term]]
    synsets = [number[sense.synset] for term in terms for sense in wordnet.senses[term]]
    return {link.name: _columns(rows, 2) for link, rows in links.items()} | {
        "terms": from_lines(terms),
        "classes": np.array([ord(synset.word_class) for synset in wordnet.synsets], np.uint8),
        "sense_counts": np.array([len(wordnet.senses[term]) for term in terms], np.uint8),
        "synsets": np.array(synsets, np.int32),
        "commonness": np.ceil(FULL * np.sqrt(shares)).astype(np.uint8),
        "familiarity": np.array([round(FULL * familiarity[term]) for term in terms], np.uint8),
        "ordinary": np.isin(terms, list(usage.ordinary_terms(wordnet))),
        "plain": np.array([usage.is_true_word(term, wordnet.senses[term]) for term in terms]),
        "vulgar": np.array([usage.is_vulgar(term, wordnet.senses[term], usages) for term in terms]),
        "usage": np.array([usages[synset] for synset in wordnet.synsets], np.uint8),
        "opposites": _columns(opposites, 4),
        "definitions": from_lines(map(usage.definition, wordnet.synsets)),
        "other_words": from_lines(sorted(other_words)),
        "look_alikes": from_lines(sorted(look_alikes)),
        "neighboured": from_lines(neighbours),
        "neighbours": np.array([[*map(term_number.get, n)] for n in neighbours.values()], np.int32),
    }


def make_forms(wordnet: WordNet) -> bytes:
    """Pack the inflections of WordNet's words, and the American form of each British spelling."""
    from breame.data.spelling_constants import BRITISH_ENGLISH_SPELLINGS
    from lemminflect import getAllInflections

    rows = []
    for word in sorted(filter(str.isalpha, wordnet.senses)):
        classes = {sense.synset.word_class for sense in wordnet.senses[word]}
        inflections = getAllInflections(word)
        # LemmInflect leaves out a participle that equals the past tense.
        for tag, forms in ({"VBN": inflections.get("VBD", ())} | inflections).items():
            if TAG_CLASSES.get(tag) in classes:
                rows += [(word, tag, form) for form in forms if form.isalpha()]
    american = {
        british: spelt
        for british, spelt in sorted(BRITISH_ENGLISH_SPELLINGS.items())
        # A tonne is another weight than a ton, and no spelling of it.
        if (british + spelt).isalpha() and not british.startswith("tonne")
    }
    return pack_forms(rows, american)


def ready_lexicon() -> None:
    """Pack the ready model's senses, inflections and spellings."""
    wordnet, log_shares = open_wordnet(), whole_words(read_pieces(load_settings().base))
    write_bytes(FORMS, packed := make_forms(wordnet))
    forms, vectors, shares = Forms(packed), web.load_vectors(log_shares), sense_shares(wordnet)
    # No intimate or offensive sense is made commoner, or `related` would offer it for the word.
    usages = usage.sense_usages(wordnet)
    inoffensive = {synset: own for synset, own in shares.items() if usages[synset] < Usage.INTIMATE}
    common = shares | web.raise_current_senses(inoffensive, forms, vectors)
    others = web.other_words(log_shares, wordnet.senses, forms, vectors)
    known = {*others, *(w for w in log_shares if forms.lemmas(w)), *wordnet.senses}
    rare = web.look_alikes(known, forms, vectors)
    familiarity = familiarities(wordnet, log_shares)
    plain = {w for w in vectors if w in wordnet.senses and usage.is_true_word(w, wordnet.senses[w])}
    everyday = [word for word in sorted(plain) if familiarity[word] >= _FAMILIAR]
    neighbours = web.web_neighbours(everyday, plain, known, forms, vectors)
    arrays = sense_arrays(wordnet, familiarity, common, others, rare, neighbours)
    write_bytes(SENSES, pack(**arrays))
