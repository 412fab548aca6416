"""What every benchmark shares: whole-process timing, peak memory, and the name of the machine."""

import contextlib
import json
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
MDSUM = [sys.executable, "-m", "mdsum_spark"]
SPARK_SUBMIT = [str(Path(sys.executable).with_name("spark-submit"))]


@dataclass(frozen=True)
class Timing:
    seconds: float
    driver_megabytes: int  # peak resident memory of the Python driver
    worker_megabytes: int  # of the largest Python worker
    jvm_megabytes: int


def machine() -> str:
    from mdsum_udfs.models.hardware import has_bfloat16_units

    description = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.+)", description.read_text()) if description.exists() else None
    units = "with" if has_bfloat16_units() else "without"
    return f"{os.cpu_count()} cores of {name[1] if name else platform.processor()}, {units} bfloat16 matrix units"


def time_process(command: Sequence[object], beside: psutil.Process | None = None, **environment: str) -> Timing:
    """Run a command to its end. Its output goes to standard error, which leaves standard output to the figures.

    The Python workers of the cluster `beside` it count as its own.
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    started = time.perf_counter()
    process = psutil.Popen(list(map(str, command)), stdout=sys.stderr, env=os.environ | {"PATH": path} | environment)
    peaks = dict.fromkeys(("driver", "worker", "jvm"), 0)
    while process.poll() is None:
        own = [process, *process.children(recursive=True)]
        for member in (*own, *(beside.children(recursive=True) if beside else ())):
            with contextlib.suppress(psutil.Error):  # it may have just ended
                is_worker = any(argument.endswith(".daemon") for argument in member.cmdline())
                role = "jvm" if member.name() == "java" else "worker" if is_worker else "driver"
                if role == "worker" or member in own:
                    peaks[role] = max(peaks[role], member.memory_info().rss >> 20)
        with contextlib.suppress(psutil.TimeoutExpired):
            process.wait(0.25)
    seconds = time.perf_counter() - started
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Timing(seconds, *peaks.values())


def read_jsonl(path: Path | str) -> Iterator[dict]:
    with open(path, encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """As Markdown, ready for the docs."""
    print(f"On {machine()}.\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
