"""What a search finds in Lucene, before lexrel's rules and after them."""

import random
from pathlib import Path

import pytest

from lexrel.pairs.formats.solr import read_synonyms, write_synonyms
from lexrel.uses.synonyms import find_synonyms
from tests.ready.lucene import hits, needs_lucene

pytestmark = needs_lucene
# The model merges many of the terms on one line, and phrases that differ only in those.
ALIKE = [
    ["sofa", "sofas", "couch", "soffa"],
    ["tv", "TVs", "television", "tv set", "television set"],
    ["bed", "beds"],
    ["cover", "covers"],
    ["leather", "lether"],
    ["t-shirt", "t shirt", "tshirt", "tee shirt"],
    ["chest of drawers", "dresser"],
    ["1 kg", "1000 g", "1kg"],
    ["20% off", "20 percent off", "$20 off"],
    ["men's", "mens"],
    ["for", "of", "set"],
]


def drawn_search(seed, ready):
    """Write a user's file and lexrel's addition to it, and return a search with both."""
    draw = random.Random(seed)
    lines = draw.sample(ALIKE, 4)

    def phrases(longest):
        """Return some ways to say one thing."""
        parts = draw.choices(lines, k=draw.randint(1, longest))
        return [" ".join(map(draw.choice, parts)) for _ in range(3)]

    def term():
        return phrases(2)[0]

    shapes = [
        "{0}, {1}",
        "{0}, {1}, {2}",
        "{0} => {1}",
        "{0} => {0}, {1}",
        "{0}, {1} => {2}",
        "{0}",
    ]
    said = [
        draw.choice([phrases(1), phrases(2), [term(), term(), term()]]) for _ in range(seed % 5)
    ]
    before, after = Path(f"before-{seed}.txt"), Path(f"after-{seed}.txt")
    before.write_text("".join(draw.choice(shapes).format(*terms) + "\n" for terms in said))
    terms = [each for longest in (1, 1, 2, 2, 3) for each in phrases(longest)]
    # Corrections join terms that no model would, so that rules meet in more ways.
    fixes = [(*draw.sample(terms, 2), "synonym") for _ in range(3)]
    old = read_synonyms(before)
    relator = ready.corrected([fix for fix in fixes if fix[0].lower() != fix[1].lower()])
    write_synonyms(after, find_synonyms(relator, terms, None, rules=old.rules).rules, old.text)

    known = sorted({*terms, *(each for terms in said for each in terms)})
    longer = [" ".join(draw.choices([*known, *draw.choice(lines)], k=2)) for _ in range(60)]
    queries = [*known, *longer, *(f"red {each} stand" for each in known)]
    documents = [*queries, *(" ".join(query.split()[::-1]) for query in queries)]
    for query in queries:
        for terms in said:
            documents += [query.replace(terms[0], other) for other in terms[1:]]
            documents.append(query.replace(terms[1], terms[0]))
    return [before.name, after.name], sorted(set(documents)), queries


def test_every_hit_that_a_query_had_before_the_rules_it_has_after_them(ready, command):
    searches = [drawn_search(seed, ready) for seed in range(100)]
    found, gained = hits(*searches), 0
    for (files, _, _), before, after in zip(searches, found, found, strict=True):
        assert sorted(before - after)[:3] == [], Path(files[1]).read_text()
        gained += after > before
    assert gained > 90


@pytest.fixture
def finds(command):
    def finds(rules, terms, queries, documents):
        Path("old.txt").write_text(rules)
        options = ["--existing", "old.txt", "--output", "synonyms.txt"]
        assert not command("synonyms", "-", *options, stdin="\n".join(terms)).error
        [found] = hits((["synonyms.txt"], documents, queries))
        return {(query, document) for query, kind, document in found if kind == "phrase"}

    return finds


def test_a_misspelt_query_finds_both_spellings_and_not_the_other_way_round(finds):
    documents = ["red umbrela", "red umbrella", "old gamp"]
    found = finds("umbrella, gamp\n", ["umbrela"], ["umbrela", "umbrella"], documents)
    assert found == {("umbrela", d) for d in documents} | {("umbrella", d) for d in documents[1:]}


@pytest.mark.parametrize(("rules", "words"), [("sofa, couch\n", []), ("", ["sofa", "couch"])])
def test_a_rule_for_a_phrase_keeps_what_the_rules_for_its_words_find(finds, rules, words):
    terms, documents = ["leather sofa", "leather sofas"], ["leather couch", "leather sofas"]
    found = finds(rules, terms + words, terms[:1], documents)
    assert found == {("leather sofa", document) for document in documents}


def test_a_phrase_with_a_stop_word_finds_itself_and_its_synonyms(finds):
    terms = ["sofa", "couch", "chest of drawers", "dresser", "20% off", "20 percent off"]
    documents = ["cover for sofa", "cover for couch", "oak chest of drawers", "20 percent off"]
    assert finds("", terms, ["cover for sofa", "oak dresser", "$20 off"], documents) == {
        ("cover for sofa", "cover for sofa"),
        ("cover for sofa", "cover for couch"),
        ("oak dresser", "oak chest of drawers"),
    }
