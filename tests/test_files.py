import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lexrel.errors import LexrelError
from lexrel.files import atomic, claim, output_stream, recover, write_text
from tests import toy

KILLED = """
import os, pathlib, sys
from lexrel.files import atomic
pathlib.Path.replace = lambda *_: os._exit(9)
with atomic(pathlib.Path(sys.argv[1])) as draft:
    draft.mkdir()
"""


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def old(tmp_path):
    write_text(tmp_path / "model" / "weights", "old")
    return tmp_path / "model"


def test_a_link_is_followed_and_a_mode_is_kept(tmp_path):
    write_text(tmp_path / "real", "old")
    (tmp_path / "real").chmod(0o640)
    (tmp_path / "link").symlink_to("real")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink()
    assert ((tmp_path / "real").read_text(), mode(tmp_path / "real")) == ("new", 0o640)


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_text(tmp_path / "pipe", "through")
    assert os.read(reader, 99) == b"through"
    os.close(reader)


def test_a_descriptor_opened_for_appending_loses_nothing(tmp_path):
    write_text(tmp_path / "log", "old ")
    with (tmp_path / "log").open("a") as log, output_stream(Path(f"/dev/fd/{log.fileno()}")) as out:
        out.write(b"new")
    assert (tmp_path / "log").read_text() == "old new"


def test_a_loop_of_links_is_an_ordinary_error(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="symbolic links"):
        write_text(tmp_path / "loop", "new")


@pytest.mark.parametrize("umask", [0o002, 0o077])
def test_new_files_follow_the_umask(tmp_path, umask):
    before = os.umask(umask)
    try:
        toy.vectors().save(tmp_path / "table")
        with atomic(tmp_path / "folder") as draft:
            draft.mkdir(0o700)
            (draft / "weights").touch(0o600)
    finally:
        os.umask(before)
    assert mode(tmp_path / "table") == mode(tmp_path / "folder/weights") == 0o666 & ~umask
    assert mode(tmp_path / "folder") == 0o777 & ~umask


def test_an_interrupt_between_the_renames_keeps_the_old_folder(old, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt), atomic(old) as draft:
        draft.mkdir()
    assert ((old / "weights").read_text(), list(old.parent.iterdir())) == ("old", [old])


def test_a_kill_between_the_renames_is_undone_at_the_next_use(old):
    assert subprocess.run([sys.executable, "-c", KILLED, old]).returncode == 9
    assert not old.exists()
    recover(old)
    assert ((old / "weights").read_text(), list(old.parent.iterdir())) == ("old", [old])


def test_an_output_has_one_writer_at_a_time(tmp_path):
    def claim_too():
        with claim(tmp_path / "count", wait=False):
            pass

    def add_one(_):
        with claim(tmp_path / "count"):
            write_text(tmp_path / "count", str(int((tmp_path / "count").read_text()) + 1))

    write_text(tmp_path / "count", "0")
    with ThreadPoolExecutor(4) as pool:
        with claim(tmp_path / "count"), pytest.raises(LexrelError, match="another lexrel"):
            pool.submit(claim_too).result()
        list(pool.map(add_one, range(40)))
    assert (tmp_path / "count").read_text() == "40"
    assert list(tmp_path.iterdir()) == [tmp_path / "count"]


def test_a_long_name_in_any_script_is_written(tmp_path):
    target = tmp_path / ("é" * 127)
    write_text(target, "whole")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        (target.name, "whole")
    ]
