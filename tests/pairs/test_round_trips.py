"""Any tree, list or table of pairs, in each layout that lexrel reads, comes back the same."""

import csv
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.tree_layouts import LAYOUTS
from lexrel.pairs.formats.tree import read_tree
from lexrel.pairs.formats.word_list import read_word_list
from lexrel.pairs.formats.writer import WRITERS, write_rows
from lexrel.pairs.reader import read_pairs
from lexrel.uses.taxonomy.outputs import write_taxonomy
from lexrel.uses.taxonomy.placing import Placement

AWKWARD = ["NA", "null", "007", "12", "2024", "1. FC Ulm", "$1,000 and up", "Tea, Coffee", "Größe"]
AWKWARD += ["a;b", "x|y", '6" nail', "C#", "=1+1", "Name", "Parent", "Total", "True", "Q&A: <b"]
AWKWARD += ["caf\ufffd", "家具", "1 - 5", "Shoes", "it's", "Level 1", "Category", "term"]
TERMS = st.sampled_from(AWKWARD) | st.text("bdé", min_size=1, max_size=4)
SEPARATORS = ",;\t|"


@st.composite
def trees(draw):
    """The paths of a tree in which a name may stand in several places, even twice in one path."""
    # These sort before "Category", which alone on the first line would be read as a header.
    top = draw(st.sampled_from(["All", "All goods", "All: goods", "A4 paper", "Art, craft"]))
    paths = {(top,), (top, draw(TERMS))}
    for name in draw(st.lists(TERMS, max_size=12)):
        paths.add((*draw(st.sampled_from([(), *sorted(paths)])), name))
    return sorted(paths)


def expected(paths):
    places = Counter(path[-1] for path in paths)

    def term(path):
        alone = len(path) == 1 or places[path[-1]] == 1
        return path[-1] if alone else f"{term(path[:-1])} > {path[-1]}"

    return {term(path): [term(path[:-1])] if path[:-1] else [] for path in paths}


def save(file, rows, separator):
    with file.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=separator).writerows(rows)
    return file


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trips")


@pytest.mark.parametrize("layout", LAYOUTS)
@given(paths=trees(), table=st.sampled_from([*WRITERS]))
def test_a_tree_in_each_layout(folder, layout, paths, table):
    suffix, write = LAYOUTS[layout]
    file = folder / f"tree{table if suffix in WRITERS else suffix}"
    write(file, paths)
    assert read_tree(file).parents == expected(paths)


@pytest.mark.parametrize("header", [[], [("id", "path")]])
@pytest.mark.parametrize("separator", SEPARATORS)
@pytest.mark.parametrize("top", ["Home goods", "Books: used", "A4 paper", "Art & craft"])
def test_a_column_of_ids_takes_no_word_from_the_paths(folder, top, separator, header):
    paths = [(top,), (top, "New in"), (top, "On sale"), (top, "On sale", "Last one")]
    rows = [(number, " > ".join(path)) for number, path in enumerate(paths, 1)]
    assert read_tree(save(folder / "tree.csv", header + rows, separator)).parents == expected(paths)


@pytest.mark.parametrize("mark", "-._/:")
def test_a_number_joined_to_a_name_takes_no_word_from_it(folder, mark):
    paths = [(f"{n}{mark}Home goods", name) for n, name in enumerate(["Sofas", "Lamps", "Rugs"])]
    file = save(folder / "tree.txt", [[" > ".join(path)] for path in paths], ",")
    assert read_tree(file).parents == expected(paths + [path[:1] for path in paths])


@given(paths=trees(), suffix=st.sampled_from([*WRITERS, ".ttl"]))
def test_a_tree_in_each_format_that_lexrel_writes(folder, paths, suffix):
    tree = expected(paths)
    rows = [Placement(term, [*parents, None][0], 1.0) for term, parents in tree.items()]
    write_taxonomy(folder / f"own{suffix}", rows)
    assert read_tree(folder / f"own{suffix}").parents == tree


@given(
    names=st.lists(TERMS, min_size=2, max_size=8, unique=True),
    data=st.data(),
    separator=st.sampled_from(SEPARATORS),
    by_slug=st.booleans(),
)
def test_terms_with_several_parents(folder, names, data, separator, by_slug):
    above = (st.lists(st.sampled_from(names[:n]), unique=True) for n in range(1, len(names)))
    tree = dict(zip(names, [[], *map(data.draw, above)], strict=True))
    slugs = {name: f"slug-{number}" for number, name in enumerate(names)}
    rows = [
        (term, slugs[term], slugs.get(parent, "") if by_slug else parent)
        for term, parents in tree.items()
        for parent in parents or [""]
    ]
    file = save(folder / "tree.csv", [("Name", "Slug", "Parent"), *rows], separator)
    assert read_tree(file).parents == tree


@given(
    terms=st.lists(TERMS, min_size=1, max_size=8, unique=True),
    separator=st.sampled_from(SEPARATORS),
    suffix=st.sampled_from([*WRITERS]),
)
def test_a_list_in_each_layout(folder, terms, separator, suffix):
    counted = [(term, str(90 - number)) for number, term in enumerate(terms)]
    write_rows(folder / f"list{suffix}", ["term", "count"], counted)
    assert read_word_list(folder / f"list{suffix}") == terms
    titled = [["Our list"], [], ["Hits", "Search term"], *(row[::-1] for row in counted)]
    assert read_word_list(save(folder / "list.txt", titled, separator)) == terms
    for text in (json.dumps(terms), "\n".join(["Keyword", *terms, *"vwxyz"[: len(terms)]])):
        (folder / "list.txt").write_text(text, encoding="utf-8")
        assert read_word_list(folder / "list.txt")[: len(terms)] == terms


@given(
    pairs=st.lists(st.tuples(TERMS, TERMS, st.sampled_from(["antonym", "other"])), min_size=1),
    order=st.permutations(range(3)),
    separator=st.sampled_from(SEPARATORS),
    title=st.sampled_from([[], [["Our pairs"]], [["Checked in May, twice"], []]]),
)
def test_pairs_in_each_layout(folder, pairs, order, separator, title):
    rows = [[row[n] for n in order] for row in [("Word 1", "Word 2", "RELATION"), *pairs]]
    assert read_pairs(save(folder / "pairs.txt", title + rows, separator)).rows() == pairs
