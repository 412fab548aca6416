"""Run folders of any size, written with Arrow alone. Their words follow Zipf's law, as those of news do."""

import json
import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

_MODEL = Path(__file__).parent / "data" / "run-format-2"
_COMMONEST = "the of and to in said that for police was on court with at supreme by".split()  # noqa: SIM905
_VOCABULARY = 60_000
_STORIES_A_FILE = 20_000
_SENTENCE_WORDS = 20


def word_of(rank):
    if rank < len(_COMMONEST):
        return _COMMONEST[rank]
    return "".join(
        "bdfgklmnprstvz"[rank // 70**place % 14] + "aeiou"[rank // 70**place // 14 % 5] for place in range(3)
    )


def write_run(folder, stories, articles=3, sentences=8):
    """Each story has `articles` articles of `sentences` sentences, over a year, and a summary of one sentence."""
    chance = np.random.default_rng(0)
    words = pa.array(map(word_of, range(_VOCABULARY)))
    ranks = chance.permutation(stories).astype(np.int32) + 1

    def joined(items, size, separator):
        return pc.binary_join(lists(items, size), separator)

    def lists(items, size):
        return pa.ListArray.from_arrays(np.arange(0, len(items) + 1, size, dtype=np.int32), items)

    def phrases(count, size):
        drawn = (_VOCABULARY ** chance.random(count * size)).astype(np.int64) - 1
        return pc.ascii_capitalize(joined(words.take(drawn), size, " "))

    def numbered(prefix, numbers):
        return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")

    for first in range(0, stories, _STORIES_A_FILE):
        count = min(_STORIES_A_FILE, stories - first)
        ids, total = numbered("story-", np.arange(first, first + count)), count * articles
        lines = pc.binary_join_element_wise(phrases(total * sentences, _SENTENCE_WORDS), ".", "")
        days = pa.array(np.datetime64("2026-01-01") + np.repeat(chance.integers(0, 365, count), articles)).cast(
            "string"
        )
        fields = {
            "doc_id": numbered("article-", np.arange(first * articles, first * articles + total)),
            "text": joined(lines, sentences, " "),
            "title": phrases(total, 8),
            "date": pc.binary_join_element_wise(days, "T12:00:00Z", ""),
            "source": numbered("Outlet ", chance.integers(0, 2000, total)),
        }
        leading = {name: values[::articles] for name, values in fields.items()}
        lead = lines[:: articles * sentences]
        cited = {"text": lead, "doc_id": leading["doc_id"], "start": [0] * count, "end": pc.utf8_length(lead)}
        sizes = pa.array([articles] * count, pa.int32())
        tables = {
            "refined": {"documents": lists(pa.table(fields).to_struct_array().combine_chunks(), articles)},
            "summaries": {
                "status": ["ok"] * count,
                "summary": lead,
                "sentences": lists(pa.table(cited).to_struct_array().combine_chunks(), 1),
                "note": pa.nulls(count, pa.string()),
            },
            "stories": {"headline": leading["title"], "first_date": leading["date"], "last_date": leading["date"]}
            | {"articles": sizes, "outlets": sizes, "language": ["en"] * count}
            | {"rank": ranks[first : first + count], "change": ["new"] * count},
        }
        for name, columns in tables.items():
            (folder / name).mkdir(parents=True, exist_ok=True)
            pq.write_table(pa.table({"cluster_id": ids} | columns), folder / name / f"part-{first:08}.parquet")
    counts = {"clusters": stories, "documents": stories * articles, "summaries": {"ok": stories}}
    _write_record(folder, tables=sorted(tables), counts=counts, files=[])
    return folder


def changed_run(folder, tables=None, files=None, listed=None):
    """The stored run of format 2, with other tables (lists of rows) and JSON files, or only the tables `listed`."""
    shutil.copytree(_MODEL, folder)
    for name, rows in (tables or {}).items():
        pq.write_table(pa.Table.from_pylist(rows), folder / name / "part-00000.parquet")
    for name, content in (files or {}).items():
        (folder / name).write_text(json.dumps(content))
    _write_record(folder, files=["metrics.json", *(files or ())], **({"tables": listed} if listed else {}))
    return folder


def _write_record(folder, **changes):
    (folder / "run.json").write_text(json.dumps(json.loads((_MODEL / "run.json").read_text()) | changes))


def comparison_run(folder, scores, systems=("runs/last-month/lead", "runs/this-month/coverage-with-questions")):
    """`scores` has each story's ROUGE-1 in the two systems."""
    rows = [
        {"system": system, "cluster_id": story, "rouge1_f": score}
        for story, pair in scores.items()
        for system, score in zip(systems, pair, strict=True)
    ]
    own = json.loads((_MODEL / "metrics.json").read_text())
    tests = dict.fromkeys(own["means"], {"difference": 0.1, "p_value": 0.0004})  # noqa: RUF024
    metrics = {"systems": dict.fromkeys(systems, own), "baseline": systems[0], "comparisons": {systems[1]: tests}}
    return changed_run(folder, {"scores": rows}, {"metrics.json": metrics})
