"""Filters the answers of `related`, so that no everyday word gets a slur or a sexual term.

WordNet lists such senses for words like bed, dog and queen. `predict` still knows them.
"""

from lexrel.ready.lexicon.senses import Usage
from lexrel.ready.lexicon.thesaurus import Thesaurus

# A word that is less familiar than this is obscure.
_OBSCURE_FAMILIARITY = 0.15


class Propriety:
    """Decides which terms may be offered for one query and relation.

    A sense is called taboo here if it is intimate or offensive.
    """

    def __init__(self, thesaurus: Thesaurus, query: str, relation: str) -> None:
        self._thesaurus, self._usage = thesaurus, thesaurus.senses.usage
        self._query, self._relation = query, relation
        limits = Usage.GROUP, Usage.INTIMATE, Usage.OFFENSIVE
        self._related = {worst: self._related_synsets(worst) for worst in limits}
        # If the query is itself taboo, the neutral words for that sense are offered.
        self._query_is_taboo = self._is_mostly_taboo(query)
        # The nearest vectors to a word for a group of people reflect the prejudices of the training
        # text. So such a query, like a taboo one, gets only terms that the lexicon links to it.
        self._linked_only = self._query_is_taboo or Usage.GROUP in self._usual_usages(query)

    def _related_synsets(self, worst: Usage) -> set[int]:
        """Return the synsets in the relation, using only senses marked no worse than `worst`."""
        meanings = self._thesaurus.meanings(self._query).reweighted(
            lambda synsets: {s: weight for s, weight in synsets.items() if self._usage(s) <= worst}
        )
        return {s for s in meanings.related(self._relation) if self._usage(s) <= worst}

    def _is_linked(self, term: str, worst: Usage) -> bool:
        """Whether the relation leads to the term through senses marked no worse than `worst`."""
        return not self._related[worst].isdisjoint(self._thesaurus.synsets(term))

    def _sense_weights(self, term: str) -> tuple[list[float], list[float]]:
        """Return the weights of the term's taboo senses, and those of its neutral ones."""
        synsets = self._thesaurus.synsets(term).items()
        taboo = [weight for synset, weight in synsets if self._usage(synset) >= Usage.INTIMATE]
        return taboo, [weight for synset, weight in synsets if self._usage(synset) < Usage.INTIMATE]

    def _is_mostly_taboo(self, term: str) -> bool:
        """Whether the term's main sense is taboo, and at least half of all its senses are.

        The second condition is needed because WordNet's counts alone would mark screw.
        """
        taboo, neutral = self._sense_weights(term)
        return len(taboo) >= len(neutral) and max(taboo, default=0) > max(neutral, default=0)

    def _usual_usages(self, term: str) -> set[Usage]:
        return set(map(self._usage, self._thesaurus.meanings(term).usual))

    def _may_demean(self, term: str) -> bool:
        """Whether the term is unfit for a query that is taboo or names a group of people."""
        meanings = self._thesaurus.meanings(term)
        # WordNet's obscure words on such subjects are mostly dated slurs that it does not mark. An
        # obscure name, such as Inuit, is not a dictionary word and so passes.
        if self._thesaurus.is_dictionary_word(term) and meanings.familiarity < _OBSCURE_FAMILIARITY:
            return True
        # WordNet files groups of people beside killers and monsters, and puts stereotypes under
        # them. So only other groups and plain things are offered as siblings and hyponyms.
        usages = set(map(self._usage, self._related[Usage.OFFENSIVE] & meanings.synsets.keys()))
        return self._relation in ("sibling", "hyponym") and not usages & {Usage.PLAIN, Usage.GROUP}

    def allows_from_own_list(self, term: str) -> bool:
        """Whether a term of the user's own list may be offered.

        It may not if it is linked to an everyday query only through a taboo sense.
        """
        is_linked_at_all = self._is_linked(term, Usage.OFFENSIVE)
        return self._query_is_taboo or self._is_linked(term, Usage.GROUP) or not is_linked_at_all

    def allows(self, term: str) -> bool:
        """Whether a term from the built-in word list may be offered."""
        thesaurus, analyses = self._thesaurus, self._thesaurus.meanings(term).analyses
        if any(thesaurus.senses.is_vulgar(analysis.entry) for analysis in analyses):
            return False
        if self._linked_only and self._may_demean(term):
            return False
        taboo, neutral = self._sense_weights(term)
        if self._is_linked(term, Usage.GROUP):
            return not (taboo and (self._linked_only or self._is_mostly_taboo(term)))
        if self._is_linked(term, Usage.OFFENSIVE):
            # A term that also has neutral senses is slang in its taboo one (knocker for breast).
            return self._query_is_taboo and self._is_linked(term, Usage.INTIMATE) and not neutral
        # The lexicon does not link this term, so the network may mean any of its senses.
        if taboo or self._linked_only:
            return False
        # Vectors are prejudiced about many words for persons too. Such guesses are offered only
        # where the lexicon falls short: for antonyms, and for a query that it lacks.
        usages = self._usual_usages(self._query) | self._usual_usages(term)
        is_about_persons = usages & {Usage.PERSON, Usage.GROUP, Usage.OFFENSIVE}
        lexicon_falls_short = self._relation == "antonym" or not thesaurus.synsets(self._query)
        return lexicon_falls_short or not is_about_persons
