"""Keeps two runs from writing to one folder, on any file system."""

import contextlib
import json
import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from typing import Any

import psutil

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location

CLAIM_PREFIX = "_claim-"
_RENEW_SECONDS = 10
_LAPSE_SECONDS = 60


@contextlib.contextmanager
def claimed(folder: Location) -> Iterator[None]:
    """Write a claim, then look for others: of two runs that start together, at least one sees the other."""
    mine = folder / f"{CLAIM_PREFIX}{uuid.uuid4().hex}"
    owner = json.dumps(
        {"host": socket.gethostname(), "pid": os.getpid(), "started": psutil.Process().create_time()}
    ).encode()
    released = threading.Event()

    def renew() -> None:
        while not released.wait(_RENEW_SECONDS):
            with contextlib.suppress(OSError):  # the job's own next write will report it
                mine.write_bytes(owner)

    renewer = threading.Thread(target=renew, daemon=True)
    mine.write_bytes(owner)
    renewer.start()
    try:
        for info in folder.entries():
            if info.base_name.startswith(CLAIM_PREFIX) and info.base_name != mine.name:
                _clear(folder.at(info.path), info.mtime.timestamp())
        yield
    finally:
        released.set()
        renewer.join()
        mine.delete()


def _clear(claim: Location, renewed: float) -> None:
    with contextlib.suppress(FileNotFoundError):
        owner = json.loads(claim.read_bytes())
        # A process on this machine can be asked after. One elsewhere shows life only by renewing its claim.
        if _is_running(owner) if owner["host"] == socket.gethostname() else time.time() - renewed < _LAPSE_SECONDS:
            raise UsageError(f"another run is writing to {claim.parent} (process {owner['pid']} on {owner['host']})")
        claim.delete()


def _is_running(owner: dict[str, Any]) -> bool:
    try:
        process = psutil.Process(owner["pid"])
        return abs(process.create_time() - owner["started"]) < 2 and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
