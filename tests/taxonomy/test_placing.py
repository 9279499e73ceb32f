import csv
import random
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import lexrel
from lexrel.errors import LexrelError
from lexrel.ready.model import shipped_thesaurus
from lexrel.uses.answers import Answerer
from lexrel.uses.taxonomy import numbering, placing
from lexrel.uses.taxonomy.choosing import review_rows
from lexrel.uses.taxonomy.model.names import parse_name
from lexrel.uses.taxonomy.placing import find_taxonomy
from lexrel.vectors.table import Vectors

LIVING = {
    "animal": None,
    "bird": "animal",
    "sparrow": "bird",
    "eagle": "bird",
    "bald eagle": "eagle",
    "dog": "animal",
    "poodle": "dog",
    "beagle": "dog",
    "tree": None,
    "oak": "tree",
}
SHOP = {
    "Furniture": None,
    "Beds & Accessories": "Furniture",
    "Bunk Beds": "Beds & Accessories",
    "Chairs": "Furniture",
    "Rocking Chairs": "Chairs",
    "Recliners": "Chairs",
    "Tables": "Furniture",
    "Coffee Tables": "Tables",
}


def parents(rows):
    return {term: parent for term, parent, _ in rows}


@pytest.fixture(scope="module")
def living(ready):
    return ready.taxonomy(LIVING)


def test_each_term_goes_under_its_nearest_broader_term_in_the_order_given(living):
    assert list(parents(living).items()) == list(LIVING.items())
    assert all(0.5 < p < 1 if parent else p == 0 for _, parent, p in living)


def test_the_order_of_the_list_changes_nothing(ready, living):
    assert set(ready.taxonomy(reversed(LIVING))) == set(living)


@pytest.mark.parametrize("lexicon", [True, False])
def test_category_names_work(lexicon):
    assert parents(lexrel.load(lexicon=lexicon).taxonomy(SHOP, "furniture")) == SHOP


@pytest.mark.parametrize(
    ("term", "phrases"),
    [
        ("Beds & Accessories", ["bed", "accessory"]),
        ("Kitchen & Dining Chairs", ["kitchen", "dining chair", "kitchen chair"]),
        ("Bed Frames and Legs", ["bed frame", "leg", "bed leg"]),
        ("protection of animals (law)", ["animal protection"]),
        ("&", ["and"]),
    ],
)
def test_a_name_is_read_as_the_things_that_it_names(term, phrases):
    assert [" ".join(p) for p in parse_name(shipped_thesaurus(), term).phrases] == phrases


def test_a_word_is_taken_in_the_sense_that_fits_the_list(ready):
    assert parents(ready.taxonomy(["bird", "heron", "stork", "crane"]))["crane"] == "bird"
    assert parents(ready.taxonomy(["device", "hoist", "winch", "crane"]))["crane"] != "bird"


def test_synonyms_and_forms_are_not_each_others_parents_at_any_probability(ready):
    alike = [["sofa", "couch", "Sofas"], ["car", "automobile"], ["TV", "television"]]
    terms = ["furniture", "vehicle", "leather sofa", *(term for group in alike for term in group)]
    found = parents(ready.taxonomy(terms, min_probability=0))
    assert not [term for group in alike for term in group if found[term] in group]
    assert found["sofa"] == found["Sofas"] == found["couch"] == "furniture"
    assert found["leather sofa"] == "sofa"


@pytest.mark.parametrize(
    "terms", ["banana screwdriver democracy violin glacier tuesday", "dog cat horse cow sheep"]
)
def test_unrelated_terms_and_siblings_get_no_parents(ready, terms):
    assert set(parents(ready.taxonomy(terms.split())).values()) == {None}


def test_a_higher_probability_only_cuts_edges(ready, living):
    least = sorted(row.probability for row in living)[6]
    cut = [row if row.probability >= least else (row.term, None, 0) for row in living]
    assert ready.taxonomy(LIVING, min_probability=least) == cut != living


@pytest.mark.parametrize("seed", range(3))
def test_any_list_gives_a_forest(ready, seed):
    words = [
        "tea",
        "Cup",
        "cups",
        "&",
        "of",
        "(",
        ")",
        "/",
        "10",
        "c++",
        "é",
        "犬",
        ",",
        "the",
        ">",
    ]
    draw = random.Random(seed)
    terms = {" ".join(draw.choices(words, k=draw.randint(1, 3))): None for _ in range(25)}
    rows = ready.taxonomy(terms, min_probability=0)
    assert [row.term for row in rows] == list(terms)
    assert nx.is_directed_acyclic_graph(nx.DiGraph([row[:2] for row in rows if row.parent]))
    assert all(0 <= row.probability <= 1 for row in rows)


