"""Invented stories whose references prefer the end of an article, which the untrained method neglects."""

from invented_stories import article
from mdsum_udfs.core.cluster import Cluster


def story_with_reference(topic):
    # No sentence may open with "That" or "And", or it would lean on the one before.
    paragraphs = ["The " + article(f"{topic} {part}", sentences=1).partition(" ")[2] for part in range(10)]
    return Cluster.from_texts(["\n\n".join(paragraphs)], f"story-{topic}", references=(" ".join(paragraphs[-2:]),))
