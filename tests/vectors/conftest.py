import pytest


@pytest.fixture(autouse=True)
def isolated_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("LEXREL_MIRROR", raising=False)
    monkeypatch.delenv("LEXREL_CATALOG", raising=False)
