"""The programs that `speed.py` times as whole processes, where no mdsum command is one: calls.py NAME [ARGUMENT...]"""

import functools
import itertools
import json
import multiprocessing
import sys
from collections.abc import Callable

from harness import read_jsonl


def bare_spark() -> None:
    """The least that any Spark job with a pandas UDF costs."""
    from pyspark.sql import SparkSession

    options = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1", "spark.ui.enabled": "false"}
    spark = SparkSession.builder.config(map=options).getOrCreate()
    spark.range(10).mapInPandas(lambda batches: batches, "id long").collect()


def sumy(path: str, count: str) -> None:
    """LexRank summaries of the first clusters, with a process for each core."""
    with multiprocessing.Pool() as pool:
        pool.map(_sumy_summary, list(itertools.islice(read_jsonl(path), int(count))), chunksize=4)


def _sumy_summary(row: dict) -> str:
    return _sumy_summarizer()(row)


@functools.cache
def _sumy_summarizer() -> Callable[[dict], str]:
    from baselines_sumy import sumy_summarizer

    return sumy_summarizer("lexrank")


def rouge_rs(path: str, count: str) -> None:
    """The mean scores of the first pairs, on all cores. It gives no intervals, and writes nothing."""
    import pyarrow.parquet as pq
    from rouge_score_rs.rouge_scorer import RougeScorer

    names, rows = ["rouge1", "rouge2", "rougeL", "rougeLsum"], 5000
    scorer, totals = RougeScorer(names, use_stemmer=True), dict.fromkeys(names, 0.0)
    for batch in itertools.islice(pq.ParquetFile(path).iter_batches(rows), int(count) // rows):
        scores = scorer.score_batch(batch["summary"].to_pylist(), batch["prediction"].to_pylist())
        totals = {name: total + sum(row[name][2] for row in scores) for name, total in totals.items()}
    print({name: total / max(int(count), 1) for name, total in totals.items()})


def dataframe(job: str, path: str, options: str) -> None:
    import mdsum_spark
    from mdsum_spark.runtime.session import start_spark

    settings = mdsum_spark.Settings(**json.loads(options))
    corpus = mdsum_spark.read(start_spark(), path)
    frame = mdsum_spark.group(corpus.articles, settings) if job == "group" else corpus.clusters
    if job in ("run", "refine"):
        frame = mdsum_spark.refine(frame, settings).refined
    if job in ("run", "summarize"):
        mdsum_spark.aggregate(mdsum_spark.evaluate(mdsum_spark.summarize_clusters(frame, settings)))
    else:
        frame.write.format("noop").mode("overwrite").save()


def in_process(job: str, path: str, options: str) -> None:
    import mdsum_spark
    from mdsum_udfs.readers.corpus import read_records
    from mdsum_udfs.readers.files import find_sources

    settings = mdsum_spark.Settings(**json.loads(options))
    for source in find_sources([path]):
        for record in read_records(source, settings):
            if record["kind"] == "cluster":
                summary = mdsum_spark.summarize(record["documents"], settings, references=record["summaries"])
                mdsum_spark.rouge(summary.summary, record["summaries"])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
