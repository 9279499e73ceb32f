"""Reading a tree of 25,000 terms in each layout, and a tenth of it."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import command_cost, timed
from benchmarks.tree_layouts import LAYOUTS, Paths
from lexrel.pairs.formats.tree import read_tree
from lexrel.pairs.formats.tree.nodes import MAX_TERMS


def _paths(count: int) -> Iterator[tuple[str, ...]]:
    """A tree of made-up names, at most seven levels deep."""
    generator, open_paths = random.Random(0), list[tuple[str, ...]]([()])
    for _ in range(count):
        name = " ".join("".join(generator.choices("aeioulmnrst", k=7)) for _ in range(2)).title()
        yield (path := (*generator.choice(open_paths), name))
        if len(path) < 7:
            open_paths.append(path)


def measure(count: int = MAX_TERMS) -> dict[str, float]:
    trees: list[Paths] = [sorted(_paths(size)) for size in (count // 10, count)]
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, (suffix, write) in LAYOUTS.items():
            file, seconds = Path(folder, f"tree{suffix}"), []
            for paths in trees:
                write(file, paths)
                seconds.append(min(timed(read_tree, file)[0] for _ in range(3)))
                if len(read_tree(file).parents) != len(paths):
                    raise AssertionError(f"the layout {name} gives another tree")
            found[f"tree_{name}_seconds"] = seconds[1]
            found[f"tenfold_tree_{name}_time"] = seconds[1] / seconds[0]
            found[f"tree_{name}_command_seconds"] = command_cost("taxonomy", "--existing", file)[0]
    return found
