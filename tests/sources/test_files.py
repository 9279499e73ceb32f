import bz2
import gzip
import os
import random
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from lexrel.errors import LexrelError
from lexrel.files import cache_folder
from lexrel.sources import cache, download, fetch, fetch_decompressed
from lexrel.sources.routes import unreachable

NAME = "toy/pairs.tsv"
CONTENT = random.Random(0).randbytes(4096)


@pytest.fixture(autouse=True)
def served(server, declare):
    (server.folder / NAME).write_bytes(CONTENT)
    declare(server.catalog())


def ranges(server):
    return [wanted for _, wanted in server.requests]


def test_a_file_is_downloaded_once_into_the_cache(server):
    assert fetch(NAME) == fetch(NAME) == cache_folder() / NAME
    assert fetch(NAME).read_bytes() == CONTENT
    assert server.requests == [(f"/{NAME}", None)]


def test_concurrent_fetches_share_one_download(server):
    with ThreadPoolExecutor(4) as pool:
        assert {path.read_bytes() for path in pool.map(fetch, [NAME] * 4)} == {CONTENT}
    assert len(server.requests) == 1


def test_the_mirror_comes_before_the_address(server, mirror):
    (mirror / NAME).write_bytes(CONTENT)
    assert fetch(NAME).read_bytes() == CONTENT
    assert server.requests == []


def test_a_wrong_mirror_copy_is_reported_and_passed_over(mirror, capsys):
    (mirror / NAME).write_bytes(CONTENT[::-1])
    assert fetch(NAME).read_bytes() == CONTENT
    assert "its SHA-256 is" in capsys.readouterr().err


@pytest.mark.parametrize("fault", ["cut", "cut-unannounced"])
def test_a_cut_download_resumes_as_long_as_it_advances(server, fault):
    server.faults = [fault] * 7
    assert fetch(NAME).read_bytes() == CONTENT
    assert ranges(server)[:3] == [None, "bytes=2048-", "bytes=3072-"]


def test_a_server_without_ranges_starts_over(server):
    server.faults, server.supports_ranges = ["cut"], False
    assert fetch(NAME).read_bytes() == CONTENT


def test_a_later_run_resumes_what_never_became_an_output(server, pauses):
    server.faults = ["cut", 503, 503, 500, 503]
    with pytest.raises(LexrelError, match="HTTP 503"):
        fetch(NAME)
    assert pauses == [1, 2, 4, 8]
    assert not (cache_folder() / NAME).exists()
    assert fetch(NAME).read_bytes() == CONTENT
    assert ranges(server)[-1] == "bytes=2048-"


@pytest.mark.parametrize(
    ("faults", "waits"),
    [
        ([(429, "120")] * 6, [120] * 6),
        ([(503, "30"), (403, "45"), 500], [30, 45, 1]),
        ([429, (429, "soon"), (429, "0")], [60, 60, 1]),
    ],
)
def test_a_download_and_a_probe_wait_as_the_server_asks(server, pauses, capsys, faults, waits):
    server.faults = [*faults]
    assert unreachable(NAME) is None
    server.faults = [*faults]
    assert fetch(NAME).read_bytes() == CONTENT
    assert pauses == waits * 2
    assert f"the server wants a wait; trying again in {waits[0]} s" in capsys.readouterr().err


def test_the_wait_may_be_given_as_a_date(server, pauses):
    server.faults = [(429, formatdate(time.time() + 600, usegmt=True))]
    assert fetch(NAME).read_bytes() == CONTENT
    assert pauses == [pytest.approx(600, abs=60)]


@pytest.mark.parametrize(("faults", "waits"), [([(429, "7200")], 0), ([(429, "5")] * 11, 10)])
def test_a_server_that_asks_for_too_much_waiting_is_given_up(server, pauses, faults, waits):
    server.faults = faults
    with pytest.raises(LexrelError, match=r"HTTP 429 .* a wait of [\d,]+ s; run this again later"):
        fetch(NAME)
    assert len(pauses) == waits


