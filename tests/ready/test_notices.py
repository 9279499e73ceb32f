"""The package says whose work its models hold."""

import re
import tomllib
from pathlib import Path

import pytest

from lexrel.ready.shipped import FUSION, MULTILINGUAL, READY
from pipeline.ready.settings import PARAMS

NOTICES = (READY / "NOTICES.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "settings", [PARAMS, *(READY / name / "sources.json" for name in (FUSION, MULTILINGUAL))]
)
def test_every_pretrained_model_behind_a_shipped_one_has_a_notice(settings):
    models = re.findall(r"([\w-]+/[\w-]+)@[0-9a-f]{40}", settings.read_text())
    assert models and [model for model in models if model not in NOTICES] == []


def test_the_metadata_declares_the_licences_of_the_notices():
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    assert {"MIT", "Apache-2.0", "LicenseRef-WordNet"} <= set(project["license"].split(" AND "))
    assert "lexrel/ready/NOTICES.txt" in project["license-files"]
    assert "Copyright (c) Microsoft Corporation" in NOTICES
