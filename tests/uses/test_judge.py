"""`related` and `synonyms` work with any judge, here one that looks its answers up."""

from itertools import combinations

import numpy as np

from lexrel.ready.candidates import CandidatePairs
from lexrel.ready.lexicon.sense_choice import Sense
from lexrel.ready.model import shipped_thesaurus
from lexrel.uses.answers import Answerer
from lexrel.uses.related import find_related
from lexrel.uses.synonyms import find_synonyms

ALIKE = {("couch", "sofa"): 0.9, ("settee", "sofa"): 0.7, ("light", "lamp"): 0.95}


class TableJudge:
    labels, fine_labels = ("other", "synonym"), ()
    ignores_case, merge_probability = True, 0.8
    thesaurus = property(lambda _: shipped_thesaurus())

    def probabilities(self, pairs, fine, word_class):
        alike = [ALIKE.get(pair, ALIKE.get(pair[::-1], 0.0)) for pair in pairs]
        rows = np.array([[1 - p, p] for p in alike])
        return rows, rows.argmax(axis=1), ["model"] * len(pairs)

    def candidates(self, query):
        return ["lamp", "settee", "couch"]

    def candidate_pairs(self, terms):
        return CandidatePairs(dict.fromkeys(combinations(range(len(terms)), 2), True))

    def variants(self, terms):
        return []

    def sense_chooser(self, term, relation, word_class):
        return lambda _: Sense()

    def interchangeability(self, left, right):
        return 0.5 if "light" in (left, right) else 1.0

    def without_repeats(self, query, found, kept):
        return found

    def foreign_word(self, terms):
        return None

    def unreadable(self, terms):
        return set()


def test_related_keeps_the_judges_candidates_in_the_relation_the_likeliest_first():
    found = find_related(Answerer(TableJudge()), "sofa", "synonym", 5, None, None, False)
    assert [(each.right, each.probability) for each in found] == [("couch", 0.9), ("settee", 0.7)]


def test_synonyms_goes_by_the_judges_limit_and_by_what_it_thinks_safe_to_swap():
    terms = ["sofa", "lamp", "settee", "light", "couch"]
    assert find_synonyms(Answerer(TableJudge()), terms, None, False).groups == [["sofa", "couch"]]
