"""Chooses each term's parent under the user's corrections, and lists the choices for review."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from lexrel.errors import LexrelError
from lexrel.progress import first_few, notify
from lexrel.uses.review import ReviewRow
from lexrel.uses.taxonomy.duplicates import Duplicates
from lexrel.uses.taxonomy.forest import best_forest
from lexrel.uses.taxonomy.model.shortlist import ParentProbabilities
from lexrel.uses.taxonomy.old_tree import EdgeLabels, Parents, ancestors

# The review lists a parent that was not chosen if it has at least this probability.
_NEAR_MISS = 0.1
# When parents are rejected, the others are divided by the probability that remains, but by no less
# than this. A smaller remainder would only magnify noise.
_MIN_REMAINDER = 0.02


def _with_edges(old: Parents, chosen: Mapping[int, int]) -> Parents:
    return {**old, **{term: [parent, *old.get(term, ())] for term, parent in chosen.items()}}


def _best_parents(
    probabilities: ParentProbabilities, old: Parents, required: Parents
) -> dict[int, int]:
    """Return the likeliest forest that keeps the `old` edges and, where it can, the `required`."""
    # A required edge outweighs any sum of probabilities, and an old edge any sum of required ones.
    heavy = len(probabilities) + 1
    weights = {term: {parents[0]: 2.0 * heavy**2} for term, parents in old.items() if parents}
    weights |= probabilities
    for term, parents in required.items():
        weights[term] = {parent: heavy + probabilities[term].get(parent, 0) for parent in parents}
    return {term: parent for term, parent in best_forest(weights).items() if term in probabilities}


def choose_parents(
    terms: Sequence[str], probabilities: ParentProbabilities, old: Parents, corrections: EdgeLabels
) -> dict[int, int]:
    """Return the best parents for the terms of `probabilities` that close no cycle with `old`.

    A correction with the label `hypernym` requires an edge, and any other rejects it.
    `probabilities` is changed in place to agree with the corrections.
    """
    required, rejected = defaultdict(list), defaultdict[int, float](float)
    for (term, parent), label in corrections.items():
        if label == "hypernym":
            required[term].append(parent)
        else:
            rejected[term] += probabilities[term].pop(parent, 0)
    for term, lost in rejected.items():
        remainder = max(1 - lost, _MIN_REMAINDER)
        probabilities[term] = {n: min(p / remainder, 1) for n, p in probabilities[term].items()}
    chosen = _best_parents(probabilities, old, required)
    if several := [term for term, parents in required.items() if len(parents) > 1]:
        named = first_few([terms[term] for term in several])
        notify(f"note: of the hypernyms that are given, only one is the parent of each of: {named}")
        # Of a term's required parents, one that is an ancestor of another gives way.
        tree = _with_edges(old, chosen)
        for term in several:
            higher = {above for parent in required[term] for above in ancestors(tree, parent)}
            required[term] = [parent for parent in required[term] if parent not in higher]
        chosen = _best_parents(probabilities, old, required)
    # The forest has only each old term's first parent, so a moved term may still be below itself.
    tree = _with_edges(old, chosen)
    chosen = {t: p for t, p in chosen.items() if t not in old or t not in ancestors(tree, t)}
    if unplaced := [terms[term] for term in required if term not in chosen]:
        raise LexrelError(
            f"the corrections make a cycle, which puts {first_few(unplaced)} below itself"
        )
    probabilities |= {term: {chosen[term]: 1.0} for term in required}
    return chosen


def review_rows(
    rejection: str,
    terms: Sequence[str],
    probabilities: ParentProbabilities,
    old: Parents,
    chosen: Mapping[int, int],
    duplicates: Duplicates,
) -> list[ReviewRow]:
    """Return each new edge, the least probable first, and then the near misses, likeliest first.

    A near miss gets the label `rejection`, and none is listed if that is empty. An edge's note
    says if its term may be a duplicate.
    """
    edges, misses, tree = [], dict[frozenset[int], ReviewRow](), _with_edges(old, chosen)
    possible = ((p, term, up) for term in probabilities for up, p in probabilities[term].items())
    for p, term, parent in sorted(possible):
        if chosen.get(term) == parent:
            note = f"maybe the same as: {terms[duplicates[term][0]]}" if term in duplicates else ""
            edges.append(ReviewRow(terms[term], terms[parent], "hypernym", p, note))
        # Given back as a correction, a near miss must contradict neither the tree nor another one.
        elif (
            rejection
            and p >= _NEAR_MISS
            and parent not in ancestors(tree, term)
            and term not in ancestors(tree, parent)
        ):
            row = ReviewRow(terms[term], terms[parent], rejection, p, "near miss")
            misses[frozenset((term, parent))] = row
    return edges + sorted(misses.values(), key=lambda row: -row.probability)
