import hashlib
import shutil
import sys

import pytest

from lexrel.errors import LexrelError
from lexrel.files import cache_folder
from lexrel.sources import fetch

TREES = {"news": {"a.txt": "hot", "more/b.txt": "cold"}, "tales": {"c.txt": "warm"}}

MICROMAMBA = """#!{python}
import shutil, sys
with open({log!r}, "a") as log:
    print(*sys.argv[1:], file=log)
try:
    shutil.copytree({package!r}, sys.argv[sys.argv.index("--prefix") + 1] + "/lib/corpora")
except OSError:
    sys.exit("nothing provides it")
"""


def read_tree(folder):
    files = folder.rglob("*.txt")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.fixture(autouse=True)
def package(tmp_path, server, declare, monkeypatch):
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    lines = ["[toy]", f'base = "{server.url}/toy"', 'conda_package = "toy_data=1"']
    for name, tree in (TREES | {"undeclared": {"d.txt": "large"}}).items():
        for file, text in tree.items():
            path = tmp_path / "package" / name / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    for name, tree in TREES.items():
        listing = "".join(f"{sha256(text)}  {file}\n" for file, text in tree.items())
        lines.append(f"folders.{name}.size = {sum(map(len, tree.values()))}")
        lines.append(f'folders.{name}.sha256 = "{sha256(listing)}"')
        lines.append(f'folders.{name}.unchecked = ["README"]')
    declare("\n".join(lines))
    return tmp_path / "package"


@pytest.fixture
def micromamba_log(tmp_path, package):
    script, log = tmp_path / "bin/micromamba", tmp_path / "micromamba.log"
    script.write_text(MICROMAMBA.format(python=sys.executable, log=str(log), package=str(package)))
    script.chmod(0o755)
    return log


def zip_news(package, folder):
    shutil.make_archive(folder / "toy/news", "zip", package, "news")


def test_the_archive_comes_before_conda(server, package, micromamba_log):
    (package / "news/README").write_text("differs between routes")
    zip_news(package, server.folder)
    assert read_tree(fetch("toy/news")) == TREES["news"]
    assert not micromamba_log.exists()


def test_a_mirror_may_hold_the_folder_or_its_archive(server, package, mirror):
    zip_news(package, mirror)
    shutil.copytree(package / "tales", mirror / "toy/tales")
    assert {name: read_tree(fetch(f"toy/{name}")) for name in TREES} == TREES
    assert server.requests == []


def test_one_conda_install_serves_all_folders_and_leaves_nothing_else(micromamba_log):
    assert {name: read_tree(fetch(f"toy/{name}")) for name in TREES} == TREES
    (call,) = micromamba_log.read_text().splitlines()
    assert "--no-deps" in call
    assert call.endswith("-c conda-forge toy_data=1")
    assert sorted(read_tree(cache_folder()).values()) == ["cold", "hot", "warm"]


@pytest.mark.parametrize("route", ["archive", "mirror", "conda"])
def test_wrong_content_is_refused_on_every_route(route, request, server, package):
    (package / "news/a.txt").write_text("not")
    if route == "archive":
        zip_news(package, server.folder)
    elif route == "mirror":
        shutil.copytree(package / "news", request.getfixturevalue("mirror") / "toy/news")
    else:
        request.getfixturevalue("micromamba_log")
    with pytest.raises(LexrelError, match="its SHA-256 is"):
        fetch("toy/news")
    assert read_tree(cache_folder()) == {}


def test_an_error_page_is_no_archive_and_micromamba_may_be_missing(server):
    (server.folder / "toy/news.zip").write_text("<html>")
    with pytest.raises(LexrelError, match=r"cannot unpack.*micromamba is not on PATH"):
        fetch("toy/news")


def test_a_failing_micromamba_is_quoted(package, micromamba_log):
    shutil.rmtree(package)
    with pytest.raises(LexrelError, match="toy_data=1: micromamba failed: nothing provides it"):
        fetch("toy/news")


def test_a_folder_that_lost_a_file_is_fetched_again(server, package):
    zip_news(package, server.folder)
    (fetch("toy/news") / "more/b.txt").unlink()
    assert read_tree(fetch("toy/news")) == TREES["news"]
