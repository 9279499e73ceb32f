"""Progress bars and notices. They go to standard error, to keep standard output for results."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
_MAX_QUOTED = 20


class _DelayedBar(tqdm):
    def refresh(self, *args: Any, **kwargs: Any) -> None:
        """Draw the bar only after its delay. Otherwise any notice would make it appear at once."""
        if self.format_dict["elapsed"] >= self.delay:
            super().refresh(*args, **kwargs)


def progress_bar(description: str, total: float | None = None, unit: str = "it") -> tqdm:
    """Make a bar that appears only once the work has proved long, and updates seldom in a log."""
    interval = 0.2 if sys.stderr.isatty() else 20.0
    return _DelayedBar(
        desc=description,
        total=total,
        unit=unit,
        unit_scale=unit == "B",
        delay=max(2.0, interval),
        mininterval=interval,
        maxinterval=3 * interval + 10,
    )


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items while a progress bar counts them."""
    with progress_bar(description, total) as bar:
        for item in items:
            yield item
            bar.update()


def notify(message: str) -> None:
    """Print a line on standard error without breaking a progress bar."""
    tqdm.write(message, file=sys.stderr)


def first_few(items: Sequence[object]) -> str:
    """Quote the first twenty items for a message, and say how many more there are."""
    quoted, more = ", ".join(map(repr, items[:_MAX_QUOTED])), len(items) - _MAX_QUOTED
    return f"{quoted} and {more:,} more" if more > 0 else quoted
