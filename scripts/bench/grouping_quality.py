"""B-cubed of story grouping on Multi-News's clean documents, shuffled, and on BASIL's articles."""

import argparse
import random
from collections import Counter

from harness import print_table, read_jsonl
from mdsum_spark.runtime.session import start_spark
from mdsum_spark.stages.group import ONE_BLOCK, group
from mdsum_spark.stages.schemas import ARTICLES
from mdsum_udfs.settings import Settings

NOISE_VOTES = 3
# Both sets are small enough to be one block, so the last variant forces the path that a large archive takes.
VARIANTS = {"default": ("default", ONE_BLOCK), "fast": ("fast", ONE_BLOCK), "fast-in-blocks": ("fast", 0)}


def b_cubed(found: dict[str, str], true: dict[str, str]) -> list[str]:
    """Precision, recall and F1, each article counting once."""
    both = Counter((found[article], story) for article, story in true.items())
    found_sizes, true_sizes = Counter(found.values()), Counter(true.values())
    precision = sum(size**2 / found_sizes[story] for (story, _), size in both.items()) / len(true)
    recall = sum(size**2 / true_sizes[story] for (_, story), size in both.items()) / len(true)
    return [f"{value:.3f}" for value in (precision, recall, 2 * precision * recall / (precision + recall))]


def clean_documents(path: str) -> list[dict]:
    articles = [
        {"text": text, "true_event": cluster["id"]}
        for cluster in read_jsonl(path)
        for text, votes in zip(cluster["documents"], cluster["noise_votes"], strict=True)
        if votes is not None and votes < NOISE_VOTES
    ]
    random.Random(0).shuffle(articles)
    return articles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dev", help="Multi-News clusters with noise_votes")
    parser.add_argument("basil", help="articles with true_event")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    arguments = parser.parse_args()
    spark = start_spark(size="brief")
    rows = []
    for name, articles in (("Multi-News", clean_documents(arguments.dev)), ("BASIL", [*read_jsonl(arguments.basil)])):
        # The given ids and their order would name the story.
        numbered = [article | {"doc_id": str(number)} for number, article in enumerate(articles)]
        frame = spark.createDataFrame([tuple(map(article.get, ARTICLES.names)) for article in numbered], ARTICLES)
        true = {article["doc_id"]: article["true_event"] for article in numbered}
        for variant in arguments.variants:
            preset, one_block = VARIANTS[variant]
            stories = group(frame, Settings(preset=preset), one_block=one_block).collect()
            found = {document.doc_id: story.cluster_id for story in stories for document in story.documents}
            rows.append([name, len(articles), variant, *b_cubed(found, true)])
        spark.catalog.clearCache()
    print_table(["Articles", "Count", "Variant", "Precision", "Recall", "F1"], rows)


if __name__ == "__main__":
    main()
