"""The `paper` command, which reruns the pipeline on the word vectors that the papers used."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from lexrel.encoders.hub import locate
from lexrel.errors import LexrelError
from lexrel.progress import notify
from lexrel.sources import catalog
from lexrel.sources.routes import unreachable
from pipeline.params import Params, load_params
from pipeline.setting_keys import VECTOR_FILES
from pipeline.workflows.workspace import run_module

# Maps each file of the vectors that the papers used to its name as a vector source.
PAPERS_VECTORS = {VECTOR_FILES[name]: name for name in ("fasttext-cc", "levy-bow5", "levy-deps")}


def changes_for(params: Params, sources: Collection[str]) -> list[str]:
    """Return the params.yaml overrides that switch to these of the papers' vector sources."""
    changes = ["vectors.words=fasttext-cc"] if "fasttext-cc" in sources else []
    if "dependency" in params.contexts.spaces and "levy-deps" in sources:
        changes.append("contexts.spaces.dependency=levy-deps")
    # The baselines that CENN is compared with read the group's word vectors. For a fair comparison,
    # CENN's bag-of-words space must be the same vectors.
    if "bag-of-words" in params.contexts.spaces:
        if "levy-bow5" in sources:
            changes.append("++vectors.by_group.entailment=levy-bow5")
            changes.append("contexts.spaces.bag-of-words=levy-bow5")
        elif "fasttext-cc" in sources and "entailment" not in params.vectors.by_group:
            changes.append("contexts.spaces.bag-of-words=fasttext-cc")
    return changes


def _other_downloads(params: Params) -> list[str]:
    """List the files that a full run downloads, other than the papers' vectors."""
    files = [f for group in params.datasets.values() for d in group.values() for f in d.files()]
    if not params.contexts.corpus.folder:
        files += [f"nltk/{name}" for name in params.contexts.corpus.nltk]
    if params.contexts.counted:
        files.append(VECTOR_FILES["spacy-lg"])
    return sorted(set(files) & catalog().keys())


def paper(
    stages: Annotated[list[str] | None, typer.Argument(help="Stages to run; all if none.")] = None,
) -> None:
    """Run an experiment on those of the papers' own vectors that can be downloaded."""
    params = load_params()
    names = [*PAPERS_VECTORS, *_other_downloads(params)]
    with ThreadPoolExecutor(8) as pool:
        faults = {n: f for n, f in zip(names, pool.map(unreachable, names), strict=True) if f}
    for name, fault in faults.items():
        notify(f"{name}: {fault}. To supply it, save it as FOLDER/{name}; set LEXREL_MIRROR=FOLDER")
    changes = changes_for(params, [each for n, each in PAPERS_VECTORS.items() if n not in faults])
    if faults.keys() - PAPERS_VECTORS.keys():
        raise LexrelError("the run needs files that cannot be had; they are named above")
    if not changes:
        raise LexrelError("none of the papers' vectors can be had; the files are named above")
    for chosen in params.pretrained.values():
        for model in (chosen.encoder, *(reader.model for reader in chosen.cross_encoders)):
            locate(model.removeprefix("hf:"))
    for name in faults:
        notify(f"the run goes ahead without {PAPERS_VECTORS[name]}")
    run_module(Path(), "dvc", "exp", "run", *(stages or ()), *(f"--set-param={c}" for c in changes))
