"""Trains the bag-of-words space with fastText, by skip-gram with negative sampling."""

from pathlib import Path

from lexrel.contexts.settings import SkipgramSettings
from lexrel.errors import LexrelError, require
from lexrel.files import atomic
from lexrel.progress import notify


def train_skipgram(shards: list[Path], settings: SkipgramSettings, target: Path) -> None:
    """Train on the corpus's shards in lower case, and save the fastText model at `target`."""
    fasttext = require("fasttext", "fasttext")
    with atomic(target) as draft:
        # fastText needs one file. It is put beside the draft, so that it is removed afterwards.
        text = draft.with_suffix(".txt")
        with text.open("w", encoding="utf-8") as stream:
            for shard in shards:
                stream.write(shard.read_text(encoding="utf-8").lower())
        notify("training skip-gram; fastText shows its progress only on two or more threads")
        try:
            model = fasttext.train_unsupervised(
                str(text),
                model="skipgram",
                dim=settings.dimensions,
                ws=settings.window,
                neg=settings.negatives,
                epoch=settings.epochs,
                lr=settings.learning_rate,
                minCount=settings.min_count,
                t=settings.subsampling,
                minn=settings.subword_lengths[0],
                maxn=settings.subword_lengths[1],
                bucket=settings.subword_buckets,
                thread=settings.threads,
            )
        except (ValueError, RuntimeError) as error:
            raise LexrelError(f"fastText could not train on this corpus: {error}") from None
        model.save_model(str(draft))
