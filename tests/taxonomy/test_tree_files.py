"""Trees as they are published: each gives its terms and parents, or a refusal with the cause."""

import json
import random
from pathlib import Path

import pytest

from lexrel.errors import LexrelError
from lexrel.pairs.formats.tree import nodes, read_tree
from lexrel.pairs.formats.writer import write_rows

TREE = {"Home": [], "Living Room": ["Home"], "Sofas": ["Living Room"], "Lamps": ["Home"]}
EDGES = "Living Room,Home\nSofas,Living Room\nLamps,Home\n"
PATHS = "Home > Living Room > Sofas\nHome > Lamps\n"
LEVELS = "Home,Living Room,Sofas\nHome,Lamps,\n"
IDS = "7,Home,\n12,Living Room,7\nX9,Sofas,12\n3,Lamps,7\n"


@pytest.mark.parametrize(
    "text",
    [
        EDGES,
        EDGES.replace(",", "\t").replace("\n", "\r\n\r\n"),
        EDGES.replace(",", ", "),
        "Term;Parent\n" + EDGES.replace(",", ";"),
        "Our categories\nchild,parent\n" + EDGES,
        "Exported by,Kim\n\nchild,parent\n" + EDGES,
        "Our categories\n\n" + EDGES,
        "# ours\nHome,\n" + EDGES + EDGES,
        "Home\n" + EDGES,
        "Home,NULL\n" + EDGES,
        "Main Category,Sub Category,Sub Category 2\n" + LEVELS,
        "Category,Subcategory 1,Subcategory 2\n" + LEVELS,
        "Category,Category 2,Category 3\n" + LEVELS,
        "L1,L1 Description,L2,L2 Description,L3 Description\n"
        "A,Home,01,Living Room,Sofas\n,,02,Lamps,",
        "lvl0,lvl1,lvl2\nHome,Home > Living Room,Home > Living Room > Sofas\nHome,Home > Lamps,\n",
        "L1,L2,L3,Name\nHome,Living Room,Sofas,Sofas\nHome,Lamps,,Lamps\n",
        ",id,name,parent_id\n0,1,Home,0\n1,2,Living Room,1\n2,3,Sofas,2\n3,4,Lamps,1\n",
        "id,name,parent,rank\n1,Home,0,0\n2,Living Room,1,2\n3,Sofas,2,1\n4,Lamps,1,3\n",
        "id,parent_id,name,child\n1,,Home,yes\n2,1,Living Room,yes\n3,2,Sofas,no\n4,1,Lamps,no\n",
        "id,name,parent,parent_id\n1,Home,,\n2,Living Room,Home,1\n"
        "3,Sofas,Living Room,\n4,Lamps,Home,",
        "id,parentId\nHome,\n" + EDGES,
        "Our shop\n1 - Home\n22 - Home > Living Room > Sofas\n3 - Home > Lamps\n",
        "parent,term\nHome,Living Room\nliving room,Sofas\nHOME,Lamps\n",
        "id,Category Name,Parent Category\n1,Living Room,Home\n2,Sofas,Living Room\n3,Lamps,Home\n",
        "0\tLiving Room\tHome\n1\tSofas\tLiving Room\n2\tLamps\tHome\n",
        f"```csv\n{EDGES}```\n",
        "id,name,parent\n" + IDS,
        "CategoryID,CategoryName,CategoryParentID\n" + IDS.replace("Home,", "Home,7"),
        "id,title,parent_id\n" + IDS.replace("Home,", "Home,0").replace(",7\n", ",7.0\n"),
        "Ids,,Our tree\nCode,Description,Parent code\n" + IDS.replace("Home,", "Home,None"),
        "order,id,name,parent\n" + "".join(f"{n},{r}\n" for n, r in enumerate(IDS.split("\n")[:4])),
        "name,link,parent\nHome,h,\nLiving Room,lr,h\nSofas,s,lr\nLamps,l,h\n",
        "name,slug,parent\nHome,home,\nLiving Room,lr,Home\nSofas,s,Living Room\nLamps,l,Home\n",
        "code;label-de_DE;label-en_GB;parent\nh;x;Home;\n"
        "r;y;Living Room;h\ns;z;Sofas;r\nl;w;Lamps;h",
        PATHS,
        PATHS.replace(" > ", ">"),
        PATHS.replace(" > S", ">S").replace(" > La", " >La"),
        PATHS.replace(">", "\u203a"),
        "Home\nHome > Living Room\n" + PATHS,
        "Home > Living Room\nLiving Room > Sofas\nhome > Lamps\n",
        "Category path\n" + PATHS,
        "Our shop, 2026\n\n" + PATHS,
        "# version 3\n1 - Home\n22 - Home > Living Room > Sofas\n3 - Home > Lamps\n",
        "shop://c/h   : Home\nshop://c/h-a : Home > Living Room > Sofas\n"
        "shop://c/h-b : Home > Lamps",
        "h1 Home > Living Room > Sofas\nh2 Home > Lamps\n",
        "h1,Home > Living Room > Sofas\nh2,Home > Lamps\n",
        "id,path,products\n1,Home > Living Room > Sofas,3\n2,Home > Lamps,5\n",
        "id, path\n1, Home > Living Room > Sofas\n2, Home > Lamps\n",
        "id,where\n1,Home > Living Room > Sofas\n2,Home > Lamps\n",
        "product,category\nOslo,Home > Living Room > Sofas\nArc,Home > Lamps\nNew,\n",
        '"Home > Living Room > Sofas"\n"Home > Lamps"\n',
        "Category,Subcategory,Sub-subcategory\n" + LEVELS,
        "Parent Category,Category,Subcategory\n" + LEVELS,
        "Department,Category,Item\n" + LEVELS.replace("\nHome", "\n"),
        "Subcategory,Category,Department\nSofas,Living Room,Home\n,Lamps,\n",
        "L1,L2,L3\n" + LEVELS.replace("Lamps,", "Lamps,-"),
        "Tier 3,Tier 2,Tier 1,Owner\nSofas,Living Room,Home,Kim\n,Lamps,Home,Kim\n",
        "Segment,Segment Title,Family,Family Title,Class,Class Title,Order\n"
        "10,Home,101,Living Room,1011,Sofas,1\n10,Home,102,Lamps,,,2\n",
        "1,Home,,\n2,Home,Living Room,\n3,Home,Living Room,Sofas\n4,Home,Lamps,\n",
        "Home\nHome,Living Room\nHome,Lamps\nHome,Living Room,Sofas\n",
        "Home\n\tLiving Room\n\t\tSofas\n\tLamps\n",
    ],
)
def test_a_tree_reads_the_same_however_it_was_saved(read, text):
    assert read(text) == read(text, "utf-16") == TREE


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx", ".jsonl", ".parquet"])
def test_our_own_table_reads_back_whatever_its_terms(tmp_path, suffix, capsys):
    kept = {"# of pins": [], "=A1, b": ["# of pins"], "Men > Shoes": ["=A1, b"], '6" nail': []}
    kept |= {"NULL": [], "1": ["NULL", '6" nail'], "0": ["1"], "1.0": ["0"]}
    file = Path(tmp_path, "tree").with_suffix(suffix)
    rows = [(term, parent, 1.0) for term, parents in kept.items() for parent in parents or [""]]
    write_rows(file, ["term", "parent", "probability"], rows)
    assert list(read_tree(file).parents.items()) == list(kept.items())
    assert capsys.readouterr().err == ""


