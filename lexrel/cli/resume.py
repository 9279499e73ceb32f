"""A file's answers, kept in the cache until its run ends, so that a run that stops can go on."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from lexrel.api import Prediction, Relator
from lexrel.files import Busy, cache_folder, claim
from lexrel.fingerprint import code_digest, digest
from lexrel.pairs.reader import STANDARD_INPUT
from lexrel.progress import notify

KEPT_DAYS = 30

Answerer: TypeAlias = Callable[[list[tuple[str, str]]], list[Prediction]]


def _journal(relator: Relator, file: Path, fine: bool) -> Path:
    """Another model, other corrections or other code has another journal."""
    model = relator.model
    key = digest(
        [str(file.resolve()), fine, sorted(relator.corrections.items())],
        relator.inputs.model_dump_json(),
        model.task.model_dump_json(),
        model.architecture,
        model.settings.model_dump_json(exclude={"device"}),
        code_digest(type(model).__module__, Relator.__module__),
        *(model.state[name].tobytes() for name in sorted(model.state)),
        *model.files.values(),
    )
    return cache_folder() / "unfinished" / f"{key}.sqlite"


class _KeptAnswers:
    """Answers are found by their pair, so the file may be mended between two runs."""

    def __init__(self, answer: Answerer, database: sqlite3.Connection) -> None:
        self._answer, self._database = answer, database
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("CREATE TABLE IF NOT EXISTS answers (pair TEXT PRIMARY KEY, answer TEXT)")
        [self.count] = database.execute("SELECT count(*) FROM answers").fetchone()
        self._resumed, self._writable = self.count > 0, True

    def __call__(self, pairs: list[tuple[str, str]]) -> list[Prediction]:
        keys = {pair: digest(pair) for pair in pairs}
        answers = {}
        for pair, key in keys.items() if self._resumed else ():
            for (kept,) in self._database.execute("SELECT answer FROM answers WHERE pair=?", [key]):
                answers[pair] = Prediction(*pair, *json.loads(kept))
        new = self._answer([pair for pair in keys if pair not in answers])
        if self._writable:
            self._keep({keys[answer.left, answer.right]: answer for answer in new})
        answers |= {(answer.left, answer.right): answer for answer in new}
        return [answers[pair] for pair in pairs]

    def _keep(self, answers: dict[str, Prediction]) -> None:
        rows = (
            (key, json.dumps([a.relation, a.probability, a.probabilities, a.source]))
            for key, a in answers.items()
        )
        try:
            with self._database as database:
                added = database.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", rows)
            self.count += added.rowcount
        except sqlite3.Error as error:
            self._writable = False
            notify(f"note: no more answers can be kept for a second try: {error}")


@contextmanager
def answerer(relator: Relator, file: Path, fine: bool = False) -> Iterator[Answerer]:
    """Answers batches of the file's pairs. A pipe can't be read again, so nothing is kept of it."""

    def answer(pairs: list[tuple[str, str]]) -> list[Prediction]:
        return list(relator.predict_many(pairs, fine))

    kept = None
    with ExitStack() as stack:
        if file != STANDARD_INPUT and file.is_file():
            journal = _journal(relator, file, fine)
            try:
                stack.enter_context(claim(journal, wait=False))
                database = stack.enter_context(closing(sqlite3.connect(journal)))
                kept = _KeptAnswers(answer, database)
            except Busy:
                pass  # The other run of this file keeps the same answers.
            except (OSError, sqlite3.Error) as error:
                notify(f"note: if this run stops, it will have to start over: {journal}: {error}")
        if kept is None:
            yield answer
            return
        if kept.count:
            notify(f"going on from an earlier run, which left {kept.count:,} answers")
        finished = False
        try:
            yield kept
            finished = True
        except BaseException as error:
            # A reader such as `head` has had all that it wanted.
            finished = isinstance(error, BrokenPipeError) or not kept.count
            if not finished:
                notify(f"{kept.count:,} answers are kept; the same command goes on from there")
            raise
        finally:
            database.close()
            _clear(journal, finished)


def _clear(journal: Path, finished: bool) -> None:
    for path in journal.parent.glob("*.sqlite"):
        with suppress(OSError):
            forgotten = time.time() - path.stat().st_mtime > KEPT_DAYS * 24 * 3600
            if finished if path == journal else forgotten:
                path.unlink()
