"""The tree that a user already has: its edges under the corrections, and those that look wrong."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import TypeAlias

from lexrel.uses.review import ReviewRow
from lexrel.uses.taxonomy.model.shortlist import ParentProbabilities

# Each old term's parents. A term at the top has none.
Parents: TypeAlias = Mapping[int, Sequence[int]]
# The user's label for each pair of a term and a possible parent.
EdgeLabels: TypeAlias = Mapping[tuple[int, int], str]

# An old edge is doubted if it is less probable than this, and another parent is more probable.
_UNLIKELY = 0.05
# Even in a sound tree the model can't explain every edge. So only the least probable are listed:
# this many, or this share of the terms if that is more.
_MAX_DOUBTS, _SHARE_DOUBTED = 50, 0.05


def ancestors(parents: Parents, term: int) -> set[int]:
    """Return all the terms above this one. It is among them itself only if it is on a cycle."""
    found, waiting = set[int](), [term]
    while waiting:
        new = set(parents.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def apply_corrections(
    parents: Parents, corrections: EdgeLabels
) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
    """Return the edges that stay, and for each term that must move the parents that it is given.

    A term must move if all its edges are rejected, or if it gets a hypernym. That hypernym takes
    the place of a rejected parent, or else of the first. But one that is above the term already
    only confirms the tree, unless an edge is rejected too.
    """
    kept = {
        term: [up for up in own if corrections.get((term, up), "hypernym") == "hypernym"]
        for term, own in parents.items()
    }
    moved: dict[int, list[int]] = {term: [] for term in kept if parents[term] and not kept[term]}
    for (term, parent), label in corrections.items():
        if label == "hypernym" and term in parents and parent not in parents[term]:
            lost_an_edge = len(kept[term]) < len(parents[term])
            if lost_an_edge or parent not in ancestors(parents, term):
                moved.setdefault(term, []).append(parent)
    for term in moved:
        if len(kept[term]) == len(parents[term]):
            del kept[term][:1]
    return kept, moved


def doubted_edges(
    parents: Parents, probabilities: ParentProbabilities, decided: Container[tuple[int, int]]
) -> ParentProbabilities:
    """Return the old terms whose first parent looks wrong, the worst first.

    Each maps to the probabilities of that parent and then of the likelier ones. An edge that the
    user has `decided` on in a correction is left out.
    """
    doubted: ParentProbabilities = {}
    limit = max(_MAX_DOUBTS, round(_SHARE_DOUBTED * len(probabilities)))
    for current, term in sorted((probabilities[t][parents[t][0]], t) for t in probabilities):
        if current >= _UNLIKELY or len(doubted) == limit:
            break
        better = {
            other: p
            for other, p in probabilities[term].items()
            if p > current
            and other not in parents[term]
            and (term, other) not in decided
            and term not in ancestors(parents, other)
        }
        if better and (term, parents[term][0]) not in decided:
            doubted[term] = {parents[term][0]: current} | better
    return doubted


def doubt_rows(
    terms: Sequence[str], doubted: ParentProbabilities, rejection: str
) -> Iterator[ReviewRow]:
    """Yield a review row for each doubted edge, and one for the best other parent.

    Their labels agree with the old tree, so an unedited review changes nothing as corrections.
    """
    for term, options in doubted.items():
        current, best = next(iter(options)), max(options, key=options.__getitem__)
        note = f"doubtful old edge; better: {terms[best]}"
        yield ReviewRow(terms[term], terms[current], "hypernym", options[current], note)
        if rejection:
            yield ReviewRow(terms[term], terms[best], rejection, options[best], "better parent")