def test_commas_and_signs_within_the_names_of_a_path_stay(read):
    assert read("Tea, Coffee > Cups, Mugs\nTea, Coffee > Pots >1 l\nGift Cards\n") == {
        "Tea, Coffee": [],
        "Cups, Mugs": ["Tea, Coffee"],
        "Pots >1 l": ["Tea, Coffee"],
        "Gift Cards": [],
    }
    assert [*read("Rent > $2,500 or more\nRent > 1,000 to 2,500\n")][1:] == [
        "$2,500 or more",
        "1,000 to 2,500",
    ]


@pytest.mark.parametrize("name", ["NA", "N/A", "None", "null", "nan", "true", "007"])
def test_no_word_is_taken_for_a_missing_parent(read, name):
    assert read(f"term,parent\nPeru,{name}\nChad,Africa\n")["Peru"] == [name]


def test_a_number_that_is_part_of_a_top_terms_name_is_no_id(read):
    assert read("01 - Food > Tea\n01 - Food > Jam\n02 - Toys > Kites\n")["Tea"] == ["01 - Food"]


def test_a_sign_in_one_of_several_edges_makes_no_path(read):
    assert read(EDGES + "Lamps >1 m,Lamps\n") == TREE | {"Lamps >1 m": ["Lamps"]}


