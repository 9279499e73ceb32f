"""Files whose labels are ratings, with flags, types and each rater's score beside them."""

import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.reader import Columns, open_table, read_pairs

RATED = [("elm", "tree", "5.75"), ("up", "down", "0.25"), ("ill", "sick", "4.5"), ("a", "b", "1.5")]
RAGGED = (
    "WORD1 WORD2 TYPE MEAN SD RATINGS\n"
    "elm tree hyp-1 5.75 0.4 6 6 5 6\n"
    "up down ant 0.25 0.4 0 1\n"
    "ill sick syn 4.5 0.5 4 5 4\n"
    "a b none 1.5 0 2\n"
)


@pytest.fixture
def file(tmp_path):
    def write(content):
        (tmp_path / "rated.txt").write_text(content)
        return tmp_path / "rated.txt"

    return write


def beside(extras, template="{},{},{},{}"):
    return "".join(
        template.format(*pair, extra) + "\n" for pair, extra in zip(RATED, extras, strict=True)
    )


@pytest.mark.parametrize(
    ("content", "label"),
    [
        ("word1,word2,Closeness,Linked\n" + beside("1010"), "Closeness"),
        ("word1,word2,linked,human\n" + beside("1010", "{0},{1},{3},{2}"), "human"),
        ("word1,word2,human,linked\n" + beside(["True", "False"] * 2), "human"),
        ("word1,word2,human,class\n" + beside("1010"), "human"),
        ("word1,word2,score,type\n" + beside(["syn", "ant"] * 2), "score"),
        ("human,word1,word2,linked\n" + beside("1010", "{2},{0},{1},{3}"), "human"),
        ("word1,word2,human,is_related\n" + beside("1010"), "human"),
        ("word1,word2,human,random\n" + beside("1010"), "human"),
        ("word1,word2,similarity,is_synonym\n" + beside("1010"), "similarity"),
        (beside("1010"), "3"),
        (RAGGED, "MEAN"),
        (RAGGED.replace(" ", "\t"), "MEAN"),
        (RAGGED.replace(" ", ","), "MEAN"),
    ],
)
def test_what_stands_beside_ratings_is_not_taken_for_the_label(file, content, label):
    with pytest.raises(LexrelError, match="give --label"):
        read_pairs(file(content))
    assert read_pairs(file(content), Columns(label=label)).rows() == RATED


@pytest.mark.parametrize(
    "content",
    [
        "word1,word2,score,label\n" + beside("1010"),
        "word1,word2,uses,Is Hypernym\n" + beside("1010"),
        "word1,word2,antonym,certainty\n" + beside("1010", "{0},{1},{3},{2}"),
        "word1,word2,entails,distance\n" + beside("1010", "{0},{1},{3},{2}"),
        "pair_id,word1,word2,linked\n9,a,b,1\n7,c,d,0\n8,e,f,1\n3,g,h,0\n",
        "4,a,b,1\n5,c,d,0\n7,e,f,1\n8,g,h,0\n",
    ],
)
def test_a_flag_is_the_label_if_it_is_named_so_or_only_an_index_is_beside_it(file, content):
    assert read_pairs(file(content))["label"].to_list() == list("1010")


def test_a_list_of_scores_stays_whole_in_the_last_column(file):
    with open_table(file(RAGGED)) as table:
        assert [row[-1] for row in table] == ["6 6 5 6", "0 1", "4 5 4", "2"]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (RAGGED + "ice cream food hyp-1 5.5 0.5 5 6\n", 6),
        ("word1,word2,mean,sd\nelm,tree,5,75,0,4\nup,down,1,0,4\n", 2),
        ("word1,word2,uses,mean,sd\na,b,1,200,5.5,0.4\nc,d,3,100,2.5,0.1\ne,f,9,1.5,0.2\n", 2),
        ("word1,word2,mean,uses\nup,down,0.5,7\nelm, old,tree,5.5,3\nill,sick, very,4.5,2\n", 3),
        ("word1 word2 mean uses\nup down 0.5 7\nill sick 4.5 2\nroad route 66 3.5 9\n", 4),
    ],
)
def test_a_separator_in_a_cell_shifts_no_column(file, content, line):
    with pytest.raises(LexrelError, match=f"line {line}: .* in quotation marks"):
        read_pairs(file(content), Columns(label="mean"))
