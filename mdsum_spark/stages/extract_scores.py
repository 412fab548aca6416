"""Scores summaries against given extracts and answers, by NTCIR's measures."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql.types import DoubleType, StringType

from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.schemas import struct
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.evaluation.extract_measures import ANSWER_MEASURES, EXTRACT_MEASURES, answer_scores, extract_scores
from mdsum_udfs.evaluation.extracts import read_answers, read_extracts
from mdsum_udfs.settings import Settings


def score_extracts(predictions: DataFrame, settings: Settings | None = None, **options: Any) -> DataFrame:
    """A row for each id of the `extracts` and `answers` tables, null where an id stands in only one of them.

    `predictions` has `cluster_id` and `summary`.
    """
    settings = Settings.of(settings, **options)
    facts = read_extracts(settings.extracts, settings.encoding) if settings.extracts else {}
    answers = read_answers(settings.answers, settings.encoding) if settings.answers else {}
    if not facts and not answers:
        raise UsageError("there are no extracts or answers to score against")
    topics = [(key, json.dumps([facts.get(key), answers.get(key)])) for key in facts | answers]
    given = predictions.sparkSession.createDataFrame(pd.DataFrame(topics), "cluster_id string, topic string")
    for row in given.join(predictions, "cluster_id", "left_anti").select("cluster_id").head(1):
        raise UsageError(f"the id {row['cluster_id']!r} has extracts or answers, but no summary")

    measures = (EXTRACT_MEASURES if facts else ()) + (ANSWER_MEASURES if answers else ())

    def score(batches: Iterator[pd.DataFrame], _: Settings) -> Iterator[pd.DataFrame]:
        for batch in batches:
            scores = pd.DataFrame(map(_score, batch["summary"], batch["topic"]), columns=list(measures), dtype=float)
            yield scores.assign(cluster_id=batch["cluster_id"].to_numpy())

    pairs = predictions.select("cluster_id", "summary").join(given, "cluster_id", "inner")
    return map_batches(pairs, score, struct(cluster_id=StringType(), **dict.fromkeys(measures, DoubleType())), settings)


def _score(summary: str | None, topic: str) -> dict[str, float]:
    facts, answers = json.loads(topic)
    text = summary or ""
    return (extract_scores(text, facts) if facts else {}) | (answer_scores(text, answers) if answers else {})
