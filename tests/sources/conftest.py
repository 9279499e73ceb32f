import pytest

from lexrel.sources import download
from tests.loopback import serve


@pytest.fixture(autouse=True)
def pauses(tmp_path, monkeypatch):
    """Isolate the cache, and record the pauses between retries instead of taking them."""
    monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("LEXREL_MIRROR", raising=False)
    monkeypatch.delenv("LEXREL_CATALOG", raising=False)
    taken = []
    monkeypatch.setattr(download, "sleep", taken.append)
    return taken


@pytest.fixture
def server(tmp_path):
    (tmp_path / "served/toy").mkdir(parents=True)
    with serve(tmp_path / "served") as running:
        yield running


@pytest.fixture
def declare(tmp_path, monkeypatch):
    def write(text):
        (tmp_path / "catalog.toml").write_text(text)
        monkeypatch.setenv("LEXREL_CATALOG", str(tmp_path / "catalog.toml"))

    return write


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    (tmp_path / "mirror/toy").mkdir(parents=True)
    monkeypatch.setenv("LEXREL_MIRROR", str(tmp_path / "mirror"))
    return tmp_path / "mirror"
