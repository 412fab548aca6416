"""A story and its summary in the shape that the page shows, from a run of any format."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from mdsum_spark.explorer.parts import Parts, Row
from mdsum_spark.report.direction import direction_of
from mdsum_spark.report.reasons import explain, name_of
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.text.words import count_words

# In format 1, only the note says which articles a summary left out.
_OFF_TOPIC_NOTE = re.compile(r"(?:^|; )left out as off topic: (.*)", re.DOTALL)


def removals(parts: Parts, language: str | None) -> list[Row]:
    """The removed articles, and then the passages cut from kept ones."""
    kept = {row["doc_id"]: row for row in parts["article"]}
    removed = [row | _in_words(row["reason"]) for row in sorted(parts["removed"], key=lambda row: row["position"])]
    cuts = [
        kept.get(row["doc_id"], {}) | row | _in_words("cut_denied" if row.get("reason") == "denied" else "cut")
        for row in parts["cut"]
    ]
    return [
        row | {"kind": kind, "direction": direction_of(row["text"], language)}
        for kind, rows in (("removed", removed), ("cut", cuts))
        for row in rows
    ]


def shown_summary(summary: Mapping[str, Any], cluster: Cluster) -> Row:
    places = {document.doc_id: place for place, document in reversed(list(enumerate(cluster.documents)))}

    def cited(sentence: Mapping[str, Any]) -> Row:
        """A sentence that a user's method wrote has no place."""
        place = places.get(sentence["doc_id"])
        day = None if place is None else cluster.documents[place].day
        return {"place": place, "day": day} | {name: sentence[name] for name in ("text", "start", "end")}

    text = summary.get("summary") or ""
    # The summary's own lines have a capital where a conjunction was removed.
    lines = zip(text.split("\n"), summary.get("sentences") or (), strict=False)
    return {
        "status": summary.get("status"),
        "why": summary.get("status") not in ("ok", None) and explain(f"no_summary_{summary['status']}"),
        "note": _OFF_TOPIC_NOTE.sub("", summary.get("note") or ""),
        "words": count_words(text),
        "sentences": [cited(sentence) | {"text": line} for line, sentence in lines],
        "update": list(map(cited, summary.get("update") or ())),
        "conflicts": [[cited(pair["told"]), cited(pair["other"])] for pair in summary.get("conflicts") or ()],
        "left_out": list(_left_out(summary, cluster, places)),
    }


def _left_out(summary: Mapping[str, Any], cluster: Cluster, places: Mapping[str, int]) -> Iterator[Row]:
    """In the shape of removals."""
    rows = summary.get("left_out")
    if not rows and (noted := _OFF_TOPIC_NOTE.search(summary.get("note") or "")):
        names = (each.doc_id for each in cluster.documents if f", {each.doc_id}, " in f", {noted[1]}, ")
        rows = [{"doc_id": name, "reason": "off_topic"} for name in names]
    for row in rows or ():
        document = cluster.documents[places[row["doc_id"]]]
        text = row.get("text") or document.text
        yield (
            asdict(document)
            | _in_words(f"left_out_{row['reason']}")
            | {"kind": "left_out", "text": text, "in_favour_of": places.get(row.get("in_favour_of"))}
            | {"direction": direction_of(text, cluster.language)}
        )


def _in_words(reason: str) -> Row:
    return {"name": name_of(reason), "why": explain(reason)}
