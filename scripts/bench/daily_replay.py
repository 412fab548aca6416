"""Groups the busiest 30 days of a labelled set day by day with `--previous`, and in one run."""

import argparse
import json
import tempfile
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from harness import print_table
from labelled import b_cubed, rows_of
from mdsum_spark import cli
from mdsum_spark.runs.folder import RunFolder
from mdsum_spark.runtime.session import start_spark


def group(rows: list[dict], out: Path, previous: RunFolder | None) -> RunFolder:
    articles = out.with_suffix(".jsonl")
    articles.write_text("".join(json.dumps(row | {"true_story": None}) + "\n" for row in rows))
    assert not cli.main(
        ["group", str(articles), "-o", str(out), *(["--previous", str(previous.folder)] if previous else [])]
    )
    return RunFolder(out)


def stories_of(run: RunFolder) -> dict[str, str]:
    return {each["doc_id"]: row["cluster_id"] for row in run.rows("clusters") for each in row["documents"]}


def busiest_days(rows: list[dict], count: int) -> list[str]:
    sizes = Counter(row["date"][:10] for row in rows)
    spans = ([str(date.fromisoformat(first) + timedelta(days)) for days in range(count)] for first in sorted(sizes))
    return [day for day in max(spans, key=lambda days: sum(sizes[day] for day in days)) if sizes[day]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON Lines with doc_id, date and true_story")
    parser.add_argument("--days", type=int, default=30)
    arguments = parser.parse_args()
    rows = rows_of(arguments.articles)
    days = busiest_days(rows, arguments.days)
    rows = [row for row in rows if row["date"][:10] in days]
    start_spark(size="tiny")
    found, seconds, run = {}, [], None
    with tempfile.TemporaryDirectory() as scratch:
        whole = stories_of(group(rows, Path(scratch) / "whole", None))
        for day in days:
            run = group([row for row in rows if row["date"][:10] == day], Path(scratch) / day, run)
            merged = {row["cluster_id"]: row["merged_into"] for row in run.rows("merged")} if run.has("merged") else {}
            found = {doc_id: merged.get(story, story) for doc_id, story in found.items()} | stories_of(run)
            seconds.append(run.record["seconds"])
    # An article that was skipped as seen before is in no story.
    true = {row["doc_id"]: row["true_story"] for row in rows if row["doc_id"] in found}
    daily, at_once = (f"{b_cubed({name: each[name] for name in true}, true)[2]:.3f}" for each in (found, whole))
    header = ["", "F1", f"Seconds on day {len(days) // 3}", f"Seconds on day {len(days)}"]
    print_table(header, [["Day by day", daily, seconds[len(days) // 3 - 1], seconds[-1]], ["One run", at_once, "", ""]])


if __name__ == "__main__":
    main()
