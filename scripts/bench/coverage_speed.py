"""The coverage method from text to summary on one core, beside sumy's LexRank and on very large stories.

coverage_speed.py DEV.jsonl
"""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice

from harness import print_table, read_jsonl
from mdsum_spark import Settings, summarize
from mdsum_udfs.text.sentences import split_sentences
from vary import varied


def our_summarizer(preset: str) -> Callable[[dict], str]:
    settings = Settings(preset=preset)
    return lambda row: summarize(row["documents"], settings).summary


def milliseconds(summarizer: Callable[[dict], str], rows: list[dict]) -> float:
    summarizer(rows[0])
    started = time.process_time()
    for row in rows:
        summarizer(row)
    return 1000 * (time.process_time() - started) / len(rows)


def beside_sumy(rows: list[dict]) -> None:
    from baselines_sumy import sumy_summarizer

    times = {f"`--preset {preset}`": milliseconds(our_summarizer(preset), rows) for preset in ("fast", "default")}
    times["sumy LexRank"] = milliseconds(sumy_summarizer("lexrank"), rows)
    header = ["One core", "ms a cluster", "Times faster"]
    print_table(header, [[name, each, times["sumy LexRank"] / each] for name, each in times.items()])


def measure(documents: list[str]) -> list[object]:
    summarize("The first call loads the compiled code.", order="position")
    started = time.process_time()
    status = summarize(documents, order="position").status
    seconds = time.process_time() - started
    sentences = sum(len(split_sentences(document)) for document in documents)
    return [len(documents), sentences, status, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10]


def large_stories(rows: list[dict]) -> None:
    """Each in a process of its own, for its peak memory."""
    articles = list(islice((text for row in varied(rows) for text in row["documents"]), 2000))
    table = []
    for documents in (articles[:1000], articles, ["\n\n".join(articles)]):
        with ProcessPoolExecutor(1) as pool:
            table.append(pool.submit(measure, documents).result())
    print_table(["Articles", "Sentences", "Status", "CPU seconds", "Peak MB"], table)


if __name__ == "__main__":
    stories = list(read_jsonl(sys.argv[1]))
    large_stories(stories)  # first, as its processes would inherit sumy's memory
    beside_sumy(stories)