@pytest.mark.parametrize("left_over", [b"stale", CONTENT, CONTENT * 2], ids=len)
def test_any_left_over_part_ends_in_the_right_file(left_over):
    partial = cache_folder() / ".work" / f"{NAME}.partial"
    partial.parent.mkdir(parents=True)
    partial.write_bytes(left_over)
    assert fetch(NAME).read_bytes() == CONTENT
    assert not partial.exists()


def test_a_silent_server_times_out(server, monkeypatch, capsys):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", (5, 0.3))
    server.faults = ["stall"]
    assert fetch(NAME).read_bytes() == CONTENT
    assert "did not answer in time" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [(CONTENT[::-1], "its SHA-256 is"), (b"<html>", "6 bytes, not 4,096")],
    ids=["same size", "error page"],
)
def test_a_wrong_download_is_never_kept(server, content, cause):
    (server.folder / NAME).write_bytes(content)
    with pytest.raises(LexrelError, match=cause):
        fetch(NAME)
    assert not (cache_folder() / NAME).exists()
    (server.folder / NAME).write_bytes(CONTENT)
    assert fetch(NAME).read_bytes() == CONTENT


def test_with_no_route_the_error_names_file_address_and_mirror(server, pauses):
    server.faults = [404]
    with pytest.raises(LexrelError) as caught:
        fetch(NAME)
    for part in (f"could not fetch {NAME}", f"{server.url}/{NAME}: HTTP 404", "LEXREL_MIRROR"):
        assert part in str(caught.value)
    assert pauses == []


def test_a_host_that_does_not_resolve_fails_at_once(monkeypatch, pauses):
    def unresolved(*arguments, **options):
        raise socket.gaierror(socket.EAI_NONAME, "unknown name")

    monkeypatch.setattr(socket, "getaddrinfo", unresolved)
    with pytest.raises(LexrelError, match="does not resolve"):
        fetch(NAME)
    assert pauses == []


def test_damage_to_a_small_file_is_noticed_even_with_its_time_kept():
    path = fetch(NAME)
    before = path.stat()
    path.write_bytes(CONTENT[::-1])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert fetch(NAME).read_bytes() == CONTENT


def test_a_large_file_is_hashed_again_only_after_it_changed(monkeypatch):
    monkeypatch.setattr(cache, "ALWAYS_HASHED_BYTES", 0)
    path = fetch(NAME)
    with monkeypatch.context() as patch:
        patch.setattr(cache, "verify", lambda *_: pytest.fail("hashed again"))
        assert fetch(NAME) == path
    path.write_bytes(CONTENT[::-1])
    os.utime(path, (0, 0))
    assert fetch(NAME).read_bytes() == CONTENT


def test_an_unusable_cache_is_named(tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(LexrelError, match="LEXREL_CACHE"):
        fetch(NAME)


@pytest.fixture(params=[("gz", gzip.compress), ("bz2", bz2.compress)], ids=["gz", "bz2"])
def unhashed(request, server, declare):
    suffix, compress = request.param
    declare(f'[toy]\nbase = "{server.url}/toy"\nfiles."words.{suffix}" = {{}}')
    (server.folder / f"toy/words.{suffix}").write_bytes(compress(CONTENT))
    return f"toy/words.{suffix}"


def test_a_file_without_a_hash_comes_with_a_notice_and_is_unpacked_once(unhashed, server, capsys):
    path = fetch_decompressed(unhashed)
    assert path.read_bytes() == CONTENT
    assert f"no SHA-256 is known for {unhashed}" in capsys.readouterr().err
    written = path.stat().st_mtime_ns
    assert fetch_decompressed(unhashed).stat().st_mtime_ns == written
    path.write_bytes(b"cut")
    assert fetch_decompressed(unhashed).read_bytes() == CONTENT
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: content[:-5],
        lambda content: content[:2000] + b"????" + content[2004:],
        lambda content: b"<html>",
        lambda content: b"",
    ],
    ids=["cut", "altered", "error page", "empty"],
)
def test_the_streams_own_checksum_rejects_a_spoilt_file(unhashed, server, spoil):
    file = server.folder / unhashed
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(LexrelError, match=r"cut off or damaged|not a compressed file"):
        fetch(unhashed)
    assert not (cache_folder() / unhashed).exists()