def test_the_shortest_lists(ready):
    assert ready.taxonomy([]) == []
    assert ready.taxonomy(["oak", " ", "Oaks"], "oak") == [("oak", None, 0), ("Oaks", None, 0)]
    assert parents(ready.taxonomy(["oak", "tree"])) == {"oak": "tree", "tree": None}


def test_the_root_gets_no_parent(ready):
    assert parents(ready.taxonomy(["animal", "dog", "poodle"], "dog"))["dog"] is None


def test_every_branch_goes_under_the_root_and_a_weak_edge_stays_doubtful(ready):
    branches = {"Running Shoes": "Shoes", "Desk Lamps": "Lamps", "Green Tea": "Tea"}
    tops = dict.fromkeys([*branches.values(), "Hammers"], "Shop")
    rows = ready.taxonomy(["Shop", *branches, *tops], "Shop")
    assert parents(rows) == {"Shop": None} | branches | tops
    assert all(row.probability < 0.5 for row in rows if row.term in ("Tea", "Hammers"))
    refused = ready.corrected([("Tea", "Shop", "other")]).taxonomy(["Shop", "Tea"], "Shop")
    assert parents(refused)["Tea"] is None


def test_the_tops_of_an_existing_tree_go_only_under_a_root_that_is_new(ready, tmp_path):
    (file := tmp_path / "tree.txt").write_text("Men > Ties\nWomen > Skirts\n")
    rows = ready.taxonomy(["Shop"], "Shop", existing=file)
    assert {("Men", "Shop", 1), ("Women", "Shop", 1)} < set(rows)
    assert parents(ready.taxonomy([], "Men", existing=file))["Women"] is None


@pytest.mark.parametrize(
    ("term", "denied", "parent"),
    [
        ("Non-Metals", "Metals", "Elements"),
        ("Nonfiction", "Fiction", "Books"),
        ("Non-Fiction", "Science Fiction", "Books"),
        ("Non-Alcoholic Drinks", "Alcoholic Drinks", "Drinks"),
        ("Non-Alcoholic Drinks", "Alcohol", "Drinks"),
        ("Non-Metallic Elements", "Metals", "Elements"),
        ("Non-Ferrous Metals", "Ferrous Metals", "Metals"),
        ("Gluten-Free Bread", "Gluten", "Bread"),
        ("unsalted butter", "salted butter", "butter"),
        ("inorganic chemistry", "organic chemistry", "chemistry"),
    ],
)
def test_a_term_never_goes_under_what_it_denies_or_the_reverse(ready, term, denied, parent):
    assert set(parents(ready.taxonomy([term, denied], min_probability=0)).values()) == {None}
    assert parents(ready.taxonomy([term, denied, parent], min_probability=0))[term] == parent
    corrected = ready.corrected([(term, denied, "hypernym")])
    assert parents(corrected.taxonomy([term, denied]))[term] == denied


def test_a_term_that_only_denies_another_goes_under_none_of_its_kinds_either(ready):
    terms = ["Metals", "Non-Metals", "Precious Metals", "Gold", "Silver", "Alloys", "Steel"]
    assert parents(ready.taxonomy(terms))["Non-Metals"] is None
    drinks = ["Alcohol", "Beer", "Wine", "Alcohol-Free Beer"]
    assert parents(ready.taxonomy(drinks))["Alcohol-Free Beer"] == "Beer"


def test_an_existing_tree_is_kept_even_where_it_looks_wrong(ready, tmp_path):
    file = tmp_path / "tree.txt"
    file.write_text("Shop > Dogs > Animals\nShop > Dog\nOak\nMen > Shoes\nWomen > Shoes\n")
    rows = ready.taxonomy(["tree", "Animals", "oaks", "Shops", "shoes", "red oak"], existing=file)
    kept = {"Shop": None, "Dogs": "Shop", "Animals": "Dogs", "Dog": "Shop", "Oak": None}
    assert rows[:5] == [(term, parent, bool(parent)) for term, parent in kept.items()]
    assert [row.term for row in rows[9:]] == ["tree", "red oak"]
    assert parents(rows)["red oak"] == "Oak"


def test_corrections_settle_and_forbid_edges_and_move_no_others(ready, living):
    fixes = [("dog", "eagle", "hyponym"), ("oak", "tree", "other"), ("poodle", "dog", "hypernym")]
    fixes += [("poodle", "animal", "hypernym"), ("tree", "oak", "other")]
    changed = set(ready.corrected(fixes).taxonomy(LIVING)) - set(living)
    assert changed == {("eagle", "dog", 1), ("oak", None, 0), ("poodle", "dog", 1)}


