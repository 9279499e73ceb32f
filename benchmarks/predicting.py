"""Times the shipped `fusion` against a transformers pipeline that runs only its cross-encoder."""

from collections import deque

import polars as pl
import transformers

import lexrel
from benchmarks.measuring import timed
from lexrel.api.vector_sources import read_sources
from lexrel.ready.shipped import FUSION, READY

BATCH_SIZE = 64


def starter_pairs(count: int) -> pl.DataFrame:
    table = pl.read_csv("data/starter/wordnet-pairs.tsv", separator="\t", infer_schema=False)
    return table.sample(count, seed=0, shuffle=True)


def measure(count: int = 2000) -> dict[str, float]:
    pairs = starter_pairs(count).select("left", "right").rows()
    relator = lexrel.load(READY / FUSION)
    [reader] = read_sources(READY / FUSION).cross_encoders
    model, _, revision = reader.model.partition("@")
    stock = transformers.pipeline("text-classification", model, revision=revision)
    texts = [
        {"text": reader.template.format(a), "text_pair": reader.template.format(b)}
        for pair in pairs
        for a, b in (pair, pair[::-1])
    ]
    relator.predict(*pairs[0])
    stock(texts[:1])
    seconds, _ = timed(deque, relator.predict_many(pairs))
    stock_seconds, _ = timed(lambda: stock(texts, batch_size=BATCH_SIZE))
    return {
        "predict_speedup": stock_seconds / seconds,
        "predict_seconds": seconds,
        "predict_pipeline_seconds": stock_seconds,
    }
