"""Sentences in their authors' order: what an order model learns from, and what orderers are measured against."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from random import Random
from typing import NamedTuple

from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.repair import RepairedText
from mdsum_udfs.text.sentences import split_sentences

_FARTHEST_LATER = 10


class Pair(NamedTuple):
    first: str
    second: str  # stands straight after `first`
    later: str | None  # stands further on in the same text


def reference_sentences(reference: str, language: str) -> list[str]:
    # Multi-News opens each summary with a dash, which would give its first sentence away.
    text = RepairedText(reference).text.lstrip("–—- \n")
    return [" ".join(text[span.start : span.end].split()) for span in split_sentences(text, language)]


def source_pairs(cluster: PreparedCluster, random: Random) -> Iterator[Pair]:
    """Consecutive sentences of each document. Two that a removed caption or prompt parted are no pair."""
    for document, members in groupby(cluster.sentences, lambda sentence: sentence.document):
        text, sentences = cluster.source.documents[document].text, list(members)
        pairs = _pairs([sentence.text for sentence in sentences], random)
        for pair, (first, second) in zip(pairs, pairwise(sentences), strict=True):
            if not text[first.end : second.start].strip():
                yield pair


def training_pairs(cluster: Cluster, settings: Settings) -> Iterator[Pair]:
    """From the documents, and from the references where there are any."""
    random = Random(f"{settings.seed} {cluster.cluster_id}")
    prepared = prepare(cluster, replace(settings, filters=True))
    yield from source_pairs(prepared, random)
    for reference in cluster.references:
        yield from _pairs(reference_sentences(reference, prepared.language), random)


def _pairs(texts: list[str], random: Random) -> Iterator[Pair]:
    for index, (first, second) in enumerate(pairwise(texts)):
        further = texts[index + 2 : index + _FARTHEST_LATER]
        yield Pair(first, second, random.choice(further) if further else None)