def test_a_sign_in_one_of_two_edges_makes_no_path(read):
    assert read("Size > 10,Shoes\nBoots,Shoes\n")["Boots"] == ["Shoes"]


@pytest.mark.parametrize("text", ["Bags > Totes\nMen > Bags > Cases\n", "Bags\nMen > Bags\n"])
def test_a_term_at_the_top_stays_there_though_its_name_recurs(read, text):
    assert read(text).items() >= {"Bags": [], "Men > Bags": ["Men"]}.items()


def test_two_names_may_stand_under_each_other_in_two_places(read):
    found = read("Home > Decor > Lamps\nHome > Lamps > Decor\n")
    assert found["Home > Lamps > Decor"] == ["Home > Lamps"]


@pytest.mark.parametrize("header", ["Category,Subcategory", "Level 1,Level 2", "Category,Name"])
def test_two_levels(read, header):
    expected = {"Food": [], "Tea": ["Food"], "Jam": ["Food"]}
    assert read(f"{header}\nFood,Tea\nFood,Jam\n") == expected
    assert read(",".join(header.split(",")[::-1]) + "\nTea,Food\nJam,Food\n") == expected


def test_numbered_levels_start_at_the_top(read):
    assert read("L1,L2\nFood,Other\nOther,Fees\n")["Other"] == []


def test_a_name_may_stand_twice_in_one_path(read):
    assert read("Oil > Oil > Rigs\n") == {"Oil": [], "Oil > Oil": ["Oil"], "Rigs": ["Oil > Oil"]}
    assert read("Oil > Oil\n") == {"Oil": [], "Oil > Oil": ["Oil"]}


def test_terms_alone_above_an_empty_line_are_no_title(read):
    assert read("Toys\nBooks\n\n" + PATHS) == TREE | {"Toys": [], "Books": []}


@pytest.mark.parametrize(
    "text",
    [
        "Grand Total\n" + PATHS,
        "level 1,level 2,level 3\n" + LEVELS + "Grand Total,,\n",
        "term,parent\n" + EDGES + "\nGrand Total\n",
    ],
)
def test_a_term_with_no_parent_and_no_child_is_kept_and_named(read, capsys, text):
    assert read(text) == TREE | {"Grand Total": []}
    assert "no parent and no child: 'Grand Total';" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "Men > Shoes > Boots\nWomen > Shoes > Boots\nWomen > Shoes > Heels\n",
        "name,handle,parent\nMen,men,\nWomen,women,\nShoes,his,men\nShoes,shoes,women\n"
        "Boots,b1,his\nBoots,b2,shoes\nHeels,heels,shoes\n",
        "level 1,level 2,level 3\nMen,Shoes,Boots\nWomen,Shoes,Boots\n,,Heels\n",
        "id,parent,name\n1,,Men\n2,1,Shoes\n3,2,Boots\n4,,Women\n5,4,Shoes\n6,5,Boots\n7,5,Heels\n",
    ],
)
def test_a_name_in_several_places_is_named_by_its_path(read, text):
    assert read(text) == {
        "Men": [],
        "Men > Shoes": ["Men"],
        "Men > Shoes > Boots": ["Men > Shoes"],
        "Women": [],
        "Women > Shoes": ["Women"],
        "Women > Shoes > Boots": ["Women > Shoes"],
        "Heels": ["Women > Shoes"],
    }


