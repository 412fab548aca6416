"""The defects of summaries that a program can count, and ROUGE on short briefs.

python scripts/bench/summary_defects.py DEV.jsonl SHOOTINGS.jsonl.gz NEUS.jsonl.gz
"""

import argparse
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import mdsum_spark
from harness import print_table, read_jsonl
from labelled import rows_of
from mdsum_udfs.models import plain_embedder

# Not the product's own encoder, which would be its own judge.
JUDGE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PARAPHRASE = 0.75
PRESETS = ("default", "fast")


def with_strangers(reports: list[dict]) -> list[list[dict]]:
    """Each incident of three or more articles, and last the likest article of another."""
    places = defaultdict(list)
    for place, report in enumerate(reports):
        places[report["true_story"]].append(place)
    vectors = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(row["text"] for row in reports)
    stories = []
    for own in (own for own in places.values() if len(own) >= 3):
        likeness = vectors @ np.asarray(vectors[own].sum(axis=0)).ravel()
        likeness[own] = -1
        stories.append([reports[place] for place in (*own, likeness.argmax())])
    return stories


def strangers(stories: list[list[dict]], preset: str, fields: tuple[str, ...]) -> str:
    quoted = members_lost = 0
    for story in stories:
        summary = mdsum_spark.summarize([{name: row[name] for name in fields} for row in story], preset=preset)
        quoted += any(sentence.doc_id == story[-1]["doc_id"] for sentence in summary.sentences)
        members_lost += len({each.doc_id for each in summary.left_out if not each.text} - {story[-1]["doc_id"]})
    return f"{quoted / len(stories):.1%}; {members_lost / sum(len(story) - 1 for story in stories):.1%}"


def repeats(dev: list[dict], preset: str) -> str:
    summaries = [mdsum_spark.summarize(row["documents"], preset=preset).summary.splitlines() for row in dev]
    texts = list({line for lines in summaries for line in lines})
    vector = dict(zip(texts, plain_embedder(mdsum_spark.Settings(encoder=JUDGE))(texts), strict=True))
    twice = [any(vector[a] @ vector[b] >= PARAPHRASE for a, b in combinations(lines, 2)) for lines in summaries]
    return f"{np.mean(twice):.1%}"


def briefs(neus: list[dict], preset: str) -> str:
    texts = [mdsum_spark.summarize(row["documents"], preset=preset, words=80).summary for row in neus]
    scores = mdsum_spark.rouge(texts, [row["summary"] for row in neus], metrics=("rouge1", "rouge2"))
    return f"{100 * scores['rouge1_f'].mean():.1f} / {100 * scores['rouge2_f'].mean():.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("dev", "shootings", "neus"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    dev, neus = list(read_jsonl(arguments.dev)), rows_of(arguments.neus)
    stories, undated = with_strangers(rows_of(arguments.shootings)), ("doc_id", "title", "text")
    measures = {
        "Stranger quoted; true members left out": lambda preset: strangers(stories, preset, (*undated, "date")),
        "The same with no dates": lambda preset: strangers(stories, preset, undated),
        "Summaries that say a thing twice": lambda preset: repeats(dev, preset),
        "R-1 / R-2 on NeuS at 80 words": lambda preset: briefs(neus, preset),
    }
    print_table(["", *PRESETS], [[name, *map(measure, PRESETS)] for name, measure in measures.items()])


if __name__ == "__main__":
    main()