def test_of_several_given_hypernyms_the_lowest_is_the_parent(ready):
    fixes = [("sparrow", "bird", "hypernym"), ("sparrow", "eagle", "hypernym")]
    assert parents(ready.corrected(fixes).taxonomy(LIVING))["sparrow"] == "eagle"


def test_a_rejected_parent_leaves_its_probability_to_the_others(ready):
    terms = ["Furniture", "Chairs", "Recliners", "Tables"]
    rows = ready.corrected([("Recliners", "Chairs", "other")]).taxonomy(terms, "Furniture")
    assert parents(rows)["Recliners"] == "Furniture"


def test_a_correction_that_cannot_be_followed_is_named(ready, capsys):
    ready.corrected([("oak", "tree", "hypernym")]).taxonomy(["oak", "tree"], "oak")
    assert "can't move the root: 'oak'" in capsys.readouterr().err


def test_a_near_miss_is_listed_one_way_only():
    rows = review_rows("other", "ab", {0: {1: 0.15}, 1: {0: 0.2}}, {}, {}, {})
    assert rows == [("b", "a", "other", 0.2, "near miss")]


def test_a_correction_beats_the_edge_that_it_reverses(ready):
    found = parents(
        ready.corrected([("Animals", "dog", "hypernym")]).taxonomy([*LIVING, "Animals"])
    )
    assert found["animal"] == found["Animals"] == "dog" != found["dog"] != "animal"


def test_an_unedited_review_gives_the_same_tree_back(ready, tmp_path):
    terms, review = (
        [*SHOP, "Desks", "Mattresses", "Benches", "Shelving", "Lamps"],
        tmp_path / "r.csv",
    )
    first = ready.taxonomy(terms, review=review)
    rows = list(csv.DictReader(review.open()))
    edges = [row for row in rows if row["relation"] == "hypernym"]
    assert {(row["left"], row["right"]) for row in edges} == {r[:2] for r in first if r.parent}
    assert edges == sorted(edges, key=lambda row: float(row["probability"]))
    assert {(row["relation"], row["note"]) for row in rows[len(edges) :]} == {
        ("other", "near miss")
    }
    assert parents(ready.corrected(review).taxonomy(terms)) == parents(first)
    with pytest.raises(LexrelError, match="may hold your edits"):
        ready.taxonomy(terms, review=review)


def test_what_cannot_be_done_is_refused_before_any_pair_is_judged(ready, monkeypatch, tmp_path):
    monkeypatch.setattr(placing, "TermList", None)
    monkeypatch.setattr(numbering, "MAX_TERMS", 20)
    Path(tmp_path, "tree.txt").write_text("plant > tree\n")
    for arguments, message in [
        ({"root": "plant"}, "the root 'plant' is not in the list"),
        ({"root": "tree", "existing": tmp_path / "tree.txt"}, "'tree' stands under 'plant'"),
        ({"min_probability": 1.5}, "from 0 to 1"),
        ({"min_probability": float("nan")}, "from 0 to 1"),
        ({"terms": map(str, range(10**9))}, "more than 20 terms"),
        ({"terms": ["plant > tree", "plant > fern"]}, "give such a file to --existing"),
        ({"terms": "oak"}, "must be a list"),
    ]:
        with pytest.raises(LexrelError, match=message):
            ready.taxonomy(**{"terms": LIVING} | arguments)


def test_corrections_that_make_a_cycle_are_refused(ready):
    ring = [("oak", "dog", "hypernym"), ("dog", "tree", "hypernym"), ("tree", "oak", "hypernym")]
    with pytest.raises(LexrelError, match="the corrections make a cycle"):
        ready.corrected(ring).taxonomy(["oak", "dog", "tree"])


JARGON = {"vrk": "zul", "pqo": "zul", "hxe": "vrk", "mmb": "vrk", "tjy": "pqo", "zul": None}


class JargonJudge:
    """It knows made-up words, which neither their spelling nor their vectors relate."""

    labels, fine_labels = ("no", "hypernym"), ()
    ignores_case, consults_lexicon = False, False
    thesaurus = property(lambda _: shipped_thesaurus())

    def phrase_vectors(self):
        return Vectors([*JARGON], np.random.default_rng(0).normal(size=(6, 50)).astype("f"))

    def probabilities(self, pairs, fine, word_class):
        rows = np.array([[0.02, 0.98] if JARGON[a] == b else [0.99, 0.01] for a, b in pairs])
        return rows, rows.argmax(axis=1), ["model"] * len(pairs)

    def foreign_word(self, terms):
        return None

    def unreadable(self, terms):
        return set()


def test_any_judge_with_a_hypernym_label_is_heeded():
    found = find_taxonomy(Answerer(JargonJudge()), JARGON, None, None, {})
    assert parents(found.rows) == JARGON
