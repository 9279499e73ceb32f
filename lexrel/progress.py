"""Progress and notices, always on standard error."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
_MOST_NAMED = 20


class _Bar(tqdm):
    def refresh(self, *args: Any, **kwargs: Any) -> None:
        """Draw the bar only after its delay. Otherwise any notice would make it appear at once."""
        if self.format_dict["elapsed"] >= self.delay:
            super().refresh(*args, **kwargs)


def progress_bar(description: str, total: float | None = None, unit: str = "it") -> tqdm:
    """A bar that shows only once the work has proved long, and seldom when it goes to a log."""
    interval = 0.2 if sys.stderr.isatty() else 20.0
    return _Bar(
        desc=description,
        total=total,
        unit=unit,
        unit_scale=unit == "B",
        delay=max(2.0, interval),
        mininterval=interval,
        maxinterval=3 * interval + 10,
    )


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    with progress_bar(description, total) as bar:
        for item in items:
            yield item
            bar.update()


def notify(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def first_few(items: Sequence[object]) -> str:
    """The items for a notice, with only a count for the rest of a long list."""
    named, more = ", ".join(map(repr, items[:_MOST_NAMED])), len(items) - _MOST_NAMED
    return f"{named} and {more:,} more" if more > 0 else named