@pytest.mark.parametrize(
    "text",
    [
        EDGES + "Lamps,Living Room\n",
        f"id,name,parent\n{IDS}3,Lamps,12\n",
        "id,name,parent\n" + IDS.replace("Lamps,7", "Lamps,7|12"),
        "term,broader\nHome,\n" + EDGES.replace("Lamps,Home", "Lamps,Home; Living Room"),
        "term,parent 1,parent 2\n" + EDGES.replace("Lamps,Home", "Lamps,Home,Living Room"),
        json.dumps(
            [{"name": t, "parents": p + ["Living Room"] * (t == "Lamps")} for t, p in TREE.items()]
        ),
    ],
)
def test_a_term_keeps_all_of_its_parents(read, text):
    assert read(text) == TREE | {"Lamps": ["Home", "Living Room"]}


def test_the_language_chooses_among_columns_of_names(read):
    text = "code,parent,name_en,name_de\nh,,Home,Heim\nl,h,Lamps,Lampen\n"
    assert read(text, language="de") == {"Heim": [], "Lampen": ["Heim"]}
    assert [*read(text.replace("name_en", "name"), language="de")] == ["Heim", "Lampen"]
    assert [*read(text.replace("name_en", "name"))] == ["Home", "Lamps"]


def test_a_level_that_starts_far_down_the_file_is_not_lost(read):
    rows = "Top,,\n" + "".join(f"Top,kind x{n},\n" for n in range(600)) + "Top,kind x1,Leaf\n"
    assert read(rows)["Leaf"] == read("L1,L2,L3\n" + rows)["Leaf"] == ["kind x1"]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("term,parent,colour\nLamps,Home,red\n", "the tree is not read from 'colour'"),
        ("Lamps,Home,2020\nRugs,Home,2021\n", "the tree is not read from column 3"),
        ("Home,NULL\n" + EDGES, "line 1: read as having no parent"),
        ("term,parent\nHome,null\n", "line 2: 'null' is read as a name"),
        ("mother,parent\nfather,parent\n", "line 1: read as a header"),
        ("Type\n" + PATHS, "line 1: read as a header"),
        ("7 - Home > Lamps\n8 - Home > Rugs\n", "line 1: read as 'Home > Lamps', since each"),
        (EDGES, "line 1: no header, so read as 'Living Room' under 'Home'"),
    ],
)
def test_nothing_that_could_be_a_term_is_left_out_without_a_note(read, text, note, capsys):
    read(text)
    assert note in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\nb,c\nc,A\n", "has a cycle: a > c > b > a"),
        ("a > b\nb > a\n", "has a cycle"),
        ("oak,oak\n", "has a cycle: oak > oak"),
        ("id,name,parent\n1,oak,2\n2,tree,1\n", "has a cycle"),
        ("tree,oak\ntree,elm\n", "line 1: .* may hold the parents; .* parent,term"),
        ("living room\ndining room\n", "no term has a parent"),
        ("Home\n    Lamps\n    Rugs\n", "no term has a parent"),
        ("id,name,parent\n1,Home,\n2,Lamps,5\n", "line 3: the parent '5' is the id of no row"),
        ("name,parent\nHome,\nLamps,150\n", "line 3: the parent '150' is the id of no row"),
        ("name,parent slug\nHome,\nLamps,home-1\n", "line 3: the parent 'home-1' is the id of no"),
        ("a,b,name,parent\n1,2,Home,\n2,1,Lamps,1\n", "the parents could refer to 'a' or 'b'"),
        ("name,parent\nSofas,Home > Living Room\n", "line 2: the parent .* is a path"),
        (IDS, "can't tell which columns"),
        (
            "Category,Subcategory\nHome,Living Room\nLiving Room,Sofas\n",
            "one term or two; name the",
        ),
        ("Main Category,Sub Category\nFood,Other\nOther,Fees\n", "one term or two; name the"),
        ("Level 1,Level 2,Name\n" + LEVELS, "can't tell whether 'Name' is a level"),
        ("Parent,Category,Subcategory\n" + LEVELS, "can't tell whether 'Category' is a level"),
        ("Parent,Child,Grandchild\n" + LEVELS, "can't tell whether 'Grandchild' is a level"),
        ("name,path\nSofas,Home > Living Room\n", "whether 'name' holds terms that stand under"),
        ("1 - Home\n2 - Home > Rugs\nHome > Lamps\n", "line 3: this line has no id"),
        ("id,parent,name\n1,,Home\n1,,Heim\n2,1,Lamps\n", "line 3: the id '1' has two names"),
        ("Home,Living Room,Sofas\nHome,Bedroom,Beds\n", "can't tell which columns"),
        ("a,b\nc,d\ne,f\ng,h\n", "can't tell which columns"),
        ("name,description\nSofas,Soft seats\nLamps,Lights\n", "can't tell which columns"),
        ("Category,Subcategory,Thing\n" + LEVELS, "whether 'Thing' is a level; name the levels"),
        ("Species,Genus\nlion,Panthera\ntiger,Panthera\n", "from the bottom up"),
        ("Order,Class,Genus\nowls,birds,Bubo\ngulls,birds,Larus\n", "from the bottom up"),
        ("L1,L2,L3\nHome,,Sofas\n", "line 2: a level above the row's last one is empty"),
        ("L1,L2\n,Sofas\n", "line 2: a level above the row's last one is empty"),
        ("Lamps => Home\nRugs => Home\n", "line 1: an arrow does not tell"),
        ("Lamps -> Home\n", "line 1: an arrow does not tell"),
        ('sku,categories\n1,"Home > Lamps, Sale > May"\n', "line 2: 'Lamps, Sale' could be one"),
        ("sku,category\n1,Home > Lamps|Sale\n2,Sale > May\n", r"line 2: 'Lamps\|Sale' could be"),
        ("Tea,Coffee > Cups\nTea,Coffee > Pots\n", "the paths could be in column"),
        ("term,parent\n,Home\n", "line 2: the term is empty"),
        ("term,parent\nCups, Mugs,Home\n", "line 2: the row has 3 columns"),
        ("Home >  > Lamps\nHome > Rugs\n", "line 1: the term is empty"),
        (json.dumps([{"name": "Home", "children": [{"name": "Lamps"}]}]), "the terms are nested"),
        (json.dumps([{"name": ["Lamps"], "parent": "Home"}]), "item 1: the term is a list"),
        ("term,parent\n", "there is a header, but no terms"),
        ("\n", "the file is empty"),
    ],
)
def test_a_tree_that_cannot_be_kept_is_refused(read, text, message):
    with pytest.raises(LexrelError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        # The bad last line shows that reading stops at the limit.
        "".join(f"top > term {n}\n" for n in range(600)) + "x" * 200_000,
        "a > b > c > d > e > f\ng > h > i > j > k > l\n",
        "term,parent\n" + "".join(f"term {n},parent {n}\n" for n in range(6)),
        "a > x > y\nb > x > y\nc > x > y\nd > x > y\n",
    ],
    ids=range(4),
)
def test_a_tree_past_the_limit_is_refused(read, monkeypatch, text):
    monkeypatch.setattr(nodes, "MAX_TERMS", 10)
    with pytest.raises(LexrelError, match="more than 10 terms"):
        read(text)


@pytest.mark.parametrize(
    ("header", "row"), [("sku,path", "{},Home > Lamps"), ("sku,L1,L2", "{},Home,Lamps")]
)
def test_the_limit_counts_distinct_terms_and_not_rows(read, monkeypatch, header, row):
    monkeypatch.setattr(nodes, "MAX_TERMS", 2)
    assert len(read("\n".join([header, *map(row.format, range(100))]))) == 2


def test_fuzzed_files_give_a_tree_or_a_clear_error(read):
    pieces = [*',,\t;"\n\n\n >#1-', " > ", "term", "parent", "id", "level 1", "Home", "[", " : "]
    wholes = ["", EDGES, PATHS, "L1,L2,L3\n" + LEVELS, "id,name,parent\n" + IDS]
    generator, outcomes = random.Random(0), set()
    for _ in range(600):
        noise = "".join(generator.choices(pieces, k=generator.randrange(10)))
        whole = generator.choice(wholes)
        cut = generator.randrange(len(whole) + 1)
        try:
            found = read(whole[:cut] + noise + whole[cut:])
            assert all(term and set(parents) <= found.keys() for term, parents in found.items())
            outcomes.add("read")
        except LexrelError as error:
            assert "tree.txt" in str(error)
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
