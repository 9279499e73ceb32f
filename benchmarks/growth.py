"""How time and peak memory grow when the input grows tenfold."""

import os
import tempfile
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import lexrel
from benchmarks.measuring import in_new_process, timed
from lexrel import sources
from lexrel.contexts import corpus, texts


def _training(name: str, count: int) -> float:
    from pipeline.params import load_params
    from pipeline.tables import read_split
    from pipeline.training.models import create_model, stored_features

    changes = {} if name.startswith("fusion") else {"max_epochs": 3}
    model = create_model(load_params(), "dictionary", name, changes)
    train, validation, _ = read_split("dictionary", "fallows", "random")
    features = stored_features("dictionary", model)
    return timed(model.fit, train.sample(count, seed=0), validation[: count // 20], features, 0)[0]


def _repelling(count: int) -> float:
    return _training("repelling-pair-sym-twin", count)


def _fusion(count: int) -> float:
    return _training("fusion-lite", count)


def _predicting(count: int) -> float:
    """Time `lexrel predict` on a file with a fusion-lite model, after a warm-up call."""
    from benchmarks.predicting import starter_pairs
    from lexrel.cli.ask import predict

    with tempfile.TemporaryDirectory() as folder:
        given, output = Path(folder, "pairs.tsv"), Path(folder, "answers.tsv")
        lite = Path(folder, "model")
        lexrel.train(starter_pairs(1000), arch="fusion-lite").model.save(lite)
        starter_pairs(count).write_csv(given, separator="\t")
        predict(["hot", "cold"], output=output, model=lite)
        return timed(lambda: predict(input_file=given, output=output, model=lite))[0]


def _corpus(passages: int) -> float:
    os.environ["LEXREL_JOBS"] = "1"  # With no workers, this process's peak memory is the total.
    sample = list(islice(texts.passages(texts.NLTK_CORPORA["abc"](sources.fetch("nltk/abc"))), 500))
    with tempfile.TemporaryDirectory() as folder:
        corpus.write_shards(iter(sample[:1]), Path(folder))
        return timed(corpus.write_shards, islice(cycle(sample), passages), Path(folder))[0]


CASES: dict[str, tuple[Callable[[int], float], int]] = {
    "repelling_pairs": (_repelling, 4900),
    "fusion_pairs": (_fusion, 4900),
    "predict_rows": (_predicting, 1024),
    "corpus": (_corpus, 1000),
}


def measure() -> dict[str, float]:
    found = {}
    for name, (function, size) in CASES.items():
        (seconds, peak), (more_seconds, more_peak) = (
            in_new_process(function, factor * size) for factor in (1, 10)
        )
        found[f"tenfold_{name}_time"] = more_seconds / seconds
        found[f"tenfold_{name}_memory"] = more_peak / peak
        found[f"tenfold_{name}_peak_mb"] = more_peak
    return found
