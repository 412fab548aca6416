"""Class data sharing: a JVM maps Spark's classes from one file, and need not parse and verify them from 200 JARs."""

import hashlib
import os
from pathlib import Path

import pyspark

from mdsum_udfs.models.bundle import cache_folder


def class_archive_options(java: str) -> list[str]:
    """Use the archive for this Java and Spark. If there is none, the JVM writes it when the command has ended."""
    programs = (Path(java).resolve(), Path(os.environ.get("SPARK_HOME") or pyspark.__file__))
    stamps = [(str(program), program.stat().st_mtime_ns) for program in programs]
    folder = cache_folder().with_name("classes")
    archive = folder / f"{hashlib.sha256(ascii(stamps).encode()).hexdigest()[:16]}.jsa"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:  # no home folder, as in a container
        return []
    action = "SharedArchiveFile" if archive.exists() else "ArchiveClassesAtExit"
    # A JVM ignores an archive that is damaged or stale, and would say so among the results.
    quiet = ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+VerifySharedSpaces", "-Xlog:disable", "-Xlog:all=warning:stderr"]
    return [*quiet, f'"-XX:{action}={archive}"']
