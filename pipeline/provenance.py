"""The tables that say where the figures came from."""

import hashlib
import platform
from collections.abc import Iterator
from importlib.metadata import version

import cpuinfo
import psutil

from lexrel.reporting.table import Table
from pipeline import paths
from pipeline.costs import read_costs
from pipeline.params import Params
from pipeline.tables import read_facts

_PACKAGES = ("lexrel", "torch", "transformers", "spacy", "fasttext", "scikit-learn", "numpy", "dvc")


def hardware() -> dict[str, str]:
    import torch

    return {
        "processor": cpuinfo.get_cpu_info().get("brand_raw", platform.machine()),
        "vector instructions": torch.backends.cpu.get_cpu_capability(),
        "cores": str(psutil.cpu_count()),
        "memory": f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        "GPU": torch.cuda.get_device_name() if torch.cuda.is_available() else "none",
        "system": f"{platform.system()} {platform.machine()}",
    }


def _machine() -> Table:
    versions = {"Python": platform.python_version()} | {name: version(name) for name in _PACKAGES}
    rows = list((hardware() | versions).items())
    return Table("Hardware and versions", ["", "Where the report was made"], rows, "", 2)


def _vectors(params: Params) -> Table:
    rows = []
    for group in params.datasets:
        rows.append([group, "words", read_facts(f"embed-{group}-words")["source"]])
        if group in params.pretrained:
            rows.append([group, "encoder", params.pretrained[group].encoder])
            rows += [
                [group, "cross-encoder", "{model}, layer {layer}, “{template}”".format(**encoder)]
                for encoder in read_facts(f"cross-encode-{group}")
            ]
    rows += [["entailment", space, source] for space, source in params.contexts.spaces.items()]
    return Table("Vectors", ["Group", "Role", "Source"], rows, "", 3)


def _hashes(params: Params) -> Table:
    rows = [
        [file.name.replace("--", "/"), hashlib.sha256(file.read_bytes()).hexdigest()]
        for group in params.datasets
        for file in sorted((paths.RAW / group).iterdir())
    ]
    return Table("Data files", ["File", "SHA-256"], rows, "", 2)


def costs() -> Table:
    by_kind: dict[str, list[dict[str, float]]] = {}
    for stage, cost in read_costs().items():
        by_kind.setdefault(stage.partition("@")[0], []).append(cost)
    by_kind["all"] = [cost for stages in by_kind.values() for cost in stages]
    rows = [
        [
            kind,
            str(len(stages)),
            *(f"{sum(s[key] for s in stages) / 60:.1f}" for key in ("seconds", "cpu_seconds")),
            f"{max(s['peak_megabytes'] for s in stages) / 1000:.1f}",
        ]
        for kind, stages in by_kind.items()
        if stages
    ]
    header = ["Stages", "Count", "Minutes", "CPU minutes", "Peak GB"]
    note = (
        "Each stage's last run, from costs.json. Minutes grow when the cores have other work, and "
        "a stage that resumed counts only what it had left. "
        "Memory is the resident size of a stage and its workers together."
    )
    return Table("Time and memory", header, rows, note)


def provenance(params: Params) -> Iterator[tuple[str, Table]]:
    yield "vectors", _vectors(params)
    yield "machine", _machine()
    yield "costs", costs()
    yield "hashes", _hashes(params)
