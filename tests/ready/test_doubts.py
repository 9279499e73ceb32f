"""The rules of an existing synonyms file that look wrong."""

import csv
from pathlib import Path

import pytest

from lexrel.pairs.formats.solr import parse_rule
from lexrel.uses.answers import Answerer
from lexrel.uses.synonyms.doubts import find_doubts

FAULTS = {
    "fridge, refrigeartor": "'refrigeartor' may be a typo for 'refrigerator'",
    "Lawyer, Attroney": "typo for 'attorney'",
    "tv => televsion": "typo for 'television'",
    "office of parks, lakes and forests, oplf": "comma splits 'office of parks, lakes and forests'",
    "F.W.G.B. => fish, wildlife and game board": "comma splits",
    "salt, pepper, and vinegar": "comma splits 'pepper, and vinegar'",
    "5,000, five thousand": "comma splits '5, 000'",
    "// sofa, couch": "read as a rule",
    "// Garden": "read as a rule",
    "/* hats, caps */": "read as a rule",
    "taxi, cab # for London": "read as a rule",
    "giraffe, invoice": "unrelated terms",
    "sofa, couch, volcano": "unrelated terms",
    "fruit, apple, pear": "'pear' is a kind of 'fruit'",
    "oak, birch, tree": "'oak' is a kind of 'tree'",
    "poodle, dog": "'poodle' is a kind of 'dog'",
}
SOUND = [
    "umbrela, umbrella",
    "umbrela => umbrella",
    "umbrela => parasol",
    "umbrela stand, umbrella holder",
    "cottages, cottgs",
    "trainers, Reebok, asics",
    "shoes, zapatos, chaussures",
    "cheese, fromage",
    "sku4471, kettlebell",
    "k8s, kubernetes",
    "catalytic converter, cat",
    "nail hardener, nail strengthener",
    "office of parks\\, lakes and forests, oplf",
    "tv, telly, video",
    "http://example.org, example site",
    "fruit => fruit, apple, pear",
    "apple, pear => fruit",
    "laptop, notebook",
    "bank, shore",
]


def notes(answerer, line):
    return [row.note for row in find_doubts(answerer, [parse_rule(line, 1)], True)]


@pytest.mark.parametrize(("line", "reason"), FAULTS.items())
def test_a_fault_is_named(ready, line, reason):
    assert any(reason in note for note in notes(ready, line))


@pytest.mark.parametrize("line", SOUND)
def test_a_sound_rule_gets_no_doubt(ready, line):
    assert notes(ready, line) == []


@pytest.mark.parametrize("line", ["giraffe, invoice", "poodle, dog"])
def test_a_pair_that_the_user_has_accepted_is_not_doubted_again(ready, line):
    answerer, (left, right) = Answerer(ready.judge), line.split(", ")
    answerer.corrections = {(left, right): "synonym", (right, left): "synonym"}
    assert notes(answerer, line) == []


def test_without_an_english_lexicon_no_word_is_taken_for_a_typo_or_as_unrelated(ready):
    class Foreign:
        thesaurus = None

        def __getattr__(self, name):
            return getattr(ready.judge, name)

    answerer = Answerer(Foreign())
    assert notes(answerer, "fridge, refrigeartor") == notes(answerer, "giraffe, invoice") == []
    assert notes(answerer, "// sofa, couch")


def test_an_unedited_review_reads_back_without_contradiction_and_changes_nothing(command):
    # The last rules name some pairs again, in another order or letter case.
    again = ["Dog, Poodle", "dog => poodle, it", "it, giraffe, invoice", "// Sofa, couch, volcano"]
    Path("old.txt").write_text("\n".join([*FAULTS, *SOUND, *again]) + "\n")

    def run(*options):
        terms = "giraffes\ndogs\nfridges\nsofas\ninvoices\n"
        return command("synonyms", "-", "--existing", "old.txt", *options, stdin=terms)

    first, second = run("--review", "review.csv"), run("--corrections", "review.csv")
    assert not second.error and "contradict" not in second.notes
    assert second.out == first.out
    with Path("review.csv").open(encoding="utf-8") as lines:
        doubted = {row["note"].partition(":")[0] for row in csv.DictReader(lines)}
    assert doubted >= {f"line {number + 1}" for number in range(len(FAULTS))}
