"""`synonyms --existing`, and the review."""

import csv
from pathlib import Path

import pytest

RULES = """\
# Our rules, with an escaped comma and caf\u00e9.
Sofa, couch
hot, cold
red, blue
&, ampersand
dresser, chest of drawers

i-pod, i pod => ipod
automobile => automobile, car
1\\,000, thousand
"""


def review(name="review.csv"):
    with Path(name).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


@pytest.fixture
def run(command):
    def run(rules, terms, *options):
        Path("old.txt").write_bytes(rules.encode())
        given = ["-"] if terms else []
        arguments = ["synonyms", *given, "--existing", "old.txt", "--output", "new.txt", *options]
        outcome = command(*arguments, stdin="\n".join(terms))
        return outcome.error or Path("new.txt").read_bytes().decode()

    return run


@pytest.mark.parametrize(
    "rules",
    [RULES, RULES.replace("\n", "\r\n"), "\ufeff" + RULES, RULES.rstrip(), RULES + " \n  # x\n"],
)
def test_the_file_comes_through_unchanged_and_a_second_run_adds_nothing(run, rules):
    terms = ["sofas", "lawyer", "attorney", "soffa", "lamp"]
    new = run(rules, terms)
    assert new.startswith(rules)
    assert new.removeprefix(rules).strip().splitlines() == [
        "# Added by lexrel",
        "sofas, Sofa, couch",
        "soffa => soffa, sofas, Sofa, couch",
        "lawyer, attorney",
    ]
    assert ("\r\n" in rules) == new.endswith("\r\n")
    assert run(new, terms) == run(new, []) == new


def test_two_rules_are_joined_only_once_the_review_has_been_accepted(run, ready):
    rules = "lawyer, brief\nattorney, mouthpiece\n"
    assert run(rules, ["lawyers"], "--review", "review.csv").endswith("lexrel\nlawyers, lawyer\n")
    assert ready.synonyms(existing="old.txt") == []
    [row] = [row for row in review() if "your rules have both" in row["note"]]
    assert ({row["left"], row["right"]}, row["relation"]) == ({"lawyer", "attorney"}, "other")
    Path("fix.csv").write_text("lawyer,attorney,synonym\n")
    assert run(rules, [], "--corrections", "fix.csv").endswith("lexrel\nlawyer, attorney\n")


@pytest.mark.parametrize(
    ("rules", "term"),
    [
        ("mg, magnesium\n", "milligram"),
        ("ms, microsoft\n", "multiple sclerosis"),
        ("tb => tb, terabyte\n", "tuberculosis"),
        ("spring, coil\n", "springtime"),
        ("x, times\n", "ten"),
    ],
)
def test_a_new_term_gives_no_second_sense_to_a_term_of_a_rule(run, rules, term):
    assert run(rules, [term]) == rules


@pytest.mark.parametrize(
    ("rules", "terms"),
    [
        ("pc, piece\n", ["pc case", "personal computer case"]),
        ("dr, drive\n", ["dr office", "doctor office"]),
    ],
)
def test_nor_does_a_phrase_give_a_short_form_a_second_sense(run, ready, rules, terms):
    assert ready.synonyms(terms) == [terms] and run(rules, terms) == rules


def test_a_group_that_gets_only_some_rules_repeats_none_of_the_users(run):
    new = run("usa, united states\n", ["united states of america"])
    assert "usa =>" not in new and run(new, ["united states of america"]) == new


def test_a_correction_that_a_one_way_rule_says_or_forbids_gets_no_false_warning(command):
    Path("old.txt").write_text("umbrela => umbrela, umbrella\ncouch => sofa\n")
    Path("fix.csv").write_text("umbrela,umbrella,synonym\ncouch,divan,synonym\n")
    options = ["--existing", "old.txt", "--corrections", "fix.csv"]
    notes = command("synonyms", "-", *options, stdin="divan\n").notes
    assert "contradict" not in notes and "a rule replaces: 'couch'" in notes


def test_a_term_in_another_sense_is_listed_and_one_in_the_rules_sense_joins(run):
    new = run("mg, magnesium\ntv, telly\n", ["milligram", "television"], "--review", "review.csv")
    assert new.endswith("lexrel\ntelevision, tv, telly\n")
    assert "near miss: your rules give 'mg' another sense" in [row["note"] for row in review()]


def test_a_rule_that_would_switch_off_one_of_the_users_is_withheld_and_named(command):
    Path("old.txt").write_text("sofa bed, futon\n")
    options = ["--existing", "old.txt", "--review", "review.csv"]
    outcome = command("synonyms", "-", *options, stdin="leather sofa\nleather sofas\n")
    assert outcome.out.endswith("lexrel\nleather sofas => leather sofas, leather sofa\n")
    assert "cost other queries a hit: 'leather sofa'" in outcome.notes
    assert "only one way" in review()[-1]["note"]


