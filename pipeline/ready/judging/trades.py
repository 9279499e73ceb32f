"""The term lists of many trades, whose labels owe nothing to WordNet, and the scores on them."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain, combinations
from pathlib import Path

import polars as pl

from lexrel.models.core.storage import TRAINING_PAIRS
from lexrel.ready.model import Distilled, shipped_thesaurus
from lexrel.uses.answers import Answerer
from lexrel.uses.synonyms import find_synonyms
from pipeline.ready.judging.sets import Part, pairs_of
from pipeline.ready.judging.term_lists import proposed_pairs, within
from pipeline.ready.pack import FOLDER

TRADES = Path("data/judged/trades")


@cache
def trade_lists(part: Part) -> dict[str, list[list[str]]]:
    """Return each trade's groups of synonyms, with each lone term as a group of its own."""
    return {
        file.stem: [line.split(", ") for line in file.read_text(encoding="utf-8").splitlines()]
        for file in sorted((TRADES / part).glob("*.txt"))
    }


@cache
def _barred(part: Part) -> set[frozenset[str]]:
    if part == "test":
        # The network is older than these lists, so a few of their pairs are among its own.
        trained = pl.read_parquet(FOLDER / TRAINING_PAIRS, columns=["left", "right"])
        return set(map(frozenset, trained.rows()))
    lists = ([term.lower() for term in chain(*groups)] for groups in trade_lists("test").values())
    return pairs_of("test") | within(lists)


def is_counted(pair: Iterable[str], part: Part) -> bool:
    """A validation pair counts unless a test has it, and a test pair unless it was trained on."""
    return frozenset(map(str.lower, pair)) not in _barred(part)


def labelled_pairs(groups: list[list[str]], finder: Distilled) -> dict[tuple[str, str], bool]:
    """Return a list's synonyms and its other near pairs, each with whether it is of synonyms."""
    synonyms = (pair for group in groups for pair in combinations(sorted(group), 2))
    return proposed_pairs(groups, finder)[1] | dict.fromkeys(synonyms, True)


def trade_grouping(answerer: Answerer, part: Part, least: float | None = None) -> dict[str, float]:
    """Return the precision and the recall of the pairs that `synonyms` merges, over all lists."""
    right = merged = alike = 0
    for groups in trade_lists(part).values():
        found = find_synonyms(answerer, chain(*groups), least).groups
        said, true = ({p for p in within(g) if is_counted(p, part)} for g in (found, groups))
        right, merged, alike = right + len(said & true), merged + len(said), alike + len(true)
    return {"precision": right / max(merged, 1), "recall": right / alike}


def synonyms_by_link(model: Distilled, part: Part) -> dict[str, dict[str, float]]:
    """Score `predict` on the lists' near pairs, apart for those that share a sense in WordNet."""
    lists = (labelled_pairs(groups, model) for groups in trade_lists(part).values())
    truth = {
        pair: alike for each in lists for pair, alike in each.items() if is_counted(pair, part)
    }
    meanings, counts = shipped_thesaurus().meanings, Counter[tuple[str, bool, bool]]()
    for answer in Answerer(model).answers(iter(truth), warn=False):
        left, right = (meanings(term.lower()).synsets for term in (answer.left, answer.right))
        link = "unlinked" if left.keys().isdisjoint(right) else "linked"
        counts[link, truth[answer.left, answer.right], answer.relation == "synonym"] += 1

    def scores(link: str) -> dict[str, float]:
        hits = counts[link, True, True]
        synonyms, said = hits + counts[link, True, False], hits + counts[link, False, True]
        return {"synonyms": synonyms, "recall": hits / synonyms, "precision": hits / said}

    return {link: scores(link) for link in ("linked", "unlinked")}
