"""Tables that could be misread: each gives its pairs, or a refusal that an option settles."""

import random
import re

import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.formats.writer import WRITERS, write_rows
from lexrel.pairs.reader import Columns, open_table, read_pairs

PAIRS = [
    ("wet", "dry", "antonym"),
    ("shut", "closed", "synonym"),
    ("tall", "short", "antonym"),
    ("ill", "sick", "synonym"),
]
EXTRAS = {
    "pos": ["adj", "verb", "adj", "adj"],
    "origin": ["roget", "fallows", "roget", "roget"],
    "topic": ["rain", "doors", "size", "health"],
    "flag": ["yes", "no", "no", "yes"],
    "own": ["opposite", "same", "opposite", "same"],
    "ditto": ['"', "ok", '"', '"'],
}


def lines(template):
    return "".join(
        template.format(*pair, **{name: cells[n] for name, cells in EXTRAS.items()}) + "\n"
        for n, pair in enumerate(PAIRS)
    )


BODY = lines("{},{},{}")
CSV = "left,right,label\n" + BODY


@pytest.fixture
def file(tmp_path):
    def write(content):
        (tmp_path / "pairs.csv").write_bytes(content.encode(errors="surrogateescape"))
        return tmp_path / "pairs.csv"

    return write


@pytest.mark.parametrize(
    "content",
    [
        "source,target,label,topic\n" + lines("{},{},{},{topic}"),
        "source,source_pos,target,relation\n" + lines("{},{pos},{},{}"),
        "word,pos,relation,related\n" + lines("{0},{pos},{2},{1}"),
        "word1,word2,checked,verdict\n" + lines("{},{},{flag},{}"),
        "term,gloss,label\n" + BODY,
        lines("{},{pos},{},{}"),
        "left,right,label,note\n" + lines("{},{},{},{ditto}"),
        "left,right,label,note,topic\n" + lines("{},{},{},{ditto},{topic}"),
        "left\tright\tlabel\tnote\n" + lines("{}\t{}\t{}\t{ditto}"),
        CSV.replace("tall", "# perhaps: up, down, over\n// a,b,c\ntall"),
        "# label,left,right\n" + lines("{2},{0},{1}"),
        "Made by us, in May, for you\n" + CSV,
        CSV.replace("\n", "\n\n"),
        "note,left,right,label\n" + lines('"two\nlines",{},{},{}'),
        "left,right,label,note\n" + lines('{},{},{},"Seen.\nFine, good, or so, we think"'),
        "left,right,label,note,by\n" + lines("{},{},{},{ditto}").replace("ok", '6",us'),
    ],
)
def test_what_has_one_reading_is_read(file, content):
    assert read_pairs(file(content)).rows() == PAIRS


@pytest.mark.parametrize(
    ("content", "message", "settled"),
    [
        (lines("{0},{topic},{2},{1}"), "--left and --right", Columns("1", "4")),
        (lines("{},{},{},{origin}"), "--left and --right", Columns("1", "2")),
        (
            "word,target,label,source\n" + lines("{},{},{},{origin}"),
            "--left and --right",
            Columns("word", "target"),
        ),
        (
            "term,gloss,label,origin\n" + lines("{},{},{},{origin}"),
            "--left and --right",
            Columns("term", "gloss"),
        ),
        (
            "source,cue,target,label\n" + lines("{origin},{},{},{}"),
            "--left and --right",
            Columns("cue", "target"),
        ),
        (
            "cue,source,target,label\n" + lines("{},{origin},{},{}"),
            "--left and --right",
            Columns("cue", "target"),
        ),
        (lines("{0},{1},{2},It is {0} today"), "--left and --right", Columns("1", "2")),
        (
            "seed word,head,relation,tail\n" + lines("{topic},{0},{2},{1}"),
            "--left and --right",
            Columns("head", "tail"),
        ),
        (
            "word1,word2,class,verdict\n" + lines("{},{},{pos},{}"),
            "'class' or 'verdict'; give --label",
            Columns(label="verdict"),
        ),
        (
            "word1,word2,verdict,ok\n" + lines("{},{},{},{flag}"),
            "give --label",
            Columns(label="3"),
        ),
    ],
)
def test_two_readings_of_the_columns_are_settled_by_an_option(file, content, message, settled):
    with pytest.raises(LexrelError, match=f"line 1: .*{message}"):
        read_pairs(file(content))
    assert read_pairs(file(content), settled).rows() == PAIRS