def test_a_file_past_the_limit_is_refused_before_any_model_is_opened(command):
    Path("old.txt").write_text("".join(f"a{n}, b{n}\n" for n in range(50_001)) + "=>\n")
    refusal = command("synonyms", "--existing", "old.txt", "--model", "missing").error
    assert "more than 100,000 terms" in refusal


@pytest.mark.parametrize(
    ("rules", "terms"),
    [
        ("couch => sofa\n", ["couch", "sofa"]),
        ("couch => couch, sofa\n", []),
        ("bank, shore\nbank, lender\n", []),
        ("umbrela, umbrella\n", []),
        (f"{'x' * 200}, lamp\na\tb, c\n", []),
        ("scooter skirt => skort\nrfq, tender\n", ["skirt", "ready food queue"]),
        ("", []),
    ],
)
def test_no_addition_changes_what_a_rule_says(run, rules, terms):
    assert run(rules, terms) == rules


def test_a_misspelling_leads_to_all_that_its_term_leads_to(run):
    assert run("umbrella, gamp\n", ["umbrela"]).endswith("\numbrela => umbrela, umbrella, gamp\n")
    assert run("umbrella => gamp\n", ["umbrela"]).endswith("\numbrela => umbrela, gamp\n")


def test_siblings_are_doubted_but_not_synonyms_that_the_model_does_not_know(run):
    rules = "cat, dog\n5 kg, 10 kg\nlaptop, notebook\npushchair, buggy\nps5, playstation 5\n"
    run(rules + "migrane, migrain, migraine\n", [], "--review", "review.csv")
    assert [row["left"] for row in review() if "line" in row["note"]] == ["cat", "5 kg"]


def test_the_review_says_which_rules_look_wrong_and_why_and_read_back_changes_nothing(run):
    terms = ["soffa", "soffas", "lawyer", "attorney"]
    new = run(RULES, terms, "--review", "review.csv")
    doubts = [
        (row["left"], row["relation"], row["note"]) for row in review() if "line" in row["note"]
    ]
    assert [(left, relation, note[:24]) for left, relation, note in doubts] == [
        ("hot", "antonym", "line 3: opposites"),
        ("red", "sibling", "line 4: siblings, not na"),
        ("&", "synonym", "line 5: the analyser era"),
    ]
    assert run(RULES, terms, "--corrections", "review.csv") == new
    run(RULES, terms, "--no-keep-stop-words", "--review", "filtered.csv")
    assert "line 6: a stop filter er" in [row["note"][:24] for row in review("filtered.csv")]


def test_a_near_miss_is_accepted_by_changing_one_cell(command):
    def merged(*options):
        arguments = ["synonyms", "-", "--min-probability", 1, *options]
        return command(*arguments, stdin="sofa\nsofas\ncouch\nlamp\n").out

    assert (
        merged("--review", "review.csv") == merged("--corrections", "review.csv") == "sofa, sofas\n"
    )
    assert [(row["relation"], row["note"]) for row in review()] == [
        ("synonym", ""),
        ("other", "near miss"),
    ]
    Path("review.csv").write_text(Path("review.csv").read_text().replace(",other,", ",synonym,"))
    assert merged("--corrections", "review.csv") == "sofa, sofas, couch\n"


@pytest.mark.parametrize("line", ["a => b => c", "a =>", "=> b", "a, , b", "a, b, ", "a\0b"])
def test_a_malformed_line_is_an_error_with_its_number(run, line):
    assert "old.txt, line 3: " in run(f"# rules\r\n\r\n{line}\r\nsofa, couch\r\n", ["lamp"])
    assert not Path("new.txt").exists()


def test_the_file_is_utf8_unless_it_is_the_only_input(command):
    Path("old.txt").write_bytes("# rules\ncafé, bistro\n".encode("cp1252"))
    assert "line 2: this is not UTF-8" in command("synonyms", "--existing", "old.txt").error
    read = command("synonyms", "--existing", "old.txt", "--encoding", "cp1252")
    assert read.out == "# rules\ncafé, bistro\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "or --existing FILE"),
        (["--existing", "old.txt", "--output", "old.txt"], "also an input"),
        (["old.txt", "--existing", "old.txt"], "only once"),
        (["--existing", "old.txt", "--column", "1"], "for the file of terms"),
    ],
)
def test_bad_requests_are_named(command, arguments, message):
    Path("old.txt").write_text("sofa, couch\n")
    assert message in command("synonyms", *arguments).error
