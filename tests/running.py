"""Helpers for tests that run whole commands."""

import contextlib
import json
import random
import subprocess
import sys
import time
from pathlib import Path

import psutil

from conftest import ROOT
from mdsum_spark import cli
from mdsum_spark.runs.folder import RunFolder

MDSUM = [sys.executable, "-m", "mdsum_spark"]
WITH_MODEL = ("--method", "synonym-graph", "--no-shortcuts", "--precision", "int8")
SPARK_SUBMIT = str(Path(sys.executable).with_name("spark-submit"))


def mdsum(*arguments):
    """Run a command in this process, on the tests' Spark session."""
    return cli.main(list(map(str, arguments)))


def table(folder, name="summaries"):
    return sorted(RunFolder(folder).rows(name), key=repr)


def write_stories(path, count):
    """Distinct invented clusters, shuffled together from the example's paragraphs."""
    rows = map(json.loads, (ROOT / "examples" / "news.jsonl").read_text().splitlines()[:6])
    paragraphs = [part for row in rows for document in row["documents"] for part in document["text"].split("\n\n")]
    chance = random.Random(0)
    with open(path, "w") as file:
        for number in range(count):
            documents = [
                "\n\n".join(chance.sample(paragraphs, 6)).replace(" said", f" said {number}") for _ in range(2)
            ]
            print(json.dumps({"id": number, "documents": documents}), file=file)
    return path


def start(*command, **options):
    return psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def finish(process):
    output, _ = process.communicate(timeout=1200)
    assert process.returncode == 0, output
    return output


def wait_until(condition, process):
    """The first true value of `condition`, which must come while `process` still runs."""
    while not (value := condition()):
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.2)
    return value


def workers_with_model(ancestor):
    """The Python workers that have loaded ONNX Runtime, below a process that the test started."""
    workers = []
    for process in ancestor.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if process.name().startswith("python") and "onnxruntime" in str(process.memory_maps()):
                workers.append(process)
    return workers
