"""Times every job, method and preset through each interface, as whole processes, with peak memory.

The interface `one-core` is spark-submit, held to one core.

speed.py DEV.jsonl --corpus FOLDER --published small large
speed.py DEV.jsonl --corpus FOLDER --only 'run.*fast.*(tiny|dev)'
"""

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import astuple, dataclass, field
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from harness import MDSUM, ROOT, SPARK_SUBMIT, print_table, read_jsonl, time_process
from mdsum_udfs.methods import METHODS
from mdsum_udfs.settings import Preset, choices_of
from rouge_speed import USUAL, read_pairs
from vary import write_varied

BENCH = Path(__file__).parent
# Multi-News has 56,000 stories, and 36,500 hold 100,000 articles. The first 20 are dev's own.
VARIED_CLUSTERS = (20, 5_600, 10_000, 36_500, 56_000, 560_000)
PAIRS = 1_000_000
# The cells of docs/benchmarks.md. The second list takes most of the time.
PUBLISHED = (
    "run --preset=default (cli|spark-submit|dataframe) varied-20",
    "run --preset=fast (cli|dataframe) dev",
    "summarize --method=coverage in_process dev",
    "(run .*plugins.*|export .*) cli dev",
)
PUBLISHED_LARGE = (
    "run --preset=fast spark-submit varied-56000",
    "run --preset=default cli varied-10000",
    "group --preset=.* cli varied-36500",
    "evaluate .* cli pairs",
)
HEADER = ["Work", "Interface", "Input", "Seconds", "Peer", "Its seconds", "Ratio", "Driver MB", "Worker MB", "JVM MB"]
SPARK_INTERFACES = ("cli", "spark-submit")


@dataclass(frozen=True)
class Work:
    job: str
    options: dict[str, str] = field(default_factory=dict)
    interfaces: tuple[str, ...] = (*SPARK_INTERFACES, "dataframe")

    def __str__(self) -> str:
        return " ".join([self.job, *self.flags])

    @property
    def flags(self) -> list[str]:
        return [f"--{name}={value}" for name, value in self.options.items()]

    def command(self, interface: str, path: Path, output: Path) -> list[object]:
        if interface in ("dataframe", "in_process"):
            return [sys.executable, BENCH / "calls.py", interface, self.job, path, json.dumps(self.options)]
        script = ROOT / "jobs" / f"{self.job.replace('-', '_')}.py"
        start = [*MDSUM, self.job] if interface == "cli" else [*SPARK_SUBMIT, script]
        if interface == "one-core":
            start = ["taskset", "--cpu-list", 0, *start]
        return [*start, path, "-o", output / self.job, "--overwrite", *self.flags]


def works() -> Iterator[Work]:
    for preset in choices_of(Preset):
        yield Work("run", {"preset": preset}, (*SPARK_INTERFACES, "dataframe", "one-core"))
        yield Work("refine", {"preset": preset})
    for preset in ("default", "fast"):
        yield Work("group", {"preset": preset})
    for method in METHODS:
        yield Work("summarize", {"method": method}, (*SPARK_INTERFACES, "dataframe", "in_process"))
    yield Work("run", {"preset": "fast", "method": "examples.plugins:openings", "rule": "examples.plugins:no_sport"})
    yield Work("export", {"as": "articles"}, ("cli",))
    yield Work("evaluate", {"metrics": ",".join(USUAL)}, SPARK_INTERFACES)
    for job in ("tune-threshold", "train-salience", "coherence"):
        yield Work(job, {}, SPARK_INTERFACES)
    yield Work("train-order", {"epochs": "1"}, SPARK_INTERFACES)


