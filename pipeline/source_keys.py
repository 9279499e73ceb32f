"""Files that change with the catalog's entries that a stage reads, and with no other entry."""

from collections.abc import Iterable, Iterator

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


def _files_by_stage(params: Params) -> Iterator[tuple[str, Iterable[str]]]:
    for group, datasets in params.datasets.items():
        if group not in params.ready.datasets:
            yield f"fetch@{group}", [file for each in datasets.values() for file in each.files()]
            yield f"embed@{group}", [VECTOR_FILES.get(params.vectors.of(group), "")]
    for space, source in params.contexts.spaces.items():
        yield f"embed-context@{space}", [VECTOR_FILES.get(source, "")]


def write_source_keys(params: Params) -> None:
    """Write `reports/keys/sources/<stage>` for each stage that fetches files or vectors."""
    declared = catalog()
    with atomic(paths.KEYS / "sources") as folder:
        folder.mkdir()
        for stage, files in _files_by_stage(params):
            entries = (declared[name] for name in sorted(declared.keys() & set(files)))
            # Where a checksum fixes the content, a new address changes nothing.
            contents = [(entry.name, entry.sha256 or (entry.url, entry.size)) for entry in entries]
            (folder / stage).write_text(f"{digest(contents)}\n")
