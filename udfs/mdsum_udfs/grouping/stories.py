"""Stories from articles, with no Spark."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

import msgspec
import pyarrow as pa

from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.core.errors import LimitError
from mdsum_udfs.grouping.blocks import MOST_IN_BLOCK, by_date, story_ids
from mdsum_udfs.grouping.outlets import outlet_of, with_outlets
from mdsum_udfs.grouping.profiles import Node, profiles, whole_text
from mdsum_udfs.settings import Settings
from mdsum_udfs.vectors.tfidf import TermWeights

_EPOCH = date(1970, 1, 1)


def group_articles(articles: Sequence[Document], settings: Settings, salt: str = "") -> list[Cluster]:
    """The same stories as a job finds, for up to MOST_IN_BLOCK articles with distinct ids."""
    if len(articles) > MOST_IN_BLOCK:
        raise LimitError(f"more than {MOST_IN_BLOCK:,} articles are grouped only by a job: give -o")
    nodes = nodes_of(articles, settings)
    ids = story_ids(nodes, len(nodes), settings, salt) if nodes else {}
    stories: defaultdict[str, list[Document]] = defaultdict(list)
    for node in nodes:
        stories[ids[node["node"]]] += node["copies"]
    return [_story(cluster_id, documents) for cluster_id, documents in stories.items()]


def nodes_of(articles: Sequence[Document], settings: Settings) -> list[Node]:
    """Each also has its `copies`."""
    editions = defaultdict(list)
    for article in sorted(articles, key=lambda each: by_date(each.date, each.doc_id)):
        editions[whole_text(article.title, article.text), _day(article)].append(article)
    weights = TermWeights.of([text for text, _ in editions])
    rows = [msgspec.to_builtins(copies[0]) for copies in editions.values()]
    return [
        {
            "node": number,
            "doc_id": copies[0].doc_id,
            "date": copies[0].date,
            "day": day,
            "story": None,
            "copies": copies,
        }
        | {"outlet": outlet_of(copies[0])}
        | profile
        for number, (((_, day), copies), profile) in enumerate(
            zip(editions.items(), profiles(rows, settings, weights), strict=True)
        )
    ]


def count_outlets(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    """Fill in `outlets` in each row's `documents`."""
    for batch in batches:
        column = batch.schema.get_field_index("documents")
        stories = [with_outlets([Document(**each) for each in row]) for row in batch[column].to_pylist()]
        field = batch.schema.field(column)
        yield batch.set_column(column, field, pa.array(msgspec.to_builtins(stories), field.type))


def main_language(documents: Sequence[Document]) -> str | None:
    """The language of more than half of the articles that have one."""
    counts = Counter(document.language for document in documents if document.language)
    return next((language for language, count in counts.items() if 2 * count > counts.total()), None)


def _story(cluster_id: str, documents: list[Document]) -> Cluster:
    ordered = with_outlets(sorted(documents, key=lambda each: by_date(each.date, each.doc_id)))
    return Cluster(cluster_id, tuple(ordered), language=main_language(ordered))


def _day(article: Document) -> int | None:
    day = article.local_day or article.date
    return (date.fromisoformat(day[:10]) - _EPOCH).days if day else None
