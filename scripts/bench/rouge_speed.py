"""ROUGE on one core beside rouge-score-rs, rouge-score and ROUGE-1.5.5, with the largest difference in any score.

Each pair is a cluster's first 260 words and its reference, both with a sentence a line.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from harness import ROOT, print_table
from mdsum_udfs.evaluation.rouge import rouge

sys.path.append(str(ROOT / "tests"))
import perl_rouge

USUAL = ("rouge1", "rouge2", "rougeL", "rougeLsum")
MULTI_NEWS = ("rouge1", "rouge2", "rougeSU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="Parquet file or folder with `documents` and `summary`")
    parser.add_argument("--pairs", type=int, help="at most this many (default: all)")
    parser.add_argument("--sample", type=int, default=300, help="pairs for the two slow peers")
    arguments = parser.parse_args()
    os.environ["RAYON_NUM_THREADS"] = "1"
    from rouge_score.rouge_scorer import RougeScorer
    from rouge_score_rs.rouge_scorer import RougeScorer as RustScorer

    predictions, references = read_pairs(arguments.corpus, arguments.pairs)
    count = len(predictions)
    sample = np.random.default_rng(0).choice(count, min(arguments.sample, count), replace=False)
    sampled = [predictions[row] for row in sample], [references[row] for row in sample]
    rouge("Loads the compiled code.", "The peers' imports are not timed either.")

    ours, seconds = timed(lambda: rouge(predictions, references, metrics=USUAL))
    rate = count / seconds
    rows = [["R-1, R-2, L, Lsum", "mdsum", count, rate, "", ""]]
    scores, seconds = timed(lambda: RustScorer(list(USUAL), use_stemmer=True).score_batch(references, predictions))
    rows.append(peer_row("rouge-score-rs", as_columns(scores), seconds, ours, np.arange(count), rate))
    scores, seconds = timed(lambda: list(map(RougeScorer(USUAL, use_stemmer=True).score, *sampled[::-1])))
    rows.append(peer_row("rouge-score", as_columns(scores), seconds, ours, sample, rate))

    ours, seconds = timed(lambda: rouge(predictions, references, rouge="perl", metrics=MULTI_NEWS))
    rate = count / seconds
    rows.append(["R-1, R-2, SU*", "mdsum, Perl mode", count, rate, "", ""])
    with tempfile.TemporaryDirectory() as folder:
        command = perl_rouge.write_task(Path(folder), sampled[0], [[text] for text in sampled[1]])
        # Few resamples, so that the script's time is that of scoring.
        (scores, _), seconds = timed(lambda: perl_rouge.run_task(Path(folder), command, "-n 2 -2 -1 -u -m -x -r 10"))
    rows.append(peer_row("ROUGE-1.5.5", scores, seconds, ours, sample, rate))

    print(f"Predictions have {ours['length'].mean():.0f} tokens on average.")
    print(f"Pairs with mostly non-Latin text, left out of the differences: {np.sum(ours['tokenizer'] != 'ascii')}.")
    print_table(["Measures", "Scorer", "Pairs", "Pairs a second", "mdsum is faster by", "Largest difference"], rows)


def read_pairs(corpus: str, most: int | None) -> tuple[list[str], list[str]]:
    def lines(text: str) -> str:
        return re.sub(r"([.!?]) ", "\\1\n", text)

    rows = pq.read_table(corpus, columns=["documents", "summary"]).slice(0, most).to_pylist()
    pairs = {(lines(" ".join(" ".join(row["documents"]).split()[:260])), lines(row["summary"])): None for row in rows}
    return [prediction for prediction, _ in pairs], [reference for _, reference in pairs]


def timed(work):
    """The result, and the processor seconds of this process and its children."""

    def now() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    started = now()
    return work(), now() - started


def as_columns(scores: list[dict]) -> dict[str, list[float]]:
    return {f"{name}_{part}": [row[name][at] for row in scores] for name in USUAL for at, part in enumerate("prf")}


def peer_row(name: str, theirs: dict, seconds: float, ours: dict, rows: np.ndarray, our_rate: float) -> list[object]:
    # The peers erase non-Latin text, and so differ on it by design.
    is_ascii = ours["tokenizer"][rows] == "ascii"
    difference = max(np.abs(ours[column][rows] - values)[is_ascii].max() for column, values in theirs.items())
    rate = len(rows) / seconds
    return ["", name, len(rows), rate, f"{our_rate / rate:,.1f}x", f"{difference:g}"]


if __name__ == "__main__":
    main()
