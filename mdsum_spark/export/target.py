"""The file or folder that an export writes. It appears whole or not at all, and replaces nothing unasked."""

import contextlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mdsum_spark.runs.folder import RunFolder, is_run_folder
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location

_EXPORTED = re.compile(r"part-\d{5}\.(?:parquet|jsonl|csv)|[\w-]+\.(?:src|tgt|ids)")


@contextlib.contextmanager
def staged(path: str, run: RunFolder, overwrite: bool, *, is_folder: bool) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` if the block succeeds."""
    location = Location.of(path)
    if not location.is_local:
        raise UsageError(f"an export is written to a local path, and {path} is not one")
    target = Path(location.real_path)
    if location.holds(run.folder) or is_run_folder(location) or _is_part_of(run, location):
        raise UsageError(f"{path} would change a run: choose a path beside it")
    replaced = _files_in_the_way(target, is_folder)
    if replaced and not overwrite:
        raise UsageError(f"{path} exists: give --overwrite to replace it")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".mdsum-", dir=target.parent) as scratch:
        draft = Path(scratch) / target.name
        if is_folder:
            draft.mkdir()
        yield draft
        if is_folder and target.exists():
            for file in replaced:
                file.unlink()
            for file in draft.iterdir():
                file.replace(target / file.name)
        else:
            draft.replace(target)


def _is_part_of(run: RunFolder, location: Location) -> bool:
    return any(
        (run.folder / name).holds(location) for name in ("run.json", *run.record["tables"], *run.record["files"])
    )


def _files_in_the_way(target: Path, is_folder: bool) -> list[Path]:
    if not target.exists():
        return []
    if target.is_dir() != is_folder or not (target.is_dir() or target.is_file()):
        raise UsageError(f"{target} is in the way: this export is a {'folder' if is_folder else 'file'}")
    if not is_folder:
        return [target]
    files = [file for file in target.iterdir() if not file.name.startswith(".")]
    if stranger := next((file for file in files if not (file.is_file() and _EXPORTED.fullmatch(file.name))), None):
        raise UsageError(f"{stranger} is no part of an export: choose a new or empty folder")
    return files
