"""Which of WordNet's senses offend, or are too intimate to offer for an everyday word."""

import re
from collections.abc import Mapping

from lexrel.pairs.wordnet.database import INSTANCE_OF, USAGE, Sense, Synset, WordNet
from lexrel.pairs.wordnet.relations import PERSON
from lexrel.pairs.wordnet.words import gloss_counts, is_offensive, is_offensive_word
from lexrel.ready.lexicon.senses import Usage

# The lexicographer files of animals and plants, whose glosses speak of sex as biology does.
_NATURE = (5, 20)
# These senses, given as (word, class, rank), are intimate, and so are all their hyponyms.
_INTIMATE_ROOTS = (
    ("copulate", "v", 1),
    ("sexual activity", "n", 1),
    ("sexual desire", "n", 1),
    ("genitalia", "n", 1),
    ("gonad", "n", 1),
    ("semen", "n", 1),
    ("mammary gland", "n", 1),
    ("buttocks", "n", 1),
    ("excrete", "v", 1),
    ("body waste", "n", 1),
    ("homosexual", "n", 1),
    ("pervert", "n", 1),
    ("libertine", "n", 1),
)
_INTIMATE_GLOSS = re.compile(
    r"\b(?:(?:homo)?sexual(?! reprod| char)|sexually(?! matur)|(?:have|having|promiscuous) sex"
    r"|sex acts?|erotic\w*|promiscu\w+|prostitut\w+|pornograph\w+|lust(?:ful)?|lewd\w*"
    r"|lascivious\w*|orgasm|copulat\w+|masturbat\w+|penis|vagina)\b"
)
# Some glosses say in these words that a sense is abusive, though it has no usage pointer.
_ABUSIVE_GLOSS = re.compile(
    r"\b(?:considered|now|often) (?:offensive|derogatory)|\bterms? of (?:abuse|contempt)"
)
_FOR_A_WOMAN = re.compile(r"^(?:\S+ ){0,10}(?:wom[ae]n|girl)\b")
# Swear words, insults and dated names that WordNet leaves unmarked, and words built on them.
_UNMARKED_VULGAR = re.compile(
    r"(?<!cu)shit(?!tah|tim)|fuck|cunt|bitch|^colou?red$"
    r"|\b(?:piss(?:e[dr])?|wank(?:er)?|arse|crap(?:py|per)?|b[ao]llocks?|bimbo|boner|fatso)\b"
    r"|^(?:g[iy]p|prickteaser|redneck|skank|deaf-and-dumb|deaf-mute)$"
    r"|^(?:hindoo|moslem|m[ou]hamm[ae]dan|jewess|nipponese|asiatic|jihadist)\b"
    r"|\b(?:dumb|jack|smart|bad|half|kick)[ -]?ass(?:ed)?\b"
)
_GROUP_GLOSS = re.compile(
    r"\b(?:of gender|the opposite sex|af(?:flict|fect)ed with|two races|racial)\b"
)
_OF_WOMEN = re.compile(r"^\((?:used |especially )?of (?:a )?(?:wom[ae]n|girl)")
# The lexicographer file of adjectives that pertain to a noun, such as Mexican.
_PERTAINING = 1
_INFORMAL_USAGES = {"slang", "colloquialism"}
_INFORMAL_GLOSS = re.compile(r"\bslang\b|\binformal terms?\b")
# A word is an everyday one if the glosses use it in lower case this often.
_ORDINARY_USES = 3


def definition(synset: Synset) -> str:
    """Return the gloss without its examples and later remarks."""
    return synset.gloss.partition(";")[0]


def is_slang(synset: Synset) -> bool:
    """Whether the gloss calls the sense slang. A usage pointer may hold for only one word."""
    return bool(_INFORMAL_GLOSS.search(definition(synset)))


def _is_informal(synset: Synset) -> bool:
    usages = {word for usage in synset.follow(USAGE) for word in usage.words}
    return bool(usages & _INFORMAL_USAGES) or is_slang(synset)


def _is_abuse(synset: Synset, wordnet: WordNet) -> bool:
    """Whether it is an insult to a person, going by its gloss or by the words that it holds."""
    if synset.topic != PERSON or synset.follow(INSTANCE_OF):
        return False
    words = [word.lower() for word in synset.words]
    slurs = sum(is_offensive_word(word, wordnet.senses[word]) for word in words)
    return bool(
        (len(words) > 1 and 2 * slurs >= len(words))
        or _ABUSIVE_GLOSS.search(synset.gloss)
        or (_FOR_A_WOMAN.search(definition(synset)) and _is_informal(synset))
    )


def _names_a_group(synset: Synset) -> bool:
    """Whether the sense names a group of people, going by its capital letter or by its gloss."""
    is_named = synset.words[0][0].isupper() and not synset.follow(INSTANCE_OF)
    of_people = synset.topic in (PERSON, _PERTAINING)
    return (is_named and of_people) or bool(_GROUP_GLOSS.search(definition(synset)))


def _senses(wordnet: WordNet, *named: tuple[str, str, int]) -> set[Synset]:
    """Return the synsets of senses that are given as (word, class, rank)."""
    return {
        sense.synset
        for word, word_class, rank in named
        for sense in wordnet.senses.get(word, ())
        if (sense.synset.word_class, sense.rank) == (word_class, rank)
    }


def sense_usages(wordnet: WordNet) -> dict[Synset, Usage]:
    """Classify each synset: as offensive, intimate, about a group or a person, or plain."""
    intimate_roots = _senses(wordnet, *_INTIMATE_ROOTS)
    unpleasant = _senses(wordnet, ("unpleasant woman", "n", 1))

    def usage(synset: Synset) -> Usage:
        lineage, defined = {synset, *synset.ancestors()}, definition(synset)
        intimate = bool(lineage & intimate_roots) or (
            synset.topic not in _NATURE and bool(_INTIMATE_GLOSS.search(defined))
        )
        # Slang for sex or for the body is coarse, whether WordNet says so or not.
        coarse = intimate and _is_informal(synset)
        if coarse or is_offensive(synset) or lineage & unpleasant or _is_abuse(synset, wordnet):
            return Usage.OFFENSIVE
        if intimate:
            return Usage.INTIMATE
        if _names_a_group(synset):
            return Usage.GROUP
        is_person = synset.topic == PERSON and not synset.follow(INSTANCE_OF)
        return Usage.PERSON if is_person or _OF_WOMEN.search(defined) else Usage.PLAIN

    return {synset: usage(synset) for synset in wordnet.synsets}


def is_vulgar(term: str, senses: list[Sense], usages: Mapping[Synset, Usage]) -> bool:
    """Whether the term is so offensive that `related` never offers it.

    One offensive sense is not enough: skirt has one, and is not vulgar.
    """
    offensive = [usages[sense.synset] is Usage.OFFENSIVE for sense in senses]
    return all(offensive) or is_offensive_word(term, senses) or bool(_UNMARKED_VULGAR.search(term))


def is_true_word(term: str, senses: list[Sense]) -> bool:
    """Whether the term has a vowel and a sense in lower case, unlike a name or an abbreviation."""
    return bool(re.search("[aeiouy]", term)) and any(term in s.synset.words for s in senses)


def ordinary_terms(wordnet: WordNet) -> set[str]:
    """Return the everyday words, as against names and abbreviations: ram is one, and dna is not."""
    in_glosses = gloss_counts(wordnet)
    return {
        term
        for term, senses in wordnet.senses.items()
        if re.search("[aeiouy]", term)
        and in_glosses[term] + sum(s.tags for s in senses if term in s.synset.words)
        >= _ORDINARY_USES
    }
