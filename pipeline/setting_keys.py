"""Keys that change with the settings and the downloads of one stage, and with no others.

A stage could list its settings under `params:` in dvc.yaml instead. But DVC parses the whole of
params.yaml again for every such stage, which would double the time of `dvc status`.
"""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexrel.files import atomic
from lexrel.fingerprint import digest
from lexrel.sources import catalog
from pipeline import paths
from pipeline.params import Params

# The catalog's entry for each source of vectors that is downloaded.
VECTOR_FILES = {
    "spacy-lg": "spacy/en_core_web_lg",
    "fasttext-cc": "fasttext/cc.en.300.bin.gz",
    "levy-bow5": "levy-goldberg/bow5.words.bz2",
    "levy-deps": "levy-goldberg/deps.words.bz2",
}


class _StageInputs(NamedTuple):
    stage: str
    settings: object
    # Names in the catalog of downloads. Any other name, such as a user's own file, is ignored.
    downloads: Iterable[str] = ()


def _stage_inputs(params: Params) -> Iterator[_StageInputs]:
    values = params.model_dump(mode="json")
    for group, datasets in params.datasets.items():
        if group in params.ready.datasets:
            continue
        files = [file for dataset in datasets.values() for file in dataset.files()]
        yield _StageInputs(f"fetch@{group}", values["datasets"][group], files)
        for stage in ("parse", "split"):
            settings = values["datasets"][group], values["groups"][group]["task"]
            yield _StageInputs(f"{stage}@{group}", settings)
        source = params.vectors.of(group)
        yield _StageInputs(f"embed@{group}", source, [VECTOR_FILES.get(source, "")])
    for group, pretrained in values["pretrained"].items():
        yield _StageInputs(f"encode@{group}", pretrained.pop("encoder"))
        yield _StageInputs(f"cross-encode@{group}", pretrained)
    contexts = values["contexts"]
    corpora = [f"nltk/{name}" for name in params.contexts.corpus.nltk]
    yield _StageInputs("corpus", contexts["corpus"], corpora)
    yield _StageInputs("parse-corpus", contexts["sentences_per_word"], [VECTOR_FILES["spacy-lg"]])
    for stage, section in (("skipgram", "skipgram"), ("count", "counted")):
        for space, settings in contexts[section].items():
            yield _StageInputs(f"{stage}@{space}", settings)
    for space, source in params.contexts.spaces.items():
        yield _StageInputs(f"embed-context@{space}", source, [VECTOR_FILES.get(source, "")])


def write_setting_keys(params: Params) -> None:
    """Write `reports/keys/settings/<stage>` for each stage that makes data or features."""
    declared = catalog()
    with atomic(paths.KEYS / "settings") as folder:
        folder.mkdir()
        for stage, settings, downloads in _stage_inputs(params):
            entries = (declared[name] for name in sorted(declared.keys() & set(downloads)))
            # Where a checksum fixes a file's content, a new address for it changes nothing.
            contents = [(entry.name, entry.sha256 or (entry.url, entry.size)) for entry in entries]
            (folder / stage).write_text(f"{digest(json.dumps(settings), contents)}\n")