KINDS = "old forest,oak,hypernym,tree\nriver,willow,hypernym,tree\nweather,hot,antonym,cold\n"


@pytest.mark.parametrize("sides", ["head,relation,tail", "query,label,candidate", "x,label,y"])
def test_known_headers_outweigh_a_column_of_text_before_them(file, sides):
    assert read_pairs(file(f"context,{sides}\n{KINDS}")).row(0) == ("oak", "tree", "hypernym")


def test_headers_in_doubt_are_never_silently_passed_over(file):
    with pytest.raises(LexrelError, match="give --left and --right"):
        read_pairs(file(f"seed word,head,relation,tail\n{KINDS}"))


@pytest.mark.parametrize(
    ("names", "template"),
    [
        ("verdict,ok", "{own},{flag}"),
        ("known,verdict", "1,{own}"),
        ("verdict,category", "{own},{origin}"),
        ("source", "{origin}"),
        ("pos", "{pos}"),
    ],
)
def test_no_other_column_is_taken_for_labels_of_ones_own(file, names, template):
    with pytest.raises(LexrelError, match="give --label"):
        read_pairs(file(f"word1,word2,{names}\n" + lines("{},{}," + template)))


@pytest.mark.parametrize(
    ("below", "line"),
    [
        ("\nthird draft, may, unread\n", 7),
        ("\ntaken from roget, 1911, with thanks\n", 7),
        ("\nTotal, 4, pairs\nRead by,us,2021\n", 7),
        ("\nup,down,antonym\n\nRead in May, twice, yes\n", 9),
        ("right,left,label\n" + BODY, 6),
        ("relation,word1,word2\n" + BODY, 6),
    ],
)
def test_a_row_that_may_be_no_pair_is_refused_unless_all_rows_are(file, below, line):
    with pytest.raises(LexrelError, match=f"line {line}: .* --all-rows"):
        read_pairs(file(CSV + below))
    rows = len((CSV + below).replace("\n\n", "\n").splitlines()) - 1
    assert len(read_pairs(file(CSV + below), Columns(all_rows=True))) == rows


@pytest.mark.parametrize(
    "below",
    [
        "wheel,car,part of\n",
        "\nwheel,car,meronym\n",
        "\nwheel,car,part\nleaf,tree,part\n",
        "Oslo,city,instance\nup,down,antonym\n",
        "#1,best,synonym\n#fff,white,synonym\n#up,#down,antonym\n",
        "left,right,antonym\n",
        "Oslo,Norway,part\n",
        "source,target,reverse\nx,y,type\nWi-Fi 6,Home Router,Found In\n",
        "word1,word2,synonym\nlabel,tag,synonym\nTotal,4,pairs\n",
        "#up,down,antonym\n//,slashes,symbol\n#,hash,symbol\n",
        '"# of legs",leg count,synonym\n',
        "\nmay,june,sibling\n",
        "\napple pie,pudding,kind-of\n",
        "\nNew Delhi,India,Found In\nink jet,paper,needs\n",
        '\n"Lima, Peru",city,is-a\n',
        "\nup, down, antonym\n",
        "\nWi-Fi 6,Home Router,Found In\nup,down,antonym\n",
        '"#up",down,antonym\n##ing,##ed,other\n',
    ],
)
@pytest.mark.parametrize("table", [CSV, BODY])
def test_a_row_in_the_body_is_a_pair_whatever_its_words(file, table, below):
    assert len(read_pairs(file(table + below))) == len(PAIRS) + len(below.strip().splitlines())


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_review_reads_back_whatever_its_terms_begin_with(tmp_path, suffix):
    terms = ["# of legs", "// x", "#sale", "#", "//", "## y"]
    pairs = [(term, "# z", "synonym") for term in terms]
    path = tmp_path / f"review{suffix}"
    write_rows(path, ["left", "right", "relation", "probability"], [(*p, 0.9) for p in pairs])
    assert read_pairs(path, Columns(adjustable=False)).rows() == pairs


