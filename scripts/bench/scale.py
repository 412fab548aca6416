"""A large archive on the standalone cluster, beside a tenth of it: time, memory, skew, shuffles and scratch space.

scale.py DEV.jsonl --articles 3000000 --words 20 --job group
"""

import argparse
import contextlib
import itertools
import json
import signal
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple
from datetime import date, timedelta
from pathlib import Path
from random import Random
from statistics import median

import psutil

from harness import ROOT, SPARK_SUBMIT, print_table, read_jsonl, time_process
from mdsum_spark.runs.folder import RunFolder
from vary import varied

_ARTICLES_A_DAY = 3000
_ARTICLES_A_FILE = 100_000
_OUTLETS = 2000
# One article in this many is a copy of the same wire story, and one story in this many falls on the same day.
_COPY_EVERY, _BUSY_EVERY = 30, 20
# A stage whose tasks all end sooner shows only the scheduler's noise.
_TELLING_SECONDS = 2


def loose_articles(dev: Path, count: int, words: int) -> Iterator[dict]:
    """Dated articles in the stories of `vary`, each cut to its first `words`."""
    rows = [
        row | {"summary": "", "documents": [" ".join(text.split(" ")[:words]) for text in row["documents"]]}
        for row in read_jsonl(dev)
    ]
    chance, first_day, made = Random(0), date(2020, 1, 1), 0
    for number, story in enumerate(varied(rows)):
        for text in story["documents"]:
            day = made // _ARTICLES_A_DAY if number % _BUSY_EVERY else count // _ARTICLES_A_DAY // 2
            if made % _COPY_EVERY == 0:
                text, day = rows[0]["documents"][0], 0
            when, outlet = first_day + timedelta(day), f"outlet {chance.randrange(_OUTLETS)}"
            yield {"doc_id": f"a{made}", "text": text, "date": when.isoformat(), "source": outlet}
            if (made := made + 1) == count:
                return


def write_archive(articles: Iterator[dict], folder: Path) -> Path:
    folder.mkdir()
    for number in itertools.count():
        lines = [json.dumps(article) + "\n" for article in itertools.islice(articles, _ARTICLES_A_FILE)]
        if not lines:
            break
        (folder / f"{number:04}.jsonl").write_text("".join(lines))
    return folder


@contextlib.contextmanager
def peak_bytes(folder: Path) -> Iterator[list[int]]:
    """The most that the folder held, as the list's last item."""
    peaks, ended = [0], threading.Event()

    def watch() -> None:
        while not ended.wait(5):
            size = subprocess.run(["du", "-sk", folder], capture_output=True, text=True).stdout.split()[:1]
            peaks.append(max([peaks[-1], *(int(each) << 10 for each in size)]))

    threading.Thread(target=watch, daemon=True).start()
    yield peaks
    ended.set()


def shuffles_and_skew(events: Path) -> tuple[int, float]:
    """The bytes that were shuffled, and the most that a task took over the median of its stage."""
    seconds, shuffled = defaultdict(list), 0
    for event in read_jsonl(next(events.iterdir())):
        if event["Event"] == "SparkListenerTaskEnd" and (metrics := event.get("Task Metrics")):
            seconds[event["Stage ID"]].append(metrics["Executor Run Time"] / 1000)
            shuffled += metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"]
    telling = (tasks for tasks in seconds.values() if max(tasks) >= _TELLING_SECONDS)
    return shuffled, max((max(tasks) / median(tasks) for tasks in telling), default=1.0)


def measure(job: str, archive: Path, count: int, folder: Path) -> list[object]:
    scratch, events = folder / "scratch", folder / "events"
    for each in (scratch, events):
        each.mkdir(parents=True)
    start = [sys.executable, ROOT / "scripts/local_cluster.py", "--port", "0"]
    cluster = psutil.Popen(
        start, stdout=subprocess.PIPE, text=True, env=psutil.Process().environ() | {"TMPDIR": scratch}
    )
    options = {
        **dict.fromkeys(("spark.driver.host", "spark.driver.bindAddress"), "127.0.0.1"),
        "spark.ui.enabled": "false",
        "spark.pyspark.python": sys.executable,
        "spark.executor.memory": "2g",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": events.as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    try:
        submit = [*SPARK_SUBMIT, "--master", cluster.stdout.readline().strip()]
        submit += [part for key, value in options.items() for part in ("--conf", f"{key}={value}")]
        with peak_bytes(scratch) as peaks:
            command = [*submit, ROOT / f"jobs/{job}.py", archive, "-o", scratch / "out", "--preset", "fast"]
            timing = time_process(command, beside=cluster)
    finally:
        cluster.send_signal(signal.SIGTERM)
        cluster.wait()
    shuffled, skew = shuffles_and_skew(events)
    record = RunFolder(scratch / "out").record
    print(record["timings"], record["counts"], file=sys.stderr)
    size = sum(file.stat().st_size for file in archive.iterdir())
    return [f"{count:,}", *astuple(timing), skew, *(total // count for total in (size, shuffled, peaks[-1]))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dev", type=Path)
    parser.add_argument("--articles", type=int, default=3_000_000)
    parser.add_argument("--words", type=int, default=20, help="of each article")
    parser.add_argument("--job", choices=["run", "refine", "group"], default="group")
    parser.add_argument("--keep", type=Path, help="a new folder for the runs and Spark's event logs")
    arguments = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        for count in (arguments.articles // 10, arguments.articles):
            articles = loose_articles(arguments.dev, count, arguments.words)
            archive = write_archive(articles, Path(temporary) / f"archive-{count}")
            rows.append(measure(arguments.job, archive, count, (arguments.keep or Path(temporary)) / str(count)))
            print(*rows[-1], file=sys.stderr, flush=True)
    header = ["Articles", "Seconds", "Driver MB", "Worker MB", "Driver JVM MB", "Longest task / median"]
    print_table([*header, *(f"{what}, bytes an article" for what in ("Input", "Shuffled", "Scratch"))], rows)


if __name__ == "__main__":
    main()
