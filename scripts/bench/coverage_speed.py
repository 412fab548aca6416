"""The coverage method against sumy's LexRank, from text to summary on one core: coverage_speed.py DEV.jsonl"""

import sys
import time
from collections.abc import Callable

from baselines_sumy import sumy_summarizer
from harness import print_table, read_jsonl
from mdsum_spark import Settings, summarize


def our_summarizer(preset: str) -> Callable[[dict], str]:
    settings = Settings(preset=preset)
    return lambda row: summarize(row["documents"], settings).summary


def milliseconds(summarizer: Callable[[dict], str], rows: list[dict]) -> float:
    summarizer(rows[0])
    started = time.process_time()
    for row in rows:
        summarizer(row)
    return 1000 * (time.process_time() - started) / len(rows)


if __name__ == "__main__":
    rows = list(read_jsonl(sys.argv[1]))
    times = {f"`--preset {preset}`": milliseconds(our_summarizer(preset), rows) for preset in ("fast", "default")}
    times["sumy LexRank"] = milliseconds(sumy_summarizer("lexrank"), rows)
    header = ["One core", "ms a cluster", "Times faster"]
    print_table(header, [[name, each, times["sumy LexRank"] / each] for name, each in times.items()])
