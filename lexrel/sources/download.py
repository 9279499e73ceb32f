"""One HTTP download, with time-outs, retries and resumption."""

from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from time import sleep

import requests
import urllib3.exceptions
from urllib3.util import Retry

from lexrel.errors import LexrelError
from lexrel.progress import notify, progress_bar

TIMEOUT_SECONDS = (10.0, 60.0)  # to connect, and between two blocks
RETRY_PAUSES_SECONDS = (1.0, 2.0, 4.0, 8.0)
PASSING_STATUSES = {408, 500, 502, 503, 504}
# This is the wait after a 429 whose answer names no time. Rate limits seldom lift sooner.
RATE_LIMIT_SECONDS = 60.0
# A server may ask for this many waits in a row, and for this long a wait each time.
MOST_WAITS, LONGEST_WAIT_SECONDS = 10, 3600


class _Interrupted(Exception):
    """A fault that another attempt may get past."""


class _AskedToWait(Exception):
    def __init__(self, cause: str, seconds: float) -> None:
        super().__init__(cause)
        self.seconds = seconds


def download(url: str, partial: Path, size: int | None) -> None:
    """Complete `partial` from `url`. What arrived stays there if this fails."""
    partial.touch()
    _with_retries(url, lambda: _attempt(url, partial, size), lambda: partial.stat().st_size)


def probe(url: str) -> str | None:
    """Why the address gives no file, or None if it does. Reads only the answer's head."""

    def attempt() -> None:
        with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
            _check_status(response)

    try:
        _with_retries(url, attempt, lambda: 0)
    except LexrelError as error:
        return f"{url}: {error}"
    return None


def _with_retries(url: str, attempt: Callable[[], None], arrived: Callable[[], int]) -> None:
    """Repeat `attempt` until it succeeds. `arrived` tells how many bytes have come so far."""
    furthest, failures, waits = arrived(), 0, 0
    while True:
        try:
            return attempt()
        except _AskedToWait as asked:
            waits, pause = waits + 1, max(asked.seconds, RETRY_PAUSES_SECONDS[0])
            cause = f"{asked}, and the server wants a wait"
            if waits > MOST_WAITS or pause > LONGEST_WAIT_SECONDS:
                raise LexrelError(f"{cause} of {pause:,.0f} s; run this again later") from None
        except (_Interrupted, requests.RequestException, urllib3.exceptions.HTTPError) as error:
            cause, lasting = _diagnose(error)
            if arrived() > furthest:
                # A long download may break many times; only failures without progress count.
                furthest, failures, waits = arrived(), 0, 0
            if lasting or failures == len(RETRY_PAUSES_SECONDS):
                raise LexrelError(cause) from None
            failures, pause = failures + 1, RETRY_PAUSES_SECONDS[failures]
        notify(f"{url}: {cause}; trying again in {pause:,.0f} s")
        sleep(pause)


def _check_status(response: requests.Response) -> None:
    status = response.status_code
    if status in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
        return
    cause = f"HTTP {status} {response.reason}"
    # The header holds seconds or a date. One that holds neither counts as absent.
    with suppress(KeyError, urllib3.exceptions.InvalidHeader):
        raise _AskedToWait(cause, Retry().parse_retry_after(response.headers["Retry-After"]))
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise _AskedToWait(cause, RATE_LIMIT_SECONDS)
    raise (_Interrupted if status in PASSING_STATUSES else LexrelError)(cause)


def _attempt(url: str, partial: Path, size: int | None) -> None:
    have = partial.stat().st_size
    # Ranges and sizes count the file's own bytes, so the transfer must not be compressed.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        status = response.status_code
        if have and status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return
        _check_status(response)
        have = have if status == HTTPStatus.PARTIAL_CONTENT else 0
        announced = response.raw.length_remaining
        total = size if announced is None else have + announced
        if status == HTTPStatus.OK and size is not None and total != size:
            raise LexrelError(f"it holds {total:,} bytes, not {size:,}")
        with (
            partial.open("ab" if have else "wb") as output,
            progress_bar(url.rpartition("/")[2], total and total - have, unit="B") as bar,
        ):
            for block in response.raw.stream(1 << 16, decode_content=False):
                bar.update(output.write(block))
                if size is not None and output.tell() > size:
                    return  # Verification rejects it; an endless answer must not fill the disk.
    if size is not None and partial.stat().st_size < size:
        raise _Interrupted("the download was cut off")


def _diagnose(error: Exception) -> tuple[str, bool]:
    """The cause in plain words, and whether trying again is pointless."""
    reason = getattr(error.args[0], "reason", None) if error.args else None
    if isinstance(reason, urllib3.exceptions.NameResolutionError):
        return "the host name does not resolve", True
    if isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError):
        return "the server did not answer in time", False
    if isinstance(error, urllib3.exceptions.ProtocolError):
        return "the download was cut off", False
    lasting = requests.exceptions.SSLError | requests.TooManyRedirects | ValueError
    return str(reason or error), isinstance(error, lasting)
