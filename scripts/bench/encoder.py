"""The encoder beside sentence-transformers' defaults, in one process, on the GPU where there is one."""

import argparse
import timeit
from collections.abc import Callable
from functools import partial

from sentence_transformers import SentenceTransformer

from harness import print_table, read_jsonl
from mdsum_udfs.models import embedder
from mdsum_udfs.models.hardware import choose_hardware
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.sentences import split_sentences

_ROUNDS = 3


def embed_in_calls(embed: Callable[[list[str]], object], sentences: list[str], size: int) -> None:
    for start in range(0, len(sentences), size):
        embed(sentences[start : start + size])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusters", help="JSON Lines with `documents`")
    texts = [text for row in read_jsonl(parser.parse_args().clusters) for text in row["documents"]]
    every = list(dict.fromkeys(text[span.start : span.end] for text in texts for span in split_sentences(text)))
    settings = Settings()
    hardware, library = choose_hardware(settings), SentenceTransformer(settings.encoder)
    sentences = every[:: max(1, len(every) // 2000)] if hardware.device == "cpu" else every
    rows = []
    for size in (len(sentences),) if hardware.device == "cpu" else (32, 256, 1024, len(sentences)):
        runs = [partial(embed_in_calls, each, sentences, size) for each in (library.encode, embedder(settings))]
        rounds = [[timeit.timeit(run, number=1) for run in runs] for _ in range(_ROUNDS)]
        theirs, ours = (len(sentences) / min(seconds) for seconds in zip(*rounds, strict=True))
        rows.append([f"{hardware.device}, {hardware.precision}", size, round(theirs), round(ours), ours / theirs])
    print_table(["mdsum runs on", "Sentences a call", "Its defaults, a second", "mdsum", "Ratio"], rows)


if __name__ == "__main__":
    main()
