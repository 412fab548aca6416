"""How often synonym-graph's shortcuts and reduced precision change a summary, and how close the vectors stay."""

import argparse

import numpy as np

from harness import print_table, read_jsonl
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.evaluation.rouge import rouge
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.models import embedder
from mdsum_udfs.settings import Settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusters", help="JSON Lines with `documents` and `summary`")
    rows = list(read_jsonl(parser.parse_args().clusters))
    clusters = [Cluster.from_texts(row["documents"]) for row in rows]
    tuned = Settings(preset="paper", order="position")
    exact = Settings.of(tuned, shortcuts=False, precision="float32", device="cpu")
    quick, slow = (summarize_clusters(clusters, settings) for settings in (tuned, exact))
    same = np.mean([set(one.sentences) == set(other.sentences) for one, other in zip(quick, slow, strict=True)])
    texts = [sentence.text for summary in quick for sentence in summary.sentences]
    cosines = (embedder(tuned)(texts) * embedder(exact)(texts)).sum(axis=1)
    scores = rouge([summary.summary for summary in quick], [row["summary"] for row in rows])
    figures = {
        "Summaries with the same sentences": f"{same:.1%} of {len(clusters)}",
        "Cosine to float32, mean and lowest": f"{cosines.mean():.4f} and {cosines.min():.4f} of {len(texts)} picks",
        "ROUGE-1 and ROUGE-2": f"{100 * scores['rouge1_f'].mean():.2f} and {100 * scores['rouge2_f'].mean():.2f}",
    }
    print_table(["Measure", "With all shortcuts"], list(figures.items()))


if __name__ == "__main__":
    main()
