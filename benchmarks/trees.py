"""Reading a tree of 25,000 terms in each layout, and a tenth of it."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import command_cost, timed
from benchmarks.tree_layouts import LAYOUTS
from lexrel.pairs.formats.tree import read_tree
from lexrel.pairs.formats.tree.nodes import MAX_TERMS


def _paths(count: int, seed: int) -> Iterator[tuple[str, ...]]:
    """A tree of made-up names, at most seven levels deep."""
    generator, open_paths = random.Random(seed), list[tuple[str, ...]]([()])
    for _ in range(count):
        name = " ".join("".join(generator.choices("aeioulmnrst", k=7)) for _ in range(2)).title()
        yield (path := (*generator.choice(open_paths), name))
        if len(path) < 7:
            open_paths.append(path)


def _read(file: Path, times: int) -> None:
    for _ in range(times):
        read_tree(file)


def measure(count: int = MAX_TERMS) -> dict[str, float]:
    # The large tree is ten small ones side by side, so that its paths are no longer than theirs.
    parts = [sorted(_paths(count // 10, seed)) for seed in range(10)]
    expected = {path[-1]: [*path[-2:-1]] for part in parts for path in part}
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, (suffix, write) in LAYOUTS.items():
            small, large = Path(folder, f"small{suffix}"), Path(folder, f"large{suffix}")
            write(small, parts[0])
            write(large, [path for part in parts for path in part])
            # The small file is read ten times over, since a short run more often escapes noise.
            runs = [(timed(_read, small, 10)[0], timed(_read, large, 1)[0]) for _ in range(3)]
            ten_small, seconds = map(min, zip(*runs, strict=True))
            if read_tree(large).parents != expected:
                raise AssertionError(f"the layout {name} gives another tree")
            found[f"tree_{name}_seconds"] = seconds
            found[f"tenfold_tree_{name}_time"] = 10 * seconds / ten_small
            found[f"tree_{name}_command_seconds"] = command_cost("taxonomy", "--existing", large)[0]
    return found
