"""The term lists that `synonyms` is asked to group, and the scores on them.

They are a catalogue, a query log, and the "trades": a list for each of many subjects, such as
gardening or law, whose labels owe nothing to WordNet.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import cache
from itertools import chain, combinations
from pathlib import Path
from statistics import mean
from typing import Any, TypeAlias

from lexrel.ready.lexicon.matching import MISSPELLING
from lexrel.ready.model import Distilled, shipped_thesaurus
from lexrel.uses.answers import Answerer
from lexrel.uses.synonyms import find_synonyms
from pipeline.ready.evaluation.sets import Part, evaluation_pairs, gold_groups, read_by_kind
from pipeline.ready.pack import shipped_training_pairs

TRADES = Path("data/judged/trades")
# A list as its groups of synonyms. A term with no synonym is a group of its own.
Groups: TypeAlias = list[list[str]]
# For each pair, whether its terms are synonyms.
SynonymLabels: TypeAlias = dict[tuple[str, str], bool]


def pairs_within(groups: Iterable[Sequence[str]]) -> set[frozenset[str]]:
    """Return every unordered pair of terms that share a group."""
    return {frozenset(pair) for group in groups for pair in combinations(group, 2)}


@cache
def trade_lists(part: Part) -> dict[str, Groups]:
    """Return each trade's list, by the trade's name."""
    return {
        file.stem: [line.split(", ") for line in file.read_text(encoding="utf-8").splitlines()]
        for file in sorted((TRADES / part).glob("*.txt"))
    }


@cache
def _excluded_pairs(part: Part) -> set[frozenset[str]]:
    if part == "test":
        # The network is older than the trades' lists, so it trained on a few of their pairs.
        return shipped_training_pairs()
    lists = ([term.lower() for term in chain(*groups)] for groups in trade_lists("test").values())
    return evaluation_pairs("test") | pairs_within(lists)


def is_counted(pair: Iterable[str], part: Part) -> bool:
    """Whether a pair may be used: for validation if no test has it, for a test if it is unseen."""
    return frozenset(map(str.lower, pair)) not in _excluded_pairs(part)


def proposed_pairs(groups: Groups, model: Distilled) -> tuple[list[str], SynonymLabels]:
    """Return a list's terms in lower case, and the pairs that the model would consider merging.

    Misspelt terms are left out of both.
    """
    terms, synonyms = sorted(chain(*groups)), pairs_within(groups)
    misspelt = {variant.short for variant in model.variants(terms) if variant.kind == MISSPELLING}
    terms = [term for number, term in enumerate(terms) if number not in misspelt]
    lowered = [term.lower() for term in terms]
    proposed = model.candidate_pairs(lowered).may_merge if len(terms) > 1 else ()
    pairs = sorted((terms[min(pair)], terms[max(pair)]) for pair in proposed)
    return lowered, {pair: frozenset(pair) in synonyms for pair in pairs}


def labelled_pairs(groups: Groups, model: Distilled) -> SynonymLabels:
    """Return all of a list's synonyms, and the other pairs that the model would consider."""
    synonyms = (pair for group in groups for pair in combinations(sorted(group), 2))
    return proposed_pairs(groups, model)[1] | dict.fromkeys(synonyms, True)


def _precision_and_recall(merged: Set[object], synonyms: Set[object]) -> dict[str, Any]:
    right = len(merged & synonyms)
    return {"precision": right / max(len(merged), 1), "recall": right / len(synonyms)}


def grouping_scores(
    answerer: Answerer, name: str, part: Part, min_probability: float | None
) -> dict[str, Any]:
    """Score the pairs that `synonyms` merges in the catalogue or the query log.

    The log also gets a recall for each kind of variant, such as misspellings or acronyms.
    """
    groups = gold_groups(name, part)
    found = find_synonyms(answerer, sorted(chain(*groups)), min_probability).groups
    excluded = evaluation_pairs("test") if part == "validation" else set()
    merged = pairs_within(found) - excluded
    scores = _precision_and_recall(merged, pairs_within(groups) - excluded)
    if name == "log":
        hits = defaultdict[str, list[bool]](list)
        for term, variants in read_by_kind(name, part).items():
            for kind, others in variants.items():
                hits[kind] += [frozenset((term, other)) in merged for other in others]
        scores["recall_by_kind"] = {kind: mean(each) for kind, each in hits.items()}
    return scores


def trade_scores(answerer: Answerer, part: Part, min_probability: float | None) -> dict[str, Any]:
    """Score the pairs that `synonyms` merges, over all the trades' lists together."""
    merged, synonyms = set(), set()
    for trade, groups in trade_lists(part).items():
        found = find_synonyms(answerer, chain(*groups), min_probability).groups
        merged |= {(trade, pair) for pair in pairs_within(found) if is_counted(pair, part)}
        synonyms |= {(trade, pair) for pair in pairs_within(groups) if is_counted(pair, part)}
    return _precision_and_recall(merged, synonyms)


def scores_by_link(model: Distilled, part: Part) -> dict[str, dict[str, float]]:
    """Score `predict` on the trades' pairs, separately for those that share a sense in WordNet."""
    labels: SynonymLabels = {}
    for groups in trade_lists(part).values():
        labels |= labelled_pairs(groups, model)
    pairs = (pair for pair in labels if is_counted(pair, part))
    meanings = shipped_thesaurus().meanings
    synonyms, predicted, right = Counter[str](), Counter[str](), Counter[str]()
    for answer in Answerer(model).answers(pairs, warn=False):
        one, other = (meanings(term.lower()).synsets for term in (answer.left, answer.right))
        link = "unlinked" if one.keys().isdisjoint(other) else "linked"
        synonyms[link] += labels[answer.left, answer.right]
        if answer.relation == "synonym":
            predicted[link] += 1
            right[link] += labels[answer.left, answer.right]
    return {
        link: {
            "synonyms": synonyms[link],
            "recall": right[link] / synonyms[link],
            "precision": right[link] / predicted[link],
        }
        for link in ("linked", "unlinked")
    }
