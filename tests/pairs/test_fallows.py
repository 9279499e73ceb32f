import random

import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.fallows import read_fallows
from lexrel.pairs.terms import check_term

BOOK = """A preface that quotes 'KEY:' and SYN. Both, idly.
KEY: Toasty \\adj.\\.
SYN: Snug, warm,
heated up, {said of rooms}.
ANT: Nippy, [See
FROSTY].
=
(A remark, between entries.)
KEY: Nippy.
ANT: Toasty.

End of the Project Gutenberg EBook, with thanks
KEY: Licence. SYN: Terms.
"""


def parse(folder, text):
    path = folder / "book"
    path.write_text(text, encoding="utf-8")
    return read_fallows(path)


def test_a_small_book(tmp_path):
    pairs, entries, dropped = parse(tmp_path, BOOK)
    assert pairs.rows() == [
        ("toasty", "snug", "synonym"),
        ("toasty", "warm", "synonym"),
        ("toasty", "heated up", "synonym"),
        ("toasty", "nippy", "antonym"),
    ]
    assert entries == 2
    assert dropped == {
        "cross-reference": 1,
        "note in braces or parentheses": 1,
        "word-class mark": 1,
        "pair listed again, reversed": 1,
    }


def test_html_gives_the_same(tmp_path):
    lines = "".join(f"<p>{line.replace(' ', chr(10))}</p>" for line in BOOK.splitlines())
    html = parse(tmp_path, f"<html><style>KEY: p; SYN: red</style><body>{lines}</body></html>")
    text = parse(tmp_path, BOOK)
    assert (html.pairs.rows(), html[1:]) == (text.pairs.rows(), text[1:])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("KEU: Big. SYN.: Huge. ATN: Tiny.", "big=huge big/tiny"),
        ("KEY: Big. SYN. Huge. vast; ANT.. Tiny", "big=huge big=vast big/tiny"),
        ("KEY: Big. SYN: Huge, [See ANT], Tiny.", "big=huge big/tiny"),
        ("KEY: Big. SYN: Huge, [See ANT.], vast.", "big=huge big=vast"),
        ("KEY: Gray, or, Grey. SYN: Ashen.", "gray=ashen grey=ashen"),
        ("KEY: Gray or Grey. SYN: Ashen.", "gray=ashen grey=ashen"),
        ("KEY: Jog \\v.\\i.\\, Verb, informal. SYN: Trot \\n, run.", "jog=trot jog=run"),
        ("KEY: Big \\a.\\, Huge, vast. ANT: Tiny.", "big=huge big=vast big/tiny"),
        ("KEY: Big, [See LARGE and HUGE]. = KEY: Wee. SYN: [See TINY].", ""),
        ("KEY: Big. SYN: Huge, [See LARGE. ANT: Tiny.", "big=huge big/tiny"),
        ("KEY: Big. SYN: (fig.) Huge, {grand (of men)}, etc, &c, viz.", "big=huge"),
        ("KEY: Key. ANT: correlative, Lock.", "key/lock"),
        ("KEY: Big. SYN: \ufb01rm, #N/A, ~, ness, q uite.", "big=firm"),
        ("KEY: Big. SYN: It is said of very many things, huge.", "big=huge"),
        ("KEY: Big. SYN: Over-\ngrown, big.", "big=over-grown"),
        ("KEY: Big. SYN: Imm, ense. = KEY: Immense. ANT: Wee.", "big=immense immense/wee"),
        ("KEY: Big. SYN: Hu ge. = KEY: Huge. SYN: Huge.", "big=huge"),
        ("KEY: Big. SYN: Huge KEY: Wee. SYN: Tiny.", "big=huge wee=tiny"),
        ("KEY: Big. SYN: Huge, Bike, [See CYCLE].", "big=huge"),
        ("KEY: Big, [See HUGE], Bike. SYN: Cycle.", "bike=cycle"),
        ("KEY: Big, [See HUGE], cycle, ride. ANT: Walk.", ""),
        ("KEY: Big. SYN: Huge. ANT: Wee, Bike. SYN: Cycle.", "big=huge big/wee bike=cycle"),
        ("KEY: Big. SYN: Huge. ANT: Wee, cycle, ride. ANT: Walk.", "big=huge"),
        ("KEY: Big. SYN: Huge, vast. = KEY: Vast. ANT: Big.", "big=huge"),
    ],
)
def test_trap(tmp_path, text, expected):
    signs = {"synonym": "=", "antonym": "/"}
    rows = parse(tmp_path, text).pairs.rows()
    assert " ".join(left + signs[label] + right for left, right, label in rows) == expected


@pytest.mark.parametrize("text", ["", "hot\tcold\tantonym", "<html><p>SYN: Warm.</p></html>"])
def test_no_entries_is_an_error(tmp_path, text):
    with pytest.raises(LexrelError, match="book: no 'KEY:' entries"):
        parse(tmp_path, text)


def test_damaged_html_is_an_error_or_has_no_entries(tmp_path):
    with pytest.raises(LexrelError, match="book: "):
        parse(tmp_path, "<p>Words <![ ] and more")


def test_fuzzed_books_give_clean_pairs(tmp_path):
    pieces = [*"[]{}()\\,,,..=-'\n\0#", " or ", "<p>", "[See ", "Hot", "cold", "wet", "ing"]
    pieces += [" KEY: Dry", " SYN: ", " ANT: ", " SYN: Damp,", "\ufb01", "\u0130"]
    generator = random.Random(0)
    for _ in range(300):
        text = "KEY: " + "".join(generator.choices(pieces, k=generator.randrange(60)))
        rows = parse(tmp_path, text).pairs.rows()
        keys = {frozenset(row[:2]) for row in rows}
        assert len(keys) == len(rows) and all(len(key) == 2 for key in keys)
        assert all(term == check_term(term).lower() for key in keys for term in key)
