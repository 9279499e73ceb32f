import pytest
import torch
from hypothesis import settings

from tests import tiny_transformers

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
# The test networks are too small to gain from threads.
torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def jobs_in_this_process(monkeypatch):
    monkeypatch.setenv("LEXREL_JOBS", "1")
    monkeypatch.delenv("LEXREL_SCHEDULER", raising=False)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return tiny_transformers.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_cross_encoder(tmp_path_factory):
    return tiny_transformers.save_cross_encoder(tmp_path_factory.mktemp("cross-encoder"))
