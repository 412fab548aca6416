"""Gives each article of a block the id of its story."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

import pyarrow as pa

from mdsum_udfs.grouping.calibration import CALIBRATION, Calibration
from mdsum_udfs.grouping.linkage import link
from mdsum_udfs.grouping.profiles import Node
from mdsum_udfs.settings import Settings

# All pairs of a block are compared: 64 MB a matrix at this size.
MOST_IN_BLOCK = 4000
LABELS = pa.schema({"node": pa.int64(), "story": pa.string(), "cluster_id": pa.string()})


def label_blocks(
    batches: Iterator[pa.RecordBatch], settings: Settings, archive: int, salt: str
) -> Iterator[pa.RecordBatch]:
    """Nodes sorted by `block` in, with those of one `story` together; LABELS out."""
    nodes = chain.from_iterable(batch.to_pylist() for batch in batches)
    labels: list[Node] = []
    for _, members in groupby(nodes, lambda node: node["block"]):
        for block in _pieces(members):
            ids = story_ids(block, archive, settings, salt)
            labels += [
                {"node": node["node"], "story": node["story"], "cluster_id": ids[node["node"]]} for node in block
            ]
            if len(labels) >= MOST_IN_BLOCK:
                yield pa.RecordBatch.from_pylist(labels, LABELS)
                labels = []
    yield pa.RecordBatch.from_pylist(labels, LABELS)


def story_ids(
    block: Sequence[Node], archive: int, settings: Settings, salt: str = "", calibration: Calibration = CALIBRATION
) -> dict[int, str]:
    """A story keeps the id of its oldest part. A new one is named after `salt` and its earliest article."""
    block = sorted(block, key=lambda node: (node["story"] is None, *by_date(node["date"], node["doc_id"])))
    linked = link(block, archive, settings, calibration)
    texts: defaultdict[int, dict[int, int]] = defaultdict(dict)
    names: dict[tuple[int, int], str] = {}
    ids = {}
    for node, story, original in zip(block, linked.story, linked.original, strict=True):
        number = texts[story].setdefault(original, len(texts[story]))
        part = number // settings.story_articles if node["story"] is None else 0
        if (story, part) not in names:
            names[story, part] = node["story"] or _new_id(salt + node["doc_id"])
        ids[node["node"]] = names[story, part]
    return ids


def by_date(date: str | None, doc_id: str) -> tuple[bool, str, str]:
    return date is None, date or "", doc_id


def _new_id(name: str) -> str:
    return "story-" + hashlib.sha256(name.encode()).hexdigest()[:16]


def _pieces(nodes: Iterable[Node]) -> Iterator[list[Node]]:
    piece: list[Node] = []
    for node in nodes:
        if len(piece) >= MOST_IN_BLOCK and (node["story"] is None or node["story"] != piece[-1]["story"]):
            yield piece
            piece = []
        piece.append(node)
    yield piece
