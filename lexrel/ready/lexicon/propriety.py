"""Which terms may be suggested for a query, so that no everyday word gets a slur or a sexual one.

WordNet lists such senses for words like bed, dog and queen. They are still answered when asked.
"""

from lexrel.ready.lexicon.meanings import Meanings
from lexrel.ready.lexicon.senses import Usage
from lexrel.ready.lexicon.thesaurus import Thesaurus

# A word that is less familiar than this is obscure.
_OBSCURE = 0.15


class Propriety:
    def __init__(self, thesaurus: Thesaurus, query: str, relation: str) -> None:
        self._thesaurus, self._usage = thesaurus, thesaurus.senses.usage
        meanings = thesaurus.meanings(query)
        self._linked = {
            worst: self._reached(meanings, relation, worst)
            for worst in (Usage.GROUP, Usage.INTIMATE, Usage.OFFENSIVE)
        }
        # If the query is itself intimate or offensive, the plain words for that sense are offered.
        self._asked_for = self._is_delicate(query)
        # The nearest vectors to a word for a group of people reflect the prejudices of the training
        # text, so such a query gets only terms that the lexicon links to it.
        self._lexicon_only = self._asked_for or Usage.GROUP in map(self._usage, meanings.usual)
        # The same holds for many words for persons. Guesses about them are offered only where the
        # lexicon falls short: for antonyms, and for a query that it lacks.
        self._guesses_persons = relation == "antonym" or not meanings.synsets
        self._query_is_of_persons = self._is_of_persons(query)
        # WordNet files a group of people beside killers and monsters, and puts stereotypes under
        # it. So beside and below such a query, only other groups and plain things are offered.
        self._only_groups = self._lexicon_only and relation in ("sibling", "hyponym")

    def _reached(self, meanings: Meanings, relation: str, worst: Usage) -> set[int]:
        """Return the synsets in the relation, using only senses marked no worse than `worst`."""
        readings = [
            reading._replace(
                synsets={s: w for s, w in reading.synsets.items() if self._usage(s) <= worst}
            )
            for reading in meanings.readings
        ]
        reached = Meanings(self._thesaurus.senses, readings).reached(relation)
        return {synset for synset in reached if self._usage(synset) <= worst}

    def _is_linked(self, term: str, worst: Usage) -> bool:
        return not self._linked[worst].isdisjoint(self._thesaurus.meanings(term).synsets)

    def _weights(self, term: str) -> tuple[list[float], list[float]]:
        """Return the weights of the term's intimate or offensive senses, and those of the rest."""
        own = self._thesaurus.meanings(term).synsets.items()
        return (
            [weight for synset, weight in own if self._usage(synset) >= Usage.INTIMATE],
            [weight for synset, weight in own if self._usage(synset) < Usage.INTIMATE],
        )

    def _is_delicate(self, term: str) -> bool:
        """Whether its main sense is intimate or offensive, and half of all its senses are.

        The second condition is needed because WordNet's counts alone would mark screw.
        """
        marked, plain = self._weights(term)
        return len(marked) >= len(plain) and max(marked, default=0) > max(plain, default=0)

    def _is_of_persons(self, term: str) -> bool:
        usages = map(self._usage, self._thesaurus.meanings(term).usual)
        return not {Usage.PERSON, Usage.GROUP, Usage.OFFENSIVE}.isdisjoint(usages)

    def _demeans(self, term: str) -> bool:
        """Whether the term is unfit for a query that is intimate or names a group of people.

        WordNet's obscure words for those are mostly dated slurs, and have no mark. An obscure name,
        such as Inuit, is no slur.
        """
        meanings = self._thesaurus.meanings(term)
        if self._thesaurus.is_plain(term) and meanings.familiarity < _OBSCURE:
            return True
        usages = set(map(self._usage, self._linked[Usage.OFFENSIVE] & meanings.synsets.keys()))
        return self._only_groups and not usages & {Usage.PLAIN, Usage.GROUP}

    def allows_link(self, term: str) -> bool:
        """Whether a term of the user's own list may be offered.

        It may not if it is linked to an everyday query only through an intimate or offensive sense.
        """
        linked_at_all = self._is_linked(term, Usage.OFFENSIVE)
        return self._asked_for or self._is_linked(term, Usage.GROUP) or not linked_at_all

    def allows(self, term: str) -> bool:
        """Whether a term from the built-in word list may be offered."""
        readings = self._thesaurus.meanings(term).readings
        if any(self._thesaurus.senses.is_vulgar(reading.entry) for reading in readings):
            return False
        if self._lexicon_only and self._demeans(term):
            return False
        marked, plain = self._weights(term)
        if self._is_linked(term, Usage.GROUP):
            return not (marked and (self._lexicon_only or self._is_delicate(term)))
        if self._is_linked(term, Usage.OFFENSIVE):
            # A term that also has plain senses is slang in its intimate one (knocker for breast).
            return self._asked_for and self._is_linked(term, Usage.INTIMATE) and not plain
        # Nothing tells in which sense the network takes a word that the lexicon does not link.
        of_persons = self._query_is_of_persons or self._is_of_persons(term)
        return not (marked or self._lexicon_only) and (self._guesses_persons or not of_persons)
