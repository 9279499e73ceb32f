import json

import pytest

from lexrel.errors import LexrelError
from lexrel.models.core.features import Sources
from lexrel.models.core.registry import create
from lexrel.models.core.storage import DESCRIPTION, WEIGHTS, load_model, save_model
from tests import toy


@pytest.fixture
def folder(tmp_path):
    model = create("cosine", toy.ANTONYMY)
    model.fit(*toy.split()[:2], toy.features(), 0)
    save_model(model, Sources(spaces={}), toy.split().train, tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "saved by a newer lexrel"),
        ({"format_version": "one"}, "is damaged"),
        ({"family": "core.base"}, "unknown family"),
        ({"architecture": "other"}, "unknown architecture"),
        ({"settings": [1]}, "is damaged"),
    ],
)
def test_a_changed_description_is_refused(folder, change, message):
    path = folder / DESCRIPTION
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(LexrelError, match=message):
        load_model(folder)


@pytest.mark.parametrize("name", [DESCRIPTION, WEIGHTS])
def test_a_cut_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(LexrelError, match="is damaged"):
        load_model(folder)
    (folder / name).unlink()
    with pytest.raises(LexrelError, match=name):
        load_model(folder)