class Inputs:
    """Each input is made when it is first wanted."""

    def __init__(self, dev: Path, corpus: Path | None, folder: Path) -> None:
        self.folder, self.dev = folder, dev
        self.given = {"tiny": ROOT / "examples/news.jsonl", "dev": dev} | ({"corpus": corpus} if corpus else {})
        self.names = [*self.given, *(f"varied-{count}" for count in VARIED_CLUSTERS), *["pairs"] * bool(corpus)]

    def clusters(self, name: str) -> Path:
        path = self.given.get(name, self.folder / f"{name}.jsonl")
        return path if path.exists() else write_varied(self.dev, int(name.removeprefix("varied-")), path)

    def pairs(self) -> Path:
        """Those of rouge_speed.py, again and again. Neither scorer remembers a pair."""
        path, (predictions, references) = self.folder / "pairs.parquet", read_pairs(self.given["corpus"], 50_000)
        table = pa.table({"prediction": predictions, "summary": references})
        with pq.ParquetWriter(path, table.schema, use_dictionary=False) as writer:
            for start in range(0, PAIRS, len(table)):
                writer.write_table(table.slice(0, PAIRS - start), row_group_size=5000)
        return path

    def for_job(self, job: str, name: str) -> Path:
        """`group` takes the articles without their clusters, `evaluate` each story's opening, `export` the last run."""
        if name == "pairs":
            return self.pairs()
        if job == "export":
            return self.folder / "run"
        if job not in ("group", "evaluate"):
            return self.clusters(name)
        from mdsum_udfs.readers.corpus import read_records
        from mdsum_udfs.readers.files import find_sources
        from mdsum_udfs.settings import Settings

        path = self.folder / f"{name}-{job}.jsonl"
        if path.exists():
            return path
        records = (
            record for source in find_sources([str(self.clusters(name))]) for record in read_records(source, Settings())
        )
        with path.open("w") as file:
            for record in (record for record in records if record.get("documents")):
                texts = [document["text"] for document in record["documents"]]
                scored = {"id": record["cluster_id"], "prediction": texts[0][:1500], "summaries": record["summaries"]}
                file.writelines(
                    json.dumps(row) + "\n"
                    for row in ([{"text": text} for text in texts] if job == "group" else [scored])
                )
        return path


@cache
def time_call(*arguments: object) -> float:
    return time_process([sys.executable, BENCH / "calls.py", *arguments]).seconds


def peer(work: Work, inputs: Inputs, name: str) -> tuple[str, float] | None:
    """sumy runs on dev, and rouge-score-rs on a tenth. The start of each is counted once, and the rest scaled."""
    if name in ("tiny", "varied-20"):
        return "bare Spark job", time_process([sys.executable, BENCH / "calls.py", "bare_spark"]).seconds
    if name == "pairs":
        start, tenth = (time_call("rouge_rs", inputs.folder / "pairs.parquet", count) for count in (0, PAIRS // 10))
        return "rouge-score-rs", start + 10 * (tenth - start)
    if name == "corpus" or work.job not in ("run", "summarize"):
        return None
    sample, clusters = (sum(1 for _ in read_jsonl(inputs.clusters(each))) for each in ("dev", name))
    start, whole = (time_call("sumy", inputs.dev, count) for count in (1, sample))
    return "sumy LexRank", start + (whole - start) * (clusters - 1) / (sample - 1)


def measure(work: Work, interface: str, inputs: Inputs, name: str) -> list[object]:
    timing = time_process(work.command(interface, inputs.for_job(work.job, name), inputs.folder))
    other = peer(work, inputs, name) if interface != "one-core" else None
    beside = (*other, other[1] / timing.seconds) if other else ("", "", "")
    return [f"`{work}`", interface, name, timing.seconds, *beside, *astuple(timing)[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dev", type=Path, help="JSON Lines with `id`, `documents` and `summary`")
    parser.add_argument("--corpus", type=Path, help="a large real input")
    parser.add_argument("--only", default="", help="a pattern over 'WORK INTERFACE INPUT'; the whole table takes days")
    parser.add_argument("--published", choices=["small", "large"], nargs="+", default=[], help="the manual's cells")
    arguments = parser.parse_args()
    published = [each for size in arguments.published for each in (PUBLISHED if size == "small" else PUBLISHED_LARGE)]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(arguments.dev, arguments.corpus, Path(folder))
        cells = ((work, interface, name) for name in inputs.names for work in works() for interface in work.interfaces)
        for work, interface, name in cells:
            cell = f"{work} {interface} {name}"
            is_wanted = re.search(arguments.only, cell) and re.fullmatch("|".join(published) or ".*", cell)
            if is_wanted and (name != "pairs" or work.job == "evaluate"):
                rows.append(measure(work, interface, inputs, name))
                print("measured:", *rows[-1], file=sys.stderr, flush=True)
    print_table(HEADER, rows)


if __name__ == "__main__":
    main()
