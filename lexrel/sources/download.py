"""Downloads a file over HTTP, with time-outs, retries and resumption."""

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

# These are the time-outs for connecting, and for the wait between two blocks of data.
TIMEOUT_SECONDS = (10.0, 60.0)
# The pause before each retry. When these are used up without progress, the download fails.
RETRY_PAUSES_SECONDS = (1.0, 2.0, 4.0, 8.0)
TRANSIENT_STATUSES = {408, 500, 502, 503, 504}
# This is the wait after a 429 whose answer names no time. Rate limits seldom lift sooner.
RATE_LIMIT_SECONDS = 60.0
# A server may ask for this many waits in a row, and for this long a wait each time.
MAX_WAITS, MAX_WAIT_SECONDS = 10, 3600


class _TransientError(Exception):
    """A temporary failure, which another attempt may get past."""


class _AskedToWait(Exception):
    """The server asked for a pause before the next attempt."""

    def __init__(self, cause: str, seconds: float) -> None:
        super().__init__(cause)
        self.seconds = seconds


def download(url: str, partial: Path, size: int | None) -> None:
    """Download `url` into `partial`, resuming after the bytes that it already holds.

    `size` is the expected size, if it is known. If this fails, what arrived stays in `partial`.
    """
    partial.touch()
    _with_retries(url, lambda: _download_rest(url, partial, size), lambda: partial.stat().st_size)


def probe(url: str) -> str | None:
    """Return why `url` can't be downloaded, or None if it can. Only the headers are read."""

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
            if waits > MAX_WAITS or pause > MAX_WAIT_SECONDS:
                raise LexrelError(f"{cause} of {pause:,.0f} s; run this again later") from None
        except (_TransientError, requests.RequestException, urllib3.exceptions.HTTPError) as error:
            cause, permanent = _diagnose(error)
            if arrived() > furthest:
                # A long download may break many times; only failures without progress count.
                furthest, failures, waits = arrived(), 0, 0
            if permanent or failures == len(RETRY_PAUSES_SECONDS):
                raise LexrelError(cause) from None
            failures, pause = failures + 1, RETRY_PAUSES_SECONDS[failures]
        notify(f"{url}: {cause}; trying again in {pause:,.0f} s")
        sleep(pause)


def _check_status(response: requests.Response) -> None:
    """Unless the response carries the file, raise the error that says whether to retry."""
    status = response.status_code
    if status in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
        return
    cause = f"HTTP {status} {response.reason}"
    # Retry-After holds seconds or a date. If it is absent or holds neither, it is ignored.
    with suppress(KeyError, urllib3.exceptions.InvalidHeader):
        raise _AskedToWait(cause, Retry().parse_retry_after(response.headers["Retry-After"]))
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise _AskedToWait(cause, RATE_LIMIT_SECONDS)
    raise (_TransientError if status in TRANSIENT_STATUSES else LexrelError)(cause)


def _download_rest(url: str, partial: Path, size: int | None) -> None:
    """Make one request for the rest of the file, and append what arrives to `partial`."""
    offset = partial.stat().st_size
    # Ranges and sizes count the file's own bytes, so the transfer must not be compressed.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={offset}-"} if offset else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        status = response.status_code
        if offset and status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # Nothing follows the bytes that are already here.
        _check_status(response)
        # A server that ignores the range sends the whole file again.
        offset = offset if status == HTTPStatus.PARTIAL_CONTENT else 0
        announced = response.raw.length_remaining
        total = size if announced is None else offset + announced
        if status == HTTPStatus.OK and size is not None and total != size:
            raise LexrelError(f"it holds {total:,} bytes, not {size:,}")
        with (
            partial.open("ab" if offset else "wb") as output,
            progress_bar(url.rpartition("/")[2], total and total - offset, unit="B") as bar,
        ):
            for block in response.raw.stream(1 << 16, decode_content=False):
                bar.update(output.write(block))
                if size is not None and output.tell() > size:
                    return  # An endless response must not fill the disk. Verification will fail.
    if size is not None and partial.stat().st_size < size:
        raise _TransientError("the download was cut off")


def _diagnose(error: Exception) -> tuple[str, bool]:
    """Return the cause of an error in plain words, and whether trying again is pointless."""
    reason = getattr(error.args[0], "reason", None) if error.args else None
    if isinstance(reason, urllib3.exceptions.NameResolutionError):
        return "the host name does not resolve", True
    if isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError):
        return "the server did not answer in time", False
    if isinstance(error, urllib3.exceptions.ProtocolError):
        return "the download was cut off", False
    permanent = requests.exceptions.SSLError | requests.TooManyRedirects | ValueError
    return str(reason or error), isinstance(error, permanent)
