"""Download files from hosts that may be busy, slow or limiting requests."""

import io
import sys
import zipfile
from pathlib import Path
from typing import Any

import pooch
import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

TIMEOUT_S = 30.0  # for connecting, and for each silence after that
# With waits of 0, 2, 4 and so on seconds, these outlast a limit on requests of four minutes.
MAX_RETRIES = 8
BACKOFF_S = 1.0
MAX_CONNECTION_RETRIES = 2  # few, since there is most likely no network
RETRIED_STATUSES = (408, 429, 500, 502, 503, 504)
LONGEST_WAIT_S = 900
# Retry covers a request up to its headers. A body that breaks off is asked for this many times.
MAX_TRANSFERS = 3


class _AnnouncedRetry(Retry):
    """Says when a host's Retry-After makes us wait, and gives up if that is too long."""

    def get_retry_after(self, response: Any) -> float | None:
        wait_s = super().get_retry_after(response)
        if wait_s and wait_s > LONGEST_WAIT_S:
            raise requests.HTTPError(f"the host asks to wait for {wait_s / 60:.0f} minutes")
        if wait_s:
            print(f"The host limits requests: waiting for {wait_s:.0f} s", file=sys.stderr)
        return wait_s


def open_session() -> requests.Session:
    """Open a session that retries with exponential back-off, and honours Retry-After.

    Returns
    -------
    requests.Session
        For the caller to close.
    """
    retry = _AnnouncedRetry(
        total=MAX_RETRIES,
        connect=MAX_CONNECTION_RETRIES,
        read=MAX_CONNECTION_RETRIES,
        other=MAX_CONNECTION_RETRIES,
        status_forcelist=RETRIED_STATUSES,
        backoff_factor=BACKOFF_S,
        raise_on_status=False,
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


def retrieve(session: requests.Session, address: str, sha256: str, target: Path) -> None:
    """Download one file, and keep it only if its hash is right.

    Parameters
    ----------
    session
        From `open_session`.
    address
        Its URL. One of the form ``archive.zip#member`` is a file inside an archive.
    sha256
        The hash of its content.
    target
        Where to put it.

    Raises
    ------
    OSError
        If it cannot be downloaded.
    ValueError
        If its hash is wrong.
    """
    url, _, member = address.partition("#")

    def download(url: str, output: str, _store: object) -> None:
        content = _fetch_body(session, url)
        if member:
            content = zipfile.ZipFile(io.BytesIO(content)).read(member)
        Path(output).write_bytes(content)

    pooch.retrieve(url, sha256, target.name, target.parent, downloader=download)


def _fetch_body(session: requests.Session, url: str, transfers: int = MAX_TRANSFERS) -> bytes:
    """The whole of a response, which is asked for again if it breaks off or stalls."""
    with session.get(url, timeout=TIMEOUT_S, stream=True) as response:
        response.raise_for_status()
        try:
            return response.content
        except requests.RequestException:
            if transfers == 1:
                raise
    return _fetch_body(session, url, transfers - 1)
