"""Infers the task from a user's labelled pairs, and refuses pairs that can't be learnt from."""

from collections import Counter, defaultdict
from statistics import fmean

from lexrel.errors import LexrelError
from lexrel.models.core.task import MAX_LABELS, SCALE_ENDS, Task
from lexrel.pairs.ratings import look_like_ratings, mostly_numbers, ratings
from lexrel.pairs.table import Pairs, make_pairs, sides
from lexrel.progress import notify

MIN_PAIRS_PER_LABEL = 10
MIN_RATED_PAIRS = 30

# Of two labels, the first that stands in this list is the positive class.
_POSITIVE = ("antonym", "antonyms", "ant", "1", "true", "yes", "entails", "hypernym", "synonym")
_SYMMETRIC = ("antonym", "antonyms", "ant", "synonym", "synonyms", "syn", "other", "unrelated")
# A label's inverse is the label of the reversed pair. A task gets these inverses only if every one
# of its labels has one.
_INVERSES = {label: label for label in _SYMMETRIC} | {"hypernym": "hyponym", "hyponym": "hypernym"}
# These inverses hold even beside unfamiliar labels. "other" has none there, since a pair that is
# "other" one way round may have one of those labels the other way.
_CONVERSES = {"hypernym": "hyponym", "meronym": "holonym", "partof": "hasa"}
_CERTAIN_INVERSES = {label: label for label in (*_SYMMETRIC, "random") if label != "other"}
_CERTAIN_INVERSES |= _CONVERSES | {second: first for first, second in _CONVERSES.items()}


def infer_task(pairs: Pairs, symmetric: bool | None, graded: bool | None) -> Task:
    """Make the task. Unless `symmetric` is given, the labels' names tell whether order matters."""
    counts = Counter(pairs["label"])
    if graded or (graded is None and look_like_ratings(counts, MAX_LABELS)):
        inverses = {end: end for end in SCALE_ENDS if symmetric}
        return Task(labels=SCALE_ENDS, objective="spearman", inverses=inverses)
    if graded is None and len(counts) > 2 and mostly_numbers(counts):
        notify("note: the labels are taken as classes; if they are ratings, give --graded")
    if len(counts) < 2:
        raise LexrelError(f"training needs two labels or more, but the pairs have only {[*counts]}")
    if len(counts) > MAX_LABELS:
        raise LexrelError(
            f"there are {len(counts):,} different labels, and the limit is {MAX_LABELS}; "
            "is --label the right column?"
        )
    labels = sorted(counts, key=lambda label: (-counts[label], label))
    if len(labels) == 2 and (positive := next((p for p in _POSITIVE if p in counts), None)):
        labels.sort(key=lambda label: label == positive)
    inverses = {}
    if symmetric:
        inverses = {label: label for label in labels}
    elif symmetric is None and all(_INVERSES.get(label) in counts for label in labels):
        inverses = {label: _INVERSES[label] for label in labels}
    return Task(labels=tuple(labels), inverses=inverses)


def with_known_inverses(task: Task) -> Task:
    """Return the task with the inverses of its familiar labels, even if other labels have none."""
    known = {
        label: _CERTAIN_INVERSES[label]
        for label in task.labels
        if _CERTAIN_INVERSES.get(label) in task.labels
    }
    return task.model_copy(update={"inverses": task.inverses or known})


def _mean_ratings(pairs: Pairs, symmetric: bool) -> Pairs:
    """Return each pair once, with the mean of its ratings."""
    by_pair = defaultdict(list)
    for pair, rating in zip(sides(pairs), ratings(pairs), strict=True):
        by_pair[min(pair, pair[::-1]) if symmetric else pair].append(rating)
    if repeated := sum(len(some) > 1 for some in by_pair.values()):
        notify(f"{repeated:,} pairs have several ratings, and get their mean")
    if len(by_pair) < MIN_RATED_PAIRS:
        raise LexrelError(
            f"too few pairs: there are {len(by_pair)} distinct ones, and ratings need at least "
            f"{MIN_RATED_PAIRS}"
        )
    return make_pairs((*pair, str(fmean(some))) for pair, some in sorted(by_pair.items()))


def deduplicate(pairs: Pairs, task: Task, drop_conflicts: bool) -> Pairs:
    """Return each pair once, refusing or dropping those that have two labels.

    If the task has inverses, a pair and its reverse count as one. Ratings are averaged instead.
    """
    if task.graded:
        return _mean_ratings(pairs, task.symmetric)
    labels_of: dict[tuple[str, str], set[str]] = defaultdict(set)
    for left, right, label in pairs.rows():
        if task.inverses and right < left:
            left, right, label = right, left, task.inverses[label]
        labels_of[left, right].add(label)
    conflicts = {pair: labels for pair, labels in labels_of.items() if len(labels) > 1}
    if conflicts and not drop_conflicts:
        shown = [
            f"{a} / {b} ({', '.join(sorted(ls))})" for (a, b), ls in list(conflicts.items())[:3]
        ]
        raise LexrelError(
            f"{len(conflicts):,} of the pairs have conflicting labels, such as {'; '.join(shown)}. "
            "Correct them, or give --drop-conflicts"
        )
    if conflicts:
        notify(f"dropped {len(conflicts):,} pairs with conflicting labels")
    # Taking a pair out of `labels_of` when it is first met leaves out its repeats.
    kept = []
    for left, right, label in sorted(pairs.rows()):
        key = (min(left, right), max(left, right)) if task.inverses else (left, right)
        if len(labels_of.pop(key, ())) == 1:
            kept.append((left, right, label))
    counts = Counter(label for _, _, label in kept)
    rarest = min(task.labels, key=lambda label: counts[label])
    if counts[rarest] < MIN_PAIRS_PER_LABEL:
        raise LexrelError(
            f"too few pairs: '{rarest}' has {counts[rarest]} distinct ones, and each label needs "
            f"at least {MIN_PAIRS_PER_LABEL}"
        )
    return make_pairs(kept)
