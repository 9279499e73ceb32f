"""Which terms may be suggested for a query, so that no everyday word gets a slur or a sexual one.

WordNet lists such senses for words like bed, dog and queen. They are still answered when asked.
"""

from lexrel.ready.lexicon.meanings import Meanings
from lexrel.ready.lexicon.senses import Usage
from lexrel.ready.lexicon.thesaurus import Thesaurus


class Propriety:
    def __init__(self, thesaurus: Thesaurus, query: str, relation: str) -> None:
        self._thesaurus, self._usage = thesaurus, thesaurus.senses.usage
        meanings = thesaurus.meanings(query)
        self._linked = {
            worst: self._reached(meanings, relation, worst)
            for worst in (Usage.GROUP, Usage.INTIMATE, Usage.OFFENSIVE)
        }
        # Who asks about such a word gets its plain synonyms too.
        self._asked_for = self._is_delicate(query)
        # The neighbours of a word for a group of people are the prejudices of the training text.
        self._lexicon_only = self._asked_for or Usage.GROUP in map(self._usage, meanings.usual)
        # So are many of any person's. But the lexicon lacks new words, and opposites of persons.
        self._guesses_persons = relation == "antonym" or not meanings.own
        self._query_is_of_persons = self._is_of_persons(query)

    def _reached(self, meanings: Meanings, relation: str, worst: Usage) -> set[int]:
        """The synsets in the relation, going by senses that are marked no worse than `worst`."""
        readings = [
            reading._replace(
                synsets={s: w for s, w in reading.synsets.items() if self._usage(s) <= worst}
            )
            for reading in meanings.readings
        ]
        reached = Meanings(self._thesaurus.senses, readings).reached(relation)
        return {synset for synset in reached if self._usage(synset) <= worst}

    def _is_linked(self, term: str, worst: Usage) -> bool:
        return not self._linked[worst].isdisjoint(self._thesaurus.meanings(term).own)

    def _weights(self, term: str) -> tuple[list[float], list[float]]:
        """How common its intimate and offensive senses are, and how common the others."""
        own = self._thesaurus.meanings(term).own.items()
        return (
            [weight for synset, weight in own if self._usage(synset) >= Usage.INTIMATE],
            [weight for synset, weight in own if self._usage(synset) < Usage.INTIMATE],
        )

    def _is_delicate(self, term: str) -> bool:
        """Whether its main sense is intimate or offensive, and half of all its senses are.

        WordNet's counts alone would make screw such a word.
        """
        marked, plain = self._weights(term)
        return len(marked) >= len(plain) and max(marked, default=0) > max(plain, default=0)

    def _is_of_persons(self, term: str) -> bool:
        usages = map(self._usage, self._thesaurus.meanings(term).usual)
        return not {Usage.PERSON, Usage.GROUP, Usage.OFFENSIVE}.isdisjoint(usages)

    def allows_link(self, term: str) -> bool:
        """False if the two are related only in a delicate sense, which the query seldom has."""
        linked_at_all = self._is_linked(term, Usage.OFFENSIVE)
        return self._asked_for or self._is_linked(term, Usage.GROUP) or not linked_at_all

    def allows(self, term: str) -> bool:
        """Whether lexrel may suggest the term by itself, and not from a list of the user's."""
        readings = self._thesaurus.meanings(term).readings
        if any(self._thesaurus.senses.is_vulgar(reading.entry) for reading in readings):
            return False
        marked, plain = self._weights(term)
        if self._is_linked(term, Usage.GROUP):
            return not (marked and (self._lexicon_only or self._is_delicate(term)))
        if self._is_linked(term, Usage.OFFENSIVE):
            # An everyday word is slang in its intimate sense, as knocker is for breast.
            return self._asked_for and self._is_linked(term, Usage.INTIMATE) and not plain
        # Nothing tells in which sense the network takes a word that the lexicon does not link.
        of_persons = self._query_is_of_persons or self._is_of_persons(term)
        return not (marked or self._lexicon_only) and (self._guesses_persons or not of_persons)
