"""A bundle is a model made ready for any executor: its weights, an int8 copy for CPUs, and how to call it.

The driver builds each bundle once and keeps it in the user's cache. Executors only read bundles.
"""

import hashlib
import os
import tempfile
from pathlib import Path

from filelock import FileLock

from mdsum_udfs.models.manifest import MANIFEST, Kind

_LAYOUT_VERSION = 4


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mdsum" / "models"


def bundle_of(kind: Kind, name: str) -> Path:
    """The bundle of a hub model or a folder, built on first use. A bundle's own folder stands for itself."""
    if (Path(name) / MANIFEST).is_file():
        return Path(name)
    cache = cache_folder()
    bundle = cache / f"{kind}-{identity_of(name)}"
    if not bundle.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{bundle}.lock"), tempfile.TemporaryDirectory(dir=cache) as scratch:
            if not bundle.is_dir():
                from mdsum_udfs.models.conversion import build_bundle

                draft = Path(scratch) / "bundle"
                build_bundle(kind, name, draft)
                draft.rename(bundle)
    return bundle


def identity_of(name: str) -> str:
    """Changes when a model folder's files do, so that a retrained model is never served from the cache."""
    folder = Path(name)
    if folder.is_dir():
        files = sorted(path for path in folder.resolve().rglob("*") if path.is_file())
        name = repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    return hashlib.sha256(f"{_LAYOUT_VERSION} {name}".encode()).hexdigest()[:16]
