"""What the report shows of refinement. Its examples come from a bounded number of rows, whatever the run's size."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow.compute as pc

from mdsum_spark.runs.folder import RunFolder

MOST_ROWS = 100_000

_EXAMPLES = 3
_REPEATED_TEXTS = 8
_EXCERPT_CHARACTERS = 190
_SIZE_RANGES = [*((size, size) for size in range(1, 10)), (10, 19), (20, 49), (50, 99)]


@dataclass
class RemovedText:
    excerpt: str
    cluster_id: str
    doc_id: str
    reason: str
    note: str | None
    source: str | None
    times: int = 0


@dataclass
class Removals:
    examples: dict[str, list[RemovedText]] = field(default_factory=lambda: defaultdict(list))
    by_cluster: Counter[str] = field(default_factory=Counter)

    @property
    def is_partial(self) -> bool:
        return self.by_cluster.total() >= MOST_ROWS


class Sizes(NamedTuple):
    """Stories by their number of documents. `before` is known only where every removal was read."""

    labels: list[str]
    before: list[int] | None
    after: list[int]
    is_partial: bool


class Cuts(NamedTuple):
    passages: int
    characters: int
    articles: int
    commonest: list[tuple[str, int]]


def read_removals(run: RunFolder) -> Removals:
    removals = Removals()
    texts: dict[int, RemovedText] = {}
    for row in _first_rows(run, "removed", MOST_ROWS):
        removals.by_cluster[row["cluster_id"]] += 1
        text = " ".join(row["text"].split())
        key = hash((text.lower(), row["reason"]))
        if key not in texts:
            texts[key] = RemovedText(
                excerpt(text), row["cluster_id"], row["doc_id"], row["reason"], row.get("note"), row.get("source")
            )
        texts[key].times += 1
    ranked = sorted(texts.values(), key=lambda text: (-text.times, text.cluster_id, text.doc_id))
    for removed in ranked:
        if len(removals.examples[removed.reason]) < _EXAMPLES:
            removals.examples[removed.reason].append(removed)
    return removals


def read_sizes(run: RunFolder, removals: Removals) -> Sizes | None:
    if run.stories is None:
        return None
    # Parquet can give the length of each list of documents without reading their texts.
    documents = "documents.list.element.doc_id" if run.record["format"] == "parquet" else "documents"
    sizes = (
        pair
        for batch in run.batches(run.stories, ["cluster_id", documents])
        for pair in zip(
            batch["cluster_id"].to_pylist(), pc.list_value_length(batch["documents"]).to_pylist(), strict=True
        )
    )
    after = Counter(dict(itertools.islice(sizes, MOST_ROWS)))
    is_partial = len(after) >= MOST_ROWS
    before = after + removals.by_cluster
    largest = max(before.values(), default=0)
    if not largest:
        return None
    ranges = [(low, high) for low, high in [*_SIZE_RANGES, (100, largest)] if low <= largest]

    def histogram(by_cluster: Counter[str]) -> list[int]:
        stories = Counter(by_cluster.values())
        return [sum(count for size, count in stories.items() if low <= size <= high) for low, high in ranges]

    has_before = bool(removals.by_cluster) and not (is_partial or removals.is_partial)
    labels = [str(low) if low == high else f"{low}–{high}" for low, high in ranges]
    return Sizes(labels, histogram(before) if has_before else None, histogram(after), is_partial)


def read_repeated(run: RunFolder) -> list[dict[str, Any]]:
    rows = sorted(_first_rows(run, "repeated", MOST_ROWS), key=lambda row: (-row["copies"], row["best_copy"]))
    return [row | {"text": excerpt(row["text"])} for row in rows[:_REPEATED_TEXTS]]


def read_cuts(run: RunFolder) -> Cuts | None:
    """The totals count every cut. An article's cuts stand together in the table."""
    passages = characters = articles = 0
    texts: Counter[str] = Counter()
    last = None
    for batch in run.batches("cuts", ["cluster_id", "position", "text"]) if run.has("cuts") else ():
        for article in zip(batch["cluster_id"].to_pylist(), batch["position"].to_pylist(), strict=True):
            articles, last = articles + (article != last), article
        sampled = batch["text"][: max(MOST_ROWS - passages, 0)].to_pylist()
        texts.update(excerpt(" ".join(text.split())) for text in sampled)
        passages += len(batch)
        characters += pc.sum(pc.utf8_length(batch["text"])).as_py() or 0
    return Cuts(passages, characters, articles, texts.most_common(_REPEATED_TEXTS)) if passages else None


def _first_rows(run: RunFolder, table: str, count: int) -> Iterator[dict[str, Any]]:
    return itertools.islice(run.rows(table) if run.has(table) else (), count)


def excerpt(text: str) -> str:
    if len(text) <= _EXCERPT_CHARACTERS:
        return text
    return re.sub(r"\s+\S{0,20}$", "", text[:_EXCERPT_CHARACTERS]) + "…"
