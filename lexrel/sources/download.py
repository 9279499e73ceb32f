"""One HTTP download, with time-outs, retries and resumption."""

from http import HTTPStatus
from pathlib import Path
from time import sleep

import requests
import urllib3.exceptions

from lexrel.errors import LexrelError
from lexrel.progress import notify, progress_bar

TIMEOUT_SECONDS = (10.0, 60.0)  # to connect, and between two blocks
RETRY_PAUSES_SECONDS = (1.0, 2.0, 4.0, 8.0)
PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


class _Interrupted(Exception):
    """A fault that another attempt may get past."""


def download(url: str, partial: Path, size: int | None) -> None:
    """Complete `partial` from `url`. What arrived stays there if this fails."""
    partial.touch()
    furthest = partial.stat().st_size
    pauses = iter(RETRY_PAUSES_SECONDS)
    while True:
        try:
            return _attempt(url, partial, size)
        except (_Interrupted, requests.RequestException, urllib3.exceptions.HTTPError) as error:
            cause, lasting = _diagnose(error)
        if partial.stat().st_size > furthest:
            # A long download may break many times; only failures without progress count.
            furthest, pauses = partial.stat().st_size, iter(RETRY_PAUSES_SECONDS)
        if lasting or (pause := next(pauses, None)) is None:
            raise LexrelError(cause)
        notify(f"{url}: {cause}; trying again in {pause:g} s")
        sleep(pause)


def probe(url: str) -> str | None:
    """Why the address gives no file, or None if it does. Reads only the answer's head."""
    try:
        with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
            return None if response.ok else f"{url} answers HTTP {response.status_code}"
    except requests.RequestException as error:
        return f"{url}: {_diagnose(error)[0]}"


def _attempt(url: str, partial: Path, size: int | None) -> None:
    have = partial.stat().st_size
    # Ranges and sizes count the file's own bytes, so the transfer must not be compressed.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        status = response.status_code
        if have and status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return
        if status not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
            fault = _Interrupted if status in PASSING_STATUSES else LexrelError
            raise fault(f"HTTP {status} {response.reason}")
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
