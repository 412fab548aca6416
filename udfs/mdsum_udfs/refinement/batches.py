"""What refinement runs on executors, as functions of Arrow batches."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

import pyarrow as pa

from mdsum_udfs.core.batching import run_together
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.dedup import minhash
from mdsum_udfs.dedup.fact_sketch import are_other_briefs, disagree
from mdsum_udfs.grouping.front_page import DESCRIBED, describe_story, is_junk
from mdsum_udfs.models import embedder
from mdsum_udfs.refinement.evidence import find_marks
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.rules import judge
from mdsum_udfs.refinement.story import Repeat, Story
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.scan import scan
from mdsum_udfs.vectors.tfidf import TermWeights

_TEXT, _INT, _LONG = pa.string(), pa.int32(), pa.int64()
_PLACE = {"position": _INT, "doc_id": _TEXT}
_MARKS = {"marks": pa.list_(_LONG), "stray": _INT, "subject": _LONG}
_SIGNATURE = {"text_hash": _LONG, "size": _INT, "bands": pa.list_(_LONG), "sketch": pa.binary(), "facts": pa.binary()}
_REMOVAL = {"reason": _TEXT, "score": pa.float64(), "duplicate_of": _TEXT, "text": _TEXT, "note": _TEXT}
_ORIGIN = ("title", "date", "local_day", "url", "source")
_REMOVAL |= dict.fromkeys(_ORIGIN, _TEXT) | {"template": _LONG}
_CUT = {"start": _INT, "end": _INT, "text": _TEXT, "reason": _TEXT, "key": _LONG}

EVIDENCE = pa.schema({"cluster_id": _TEXT, "split": _TEXT, **_PLACE, "opening": _TEXT, **_MARKS, **_SIGNATURE})
_CHANGES = {"removals": pa.list_(pa.struct(_PLACE | _REMOVAL)), "cuts": pa.list_(pa.struct(_PLACE | _CUT))}
VERDICT = pa.schema(_CHANGES | {"described": pa.struct(DESCRIBED)})
SIGNED = pa.schema({"doc_id": _TEXT, **_SIGNATURE})
COPIES = pa.schema({"src": _LONG, "dst": _LONG, "shared": pa.float64(), "is_close": pa.bool_()})

_origin = attrgetter(*_ORIGIN)
_OPENING_CHARACTERS = 200
# A story's arrays take several times the room of its text, so only this many are held at once.
_STORIES_AT_ONCE = 256


def gather_evidence(
    batches: Iterator[pa.RecordBatch], settings: Settings, *, weights: TermWeights
) -> Iterator[pa.RecordBatch]:
    """One row of EVIDENCE for each document."""
    for batch in _sliced(batches):
        rows = []
        for cluster in batch.to_pylist():
            story = Story.of(Cluster.from_row(cluster), settings, weights)
            for text, marks in zip(story.texts, find_marks(story), strict=True):
                place = cluster["cluster_id"], cluster["split"], text.position, text.document.doc_id
                rows.append((*place, text.content[:_OPENING_CHARACTERS], *marks, *text.signature))
        yield _as_batch(rows, EVIDENCE)


def give_verdicts(
    batches: Iterator[pa.RecordBatch],
    settings: Settings,
    *,
    weights: TermWeights,
    knowledge: Knowledge,
    describes: bool,
) -> Iterator[pa.RecordBatch]:
    """Each cluster with only its kept `documents`, with arrays of its `removals` and `cuts`, and `described`."""
    for batch in _sliced(batches):
        clusters = batch.to_pylist()
        stories = (Story.of(Cluster.from_row(row), settings, weights, _repeats(row)) for row in clusters)
        judged: list[Story] = run_together([judge(story, knowledge, settings) for story in stories], embedder(settings))
        schema = pa.schema([*batch.drop_columns("repeats").schema, *VERDICT])
        verdicts = list(map(_verdict, clusters, judged))
        # Here the text is at hand, which saves a job another pass over it.
        for verdict, row, story in zip(verdicts, clusters, judged, strict=True) if describes else ():
            junk = {removal.text.document.doc_id for removal in story.removals if is_junk(removal.reason)}
            verdict["described"] = describe_story(Cluster.from_row(row), settings, junk)
        yield pa.RecordBatch.from_pylist(verdicts, schema)


def sign_documents(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    """One row of SIGNED for each `doc_id` and `text`."""
    for batch in batches:
        documents = zip(batch["doc_id"].to_pylist(), batch["text"].to_pylist(), strict=True)
        yield _as_batch([(doc_id, *minhash.signature(scan(text or ""))) for doc_id, text in documents], SIGNED)


def verify_pairs(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    """One row of COPIES for each true pair, from the signatures of the longer text and of the shorter."""
    for batch in batches:
        rows = []
        for pair in zip(*batch.to_pydict().values(), strict=True):
            longer, longer_size, longer_sketch, longer_facts, shorter, size, sketch, facts = pair
            shared = minhash.estimate_shared(longer_sketch, sketch, size)
            is_alike = minhash.is_copy(shared, longer_size, size, settings.duplicate_threshold)
            if is_alike and not (
                disagree(longer_facts, facts) or are_other_briefs(longer_facts, longer_sketch, facts, sketch)
            ):
                rows.append((longer, shorter, shared, minhash.is_close(shared, longer_size)))
        yield _as_batch(rows, COPIES)


def _as_batch(rows: list[tuple[Any, ...]], schema: pa.Schema) -> pa.RecordBatch:
    return pa.record_batch([[row[index] for row in rows] for index in range(len(schema))], schema)


def _sliced(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for start in range(0, len(batch), _STORIES_AT_ONCE):
            yield batch.slice(start, _STORIES_AT_ONCE)


def _repeats(cluster: dict[str, Any]) -> dict[int, Repeat]:
    return {
        repeat["text_hash"]: Repeat(repeat["clusters"], repeat["other_copy"]) for repeat in cluster["repeats"] or ()
    }


def _verdict(cluster: dict[str, Any], story: Story) -> dict[str, Any]:
    kept = {text.position for text in story.texts}
    removals = zip(story.removals, story.originals(), strict=True)
    return cluster | {
        "documents": [cluster["documents"][text.position] | {"text": text.content} for text in story.texts],
        "removals": [
            (
                text.position,
                text.document.doc_id,
                reason,
                score,
                original,
                text.document.text,
                note,
                *_origin(text.document),
                template,
            )
            for (text, reason, score, _, template, note), original in removals
        ],
        "cuts": [
            (text.position, text.document.doc_id, start, end, text.content[start:end], reason, key)
            for text, start, end, key, reason in story.cuts
            if text.position in kept
        ],
    }
