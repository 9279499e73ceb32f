from pathlib import Path

import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.formats import tree
from lexrel.pairs.formats.tree import read_tree
from lexrel.pairs.formats.writer import write_rows

TREE = {"Home": None, "Living Room": "Home", "Sofas": "Living Room", "Lamps": "Home"}
EDGES = "Living Room,Home\nSofas,Living Room\nLamps,Home\n"
PATHS = "Home > Living Room > Sofas\nHome > Lamps\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "tree.txt").write_bytes(text.encode(encoding))
        return read_tree(tmp_path / "tree.txt")

    return read


@pytest.mark.parametrize(
    "text",
    [
        EDGES,
        EDGES.replace(",", "\t").replace("\n", "\r\n\r\n"),
        EDGES.replace(",", ", "),
        "Term;Parent\n" + EDGES.replace(",", ";"),
        "Our categories\nchild,parent\n" + EDGES,
        "Our categories\n\n" + EDGES,
        "# ours\nHome,\n" + EDGES + EDGES,
        "Home\n" + EDGES,
        "Home,NULL\n" + EDGES,
        "Main Category,Sub Category\nHome,Living Room\nLiving Room,Sofas\nHome,Lamps\n",
        "parent,term\nHome,Living Room\nliving room,Sofas\nHOME,Lamps\n",
        "Category,Subcategory\nHome,Living Room\nLiving Room,Sofas\nHome,Lamps\n",
        "id,Category Name,Parent Category\n1,Living Room,Home\n2,Sofas,Living Room\n3,Lamps,Home\n",
        "0\tLiving Room\tHome\n1\tSofas\tLiving Room\n2\tLamps\tHome\n",
        PATHS,
        PATHS.replace(" > ", ">"),
        PATHS.replace(">", "\u203a"),
        "Home\nHome > Living Room\n" + PATHS,
        "Home > Living Room\nLiving Room > Sofas\nhome > Lamps\n",
        "Category path\n" + PATHS,
        "Our shop, 2026\n\n" + PATHS,
        "# version 3\n1 - Home\n22 - Home > Living Room > Sofas\n3 - Home > Lamps\n",
        "id,path,products\n1,Home > Living Room > Sofas,3\n2,Home > Lamps,5\n",
        "id, path\n1, Home > Living Room > Sofas\n2, Home > Lamps\n",
        f"```csv\n{EDGES}```\n",
        "id,where\n1,Home > Living Room > Sofas\n2,Home > Lamps\n",
        '"Home > Living Room > Sofas"\n"Home > Lamps"\n',
    ],
)
def test_a_tree_reads_the_same_however_it_was_saved(read, text):
    assert read(text) == read(text, "utf-16") == TREE


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx", ".jsonl", ".parquet"])
def test_our_own_table_reads_back_whatever_its_terms(tmp_path, suffix):
    kept = {"# of pins": None, "=A1, b": "# of pins", "Men > Shoes": "=A1, b", '6" nail': None}
    file = Path(tmp_path, "tree").with_suffix(suffix)
    write_rows(
        file, ["term", "parent", "probability"], [(t, p or "", 1.0) for t, p in kept.items()]
    )
    assert list(read_tree(file).items()) == list(kept.items())


def test_commas_and_signs_within_the_names_of_a_path_stay(read):
    assert read("Tea, Coffee > Cups, Mugs\nTea, Coffee > Pots >1 l\nGift Cards\n") == {
        "Tea, Coffee": None,
        "Cups, Mugs": "Tea, Coffee",
        "Pots >1 l": "Tea, Coffee",
        "Gift Cards": None,
    }


def test_a_sign_in_one_of_several_edges_makes_no_path(read):
    assert read(EDGES + "Lamps >1 m,Lamps\n") == TREE | {"Lamps >1 m": "Lamps"}


def test_a_sign_in_one_of_two_edges_makes_no_path(read):
    assert read("Size > 10,Shoes\nBoots,Shoes\n")["Boots"] == "Shoes"


@pytest.mark.parametrize("text", ["Bags > Totes\nMen > Bags > Cases\n", "Bags\nMen > Bags\n"])
def test_a_term_at_the_top_stays_there_though_its_name_recurs(read, text):
    assert read(text).items() >= {"Bags": None, "Men > Bags": "Men"}.items()


def test_two_names_may_stand_under_each_other_in_two_places(read):
    found = read("Home > Decor > Lamps\nHome > Lamps > Decor\n")
    assert found["Home > Lamps > Decor"] == "Home > Lamps"


def test_terms_alone_above_an_empty_line_are_no_title(read):
    assert read("Toys\nBooks\n\n" + PATHS) == TREE | {"Toys": None, "Books": None}


def test_a_name_in_several_places_is_named_by_its_path(read):
    assert read("Men > Shoes > Boots\nWomen > Shoes > Boots\nWomen > Shoes > Heels\n") == {
        "Men": None,
        "Men > Shoes": "Men",
        "Men > Shoes > Boots": "Men > Shoes",
        "Women": None,
        "Women > Shoes": "Women",
        "Women > Shoes > Boots": "Women > Shoes",
        "Heels": "Women > Shoes",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\nb,c\nc,A\n", "has a cycle: a > c > b > a"),
        ("oak > tree > oak\n", "has a cycle"),
        ("a > b > c\nc > a\n", "has a cycle"),
        ("oak,oak\n", "has a cycle: oak > oak"),
        ("oak,tree\noak,wood\n", "line 2: 'oak' has two parents, 'tree' and 'wood'"),
        ("living room\ndining room\n", "no term has a parent"),
        ("id,name,parent_id\n1,Home,\n2,Lamps,1\n", "can't tell which columns"),
        ("id,name,parent\n1,Home,\n2,Lamps,1\n", "line 3: the parents are numbers"),
        ("Home,Living Room,Sofas\nHome,Bedroom,Beds\n", "can't tell which columns"),
        ("term,parent\n,Home\n", "line 2: the term is empty"),
        ("term,parent\nCups, Mugs,Home\n", "line 2: the row has 3 columns"),
        ("Home >  > Lamps\nHome > Rugs\n", "line 1: the term is empty"),
        ("\n", "the file is empty"),
    ],
)
def test_a_tree_that_cannot_be_kept_is_refused(read, text, message):
    with pytest.raises(LexrelError, match=message):
        read(text)


def test_a_tree_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(tree, "MAX_TERMS", 10)
    with pytest.raises(LexrelError, match="more than 10 terms"):
        read("".join(f"top > term {n}\n" for n in range(100)))


@pytest.mark.parametrize(
    "text",
    [
        # The bad last line shows that reading stops at the limit.
        "a > b > c > d > e > f\ng > h > i > j > k > l\nm >  > n\n",
        "term,parent\n" + "".join(f"term {n},parent {n}\n" for n in range(6)),
        "a > x > y\nb > x > y\nc > x > y\nd > x > y\n",
    ],
)
def test_the_limit_counts_terms_and_not_only_rows(read, monkeypatch, text):
    monkeypatch.setattr(tree, "MAX_TERMS", 10)
    with pytest.raises(LexrelError, match="more than 10 terms"):
        read(text)
