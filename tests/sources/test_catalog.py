import pytest

from lexrel.errors import LexrelError
from lexrel.sources import catalog, fetch

DIGEST = "a" * 64


def test_only_the_three_vector_files_lack_a_hash():
    assert {name for name, source in catalog().items() if not source.sha256} == {
        "fasttext/cc.en.300.bin.gz",
        "levy-goldberg/deps.words.bz2",
        "levy-goldberg/bow5.words.bz2",
    }


def test_addresses_follow_the_base_unless_a_path_is_given():
    sources = catalog()
    assert sources["nguyen/verb-pairs.val"].url.endswith("/dataset/verb-pairs.val")
    assert sources["fallows/51155-h.htm"].url.endswith("/51155-h/51155-h.htm")
    assert sources["nltk/brown"].url.endswith("/packages/corpora/brown.zip")


def test_a_further_catalog_adds_and_replaces_single_entries(declare):
    before = catalog()
    declare(f"""[nguyen]
        base = "http://127.0.0.1/"
        files."verb-pairs.val".sha256 = "{DIGEST}"
        files."mine".sha256 = "{DIGEST}" """)
    after = catalog()
    assert after["nguyen/verb-pairs.val"].url == "http://127.0.0.1/verb-pairs.val"
    assert after["nguyen/verb-pairs.test"] == before["nguyen/verb-pairs.test"]
    assert after.keys() - before.keys() == {"nguyen/mine"}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("files = [", "catalog.toml"),
        ("files.a.sha265 = 1", "did you mean 'sha256'"),
        ('files.a.sha256 = "abc"', "toy.files.a.sha256"),
        ("files.a.size = 3", "toy/a needs a sha256"),
        (f'files."../a".sha256 = "{DIGEST}"', "not a plain relative path"),
        (f'folders.a = {{ sha256 = "{DIGEST}", inside = "/a" }}', "not a path inside"),
    ],
)
def test_a_faulty_catalog_is_refused(declare, entry, cause):
    declare(f'[toy]\nbase = "http://127.0.0.1"\n{entry}')
    with pytest.raises(LexrelError, match=cause):
        catalog()


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(LexrelError, match="did you mean 'nltk/brown'"):
        fetch("nltk/brwon")
