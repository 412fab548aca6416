"""The systems that Tables 6 to 10 of the NTCIR-4 paper compare, and their scores on one cluster."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import LimitError
from mdsum_udfs.evaluation.extract_measures import answer_scores, extract_scores
from mdsum_udfs.evaluation.rouge import rouge
from mdsum_udfs.methods.paragraph_clusters import extract
from mdsum_udfs.methods.paragraph_clusters.terms import count_terms
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.selection import Budget
from mdsum_udfs.methods.sentence_types import classify
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.papers.ntcir.topics import Topic, derive_topic
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster

FACTORS = (1.0, 1.5, 2.0)
SHORT_FACTOR_STEP = 0.5


@dataclass(frozen=True)
class System:
    """The paper's best settings, less those that a table varies."""

    linkage: str = "ward"
    factor: float = 1.0  # for long summaries; short ones have half a cluster more for each sentence
    distance: str = "euclidean"
    vectors: str = "raw"
    per_cluster: int = 1
    clues: tuple[str, ...] = ("question", "heading", "frequency")
    questions: bool = True
    type_filter: bool = False

    @property
    def name(self) -> str:
        parts = [self.linkage, f"x{self.factor:g}", self.distance, self.vectors, f"take{self.per_cluster}"]
        parts += ["+".join(self.clues), "questions" if self.questions else "totals"]
        return " ".join([*parts, "filter"] if self.type_filter else parts)


BEST = System()
UNCLUSTERED = System("none")
FILTERED = System(type_filter=True)

TABLE_6 = {
    "No clustering": UNCLUSTERED,
    "Euclidean": System("complete"),
    "1 - cosine": System("complete", distance="cosine"),
    "Euclidean, normalized TF": System("complete", vectors="normalized"),
}
TABLE_7 = {
    f"{name} x{factor:g}": System(linkage, factor)
    for name, linkage in {"Complete link": "complete", "Group average": "average", "Ward": "ward"}.items()
    for factor in FACTORS
} | {"No clustering": UNCLUSTERED}
TABLE_8 = {
    "Heading and TF": UNCLUSTERED,
    "Heading, TF and position": System("none", clues=("question", "heading", "frequency", "position")),
    "TF": System("none", clues=("question", "frequency")),
    "Heading": System("none", clues=("question", "heading")),
}
TABLE_9 = {
    f"{name} x{factor:g}": System(factor=factor, questions=questions)
    for name, questions in {"Questions": True, "Total frequencies": False}.items()
    for factor in FACTORS
}
METHODS = {
    "lead": ("lead", False),
    "paragraph-clusters": ("paragraph-clusters", False),
    "paragraph-clusters, with questions": ("paragraph-clusters", True),
    "coverage": ("coverage", False),
    "coverage, with questions": ("coverage", True),
}


@cache
def all_systems() -> list[System]:
    one_or_two = [replace(system, per_cluster=n) for system in (TABLE_6 | TABLE_7).values() for n in (1, 2)]
    return list(dict.fromkeys([*TABLE_6.values(), *one_or_two, *TABLE_8.values(), *TABLE_9.values(), FILTERED]))


def run_systems(source: Cluster, language: str | None = None) -> dict[str, Any]:
    """A cluster's `scores`, by system and length, with the `extracts` and `answers` derived from its reference."""
    source = replace(source, query=None)
    settings = Settings(preset="fast", order="position", language=language)
    try:
        cluster = _with_headings(prepare(source, replace(settings, filters=False)))
    except LimitError:
        return {"cluster_id": source.cluster_id, "scores": [], "extracts": [], "answers": []}
    topics = {"short": derive_topic(cluster, short=True), "long": derive_topic(cluster)}
    whole = topics["long"]
    scores = [row for length, topic in topics.items() for row in _extract_task(cluster, topic, length)]
    return {
        "cluster_id": source.cluster_id,
        "scores": [*scores, *_at_default_length(source, whole, settings)],
        "extracts": [
            {"fact": fact, "set": number, "sentence": sentence}
            for fact, sets in enumerate(whole.facts, 1)
            for number, sentences in enumerate(sets, 1)
            for sentence in sentences
        ],
        "answers": [{"question": q, "answer": a} for q, a in zip(whole.questions, whole.answers, strict=True)],
    }


def _extract_task(cluster: PreparedCluster, topic: Topic, length: str) -> Iterator[dict[str, Any]]:
    """Every system takes as many sentences as convey the topic's facts."""
    if not topic.facts or not topic.answers:
        return
    asked = replace(cluster, query="\n".join(topic.questions))
    versions = {True: (asked, count_terms(asked)), False: (cluster, count_terms(cluster))}
    budget = Budget(sentences=topic.extract_size)
    chosen = {
        system: extract(*versions[system.questions], budget, _settings(system, length)).scores
        for system in all_systems()
    }
    added = set(classify(cluster, chosen[FILTERED].keys() - chosen[BEST].keys())) & {"opinion", "prospective"}
    for system, picks in chosen.items():
        summary = "\n".join(cluster.sentences[index].text for index in picks)
        row = {
            "system": system.name,
            "length": length,
            "added": ", ".join(sorted(added)) if system.type_filter else None,
        }
        yield row | extract_scores(summary, topic.facts) | answer_scores(summary, topic.answers)


def _at_default_length(source: Cluster, topic: Topic, settings: Settings) -> Iterator[dict[str, Any]]:
    """The product's own methods as users run them, with and without the questions."""
    for name, (method, is_asked) in METHODS.items():
        cluster = replace(source, query="\n".join(topic.questions) or None) if is_asked else source
        [summary] = summarize_clusters([cluster], Settings.of(settings, method=method))
        language = source.language or settings.language
        scores = rouge(summary.summary, source.references[0], metrics=("rouge1", "rouge2"), language=language)
        row = {"system": name, "length": "default", "rouge1": scores["rouge1_f"], "rouge2": scores["rouge2_f"]}
        yield row | (answer_scores(summary.summary, topic.answers) if topic.answers else {})


def _with_headings(cluster: PreparedCluster) -> PreparedCluster:
    """Let an untitled article's first sentence stand in for its heading, or Table 8 would have nothing to vary."""
    first = {sentence.document: sentence.text for sentence in cluster.sentences if sentence.position == 0}
    documents = tuple(
        replace(document, title=document.title or first.get(place))
        for place, document in enumerate(cluster.source.documents)
    )
    return replace(cluster, source=replace(cluster.source, documents=documents))


@cache
def _settings(system: System, length: str) -> Settings:
    return Settings.of(
        method="paragraph-clusters",
        paragraph_linkage=system.linkage,
        cluster_factor=system.factor + SHORT_FACTOR_STEP * (length == "short"),
        paragraph_distance=system.distance,
        paragraph_vectors=system.vectors,
        sentences_per_cluster=system.per_cluster,
        clues=system.clues,
        type_filter=system.type_filter,
    )