@pytest.mark.parametrize(
    ("content", "message", "mended"),
    [
        ("Begriff,Partner,Art\n" + BODY, "header left,right,relation", CSV),
        (
            lines("{0},{topic},{2},{1}"),
            "header left,right,relation",
            "left,topic,relation,right\n" + lines("{0},{topic},{2},{1}"),
        ),
        (
            "word1,word2,class,verdict\n" + lines("{},{},{pos},{}"),
            "name the right one label",
            "word1,word2,class,label\n" + lines("{},{},{pos},{}"),
        ),
        ("left,right\nwet,dry\n", "name the columns left, right and relation", CSV),
        (BODY + CSV, "put the header on the first line", CSV),
        (CSV + "right,left,label\n", "delete it", CSV),
        (CSV + "\nthird draft, may, unread\n", "start it with '# '", CSV + "\n# third draft,a,b\n"),
    ],
)
def test_a_table_that_takes_no_options_is_told_how_to_be_mended(file, content, message, mended):
    fixed = Columns(adjustable=False)
    with pytest.raises(LexrelError, match=message) as refusal:
        read_pairs(file(content), fixed)
    assert "--" not in str(refusal.value)
    assert read_pairs(file(mended), fixed).rows() == PAIRS


def test_a_table_that_takes_no_options_still_takes_an_encoding(file, capsys):
    with pytest.raises(LexrelError, match="give --encoding"):
        read_pairs(file(CSV + "caf\udce9,bar,other\n"), Columns(adjustable=False))
    read_pairs(file("head,tail,verdict\n" + BODY), Columns(adjustable=False))
    note = capsys.readouterr().err
    assert "line 1: read as a header" in note and "--" not in note


def test_predictions_are_not_sent_to_options_that_would_change_the_gold_file(file):
    predictions = open_table(file(lines("{0},{topic},{2},{1}")), labelled=True, predictions=True)
    with pytest.raises(LexrelError, match="header left,right,relation"), predictions:
        pass


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ('up,down,"\n', "line 6: the label is a ditto mark"),
        ("\u3003,down,antonym\n", "line 6: the left term is a ditto mark"),
    ],
)
def test_a_ditto_mark_is_no_term(file, last, message):
    with pytest.raises(LexrelError, match=message):
        read_pairs(file(CSV + last + BODY))


def test_a_stray_quotation_mark_swallows_no_rows(file):
    content = 'left,right,label,note\nup,down,antonym,"odd\n' + BODY + 'in,out,antonym,6"\n'
    with pytest.raises(LexrelError, match="line 2: a cell opens with a quotation mark"):
        read_pairs(file(content))


@pytest.mark.parametrize("header_like", ["head,tail,type", "left,right,class"])
def test_rows_above_one_that_looks_like_a_header_do_not_vanish(file, header_like):
    path = file(f"wet,dry,rain\n{header_like}\nup,down,way\n")
    with pytest.raises(LexrelError, match=r"line 1: .* --no-header"), open_table(path):
        pass
    with open_table(path, Columns("1", "2", header=False)) as table:
        assert len(list(table)) == 3


@pytest.mark.parametrize("below", ["left,right,label\n" + BODY, "\nword1,word2\nill,sick\n"])
def test_unlabelled_pairs_above_a_header_are_no_title(file, below):
    with (
        pytest.raises(LexrelError, match="line 1 like a row of the table"),
        open_table(file("up,down\n" + below)),
    ):
        pass


def test_bad_rows_are_skipped_on_request_and_each_is_named(file, capsys):
    bad = ["up\n", ",down\n", '"up,down\n', "caf\udce9,bar\n", "x" * 300_000 + "\n", "a,b,c\n"]
    path = file("left,right\n" + "wet,dry\n".join(bad))
    with open_table(path, skip_bad_rows=True) as table:
        assert (list(table), table.bad_rows) == ([["wet", "dry"]] * 5, 6)
    named = re.findall(r"skipped .*, line (\d+)", capsys.readouterr().err)
    assert named == ["2", "4", "6", "8", "10", "12"]


def test_every_row_is_answered_or_reported(file, capsys):
    others = [
        "# a, b, c",
        "left,right,label",
        "Draft, May, new",
        "alone",
        'a,b,"',
        'a,"b,c',
        "a,,c",
    ]
    generator = random.Random(0)
    for _ in range(200):
        rows = BODY.splitlines() * 2 + generator.sample(others, 3)
        generator.shuffle(rows)
        path = file("left,right,label\n" + "\n".join(rows))
        with open_table(path, labelled=True, skip_bad_rows=True) as table:
            answered = [tuple(row) for row in table]
        reports = re.findall(r", line ([\d, ]+):", capsys.readouterr().err)
        assert len(answered) + len(re.findall(r"\d+", " ".join(reports))) == len(rows), rows
        assert sorted(row for row in answered if row in PAIRS) == sorted(PAIRS * 2)
