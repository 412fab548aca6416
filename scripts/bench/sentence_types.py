"""Accuracy of the sentence types on 300 model-labelled sentences that did not shape the clues."""

import argparse
import csv
import json
from collections import Counter
from pathlib import Path

from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.sentence_types import SENTENCE_TYPES, classify
from mdsum_udfs.settings import Settings

LABELS = Path(__file__).with_name("sentence_type_labels.csv")


def read_documents(dev: Path, basil: Path) -> dict[tuple[str, int], Document]:
    documents = {}
    for row in map(json.loads, dev.read_bytes().splitlines()):
        documents |= {(row["id"], place): Document(row["id"], text) for place, text in enumerate(row["documents"])}
    for row in map(json.loads, basil.read_bytes().splitlines()):
        documents[row["doc_id"], 0] = Document(row["doc_id"], row["text"], row["title"], row["date"])
    return documents


def predict(document: Document, offset: int) -> str | None:
    """The type of the sentence at an offset, or None where text preparation leaves that sentence out."""
    cluster = prepare(Cluster("labelled", (document,)), Settings())
    typed = zip(cluster.sentences, classify(cluster), strict=True)
    return next((kind for sentence, kind in typed if sentence.start <= offset < sentence.end), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dev", type=Path, help="the Multi-News development sample")
    parser.add_argument("basil", type=Path, help="the BASIL articles")
    arguments = parser.parse_args()
    documents = read_documents(arguments.dev, arguments.basil)
    pairs = []
    for row in csv.DictReader(LABELS.read_text().splitlines()):
        middle = (int(row["start"]) + int(row["end"])) // 2
        pairs.append((row["model_label"], predict(documents[row["id"], int(row["document"])], middle)))

    labelled = Counter(label for label, _ in pairs)
    predicted = Counter(kind for _, kind in pairs)
    right = Counter(label for label, kind in pairs if label == kind)
    print("| Type | Sentences | Recall | Precision | Accuracy against the rest |\n|---|---|---|---|---|")
    for kind in SENTENCE_TYPES:
        wrong = labelled[kind] + predicted[kind] - 2 * right[kind]
        shares = right[kind] / labelled[kind], right[kind] / max(predicted[kind], 1), 1 - wrong / len(pairs)
        print(f"| `{kind}` | {labelled[kind]} | " + " | ".join(f"{share:.2f}" for share in shares) + " |")
    print(f"\naccuracy {right.total() / len(pairs):.3f}")
    print(f"always answering the commonest type gives {max(labelled.values()) / len(pairs):.3f}")
    print(f"left out by text preparation, and counted as wrong: {predicted[None]}")


if __name__ == "__main__":
    main()
