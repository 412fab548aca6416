"""How often languages are identified and sentences split rightly, and what both cost an English job.

python scripts/bench/languages.py --outlets OUTLETS.jsonl.gz --multilingual MULTILING.jsonl \
    --headlines HEADLINES.jsonl.gz --splitter-tests SENTENCEX/tests --english DEV.jsonl
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import ROOT, print_table, read_jsonl
from labelled import rows_of
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language_guess import identify_language
from mdsum_udfs.text.sentences import split_sentences

REPEATS = 3
# A language, a text, and its sentences.
Case = tuple[str, str, list[str]]


def labelled_sets(arguments: argparse.Namespace) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    if arguments.outlets:
        labels = json.loads(Path(__file__).with_name("outlet_languages.json").read_text())
        pages = rows_of(arguments.outlets)
        outlets = (page["id"].split("_")[0] for page in pages)
        codes = [labels["outlets"].get(outlet) or labels["countries"][outlet[:2]] for outlet in outlets]
        for name, field in (("Outlets' articles", "text"), ("Their headlines alone", "title")):
            yield name, [(code, page[field]) for code, page in zip(codes, pages, strict=True)]
    if arguments.multilingual:
        stories = read_jsonl(arguments.multilingual)
        yield "MultiLing articles", [(story["language"], text) for story in stories for text in story["documents"]]
    if arguments.headlines:
        yield "English headlines", [("en", row["text"]) for row in rows_of(arguments.headlines)]


def identification(texts: list[tuple[str, str]]) -> list[int]:
    found = [(code, identify_language([text])) for code, text in texts]
    right = sum(code == guess for code, guess in found)
    unsure = sum(guess is None for _, guess in found)
    return [len(found), right, unsure, len(found) - right - unsure]


def sentencex_cases(folder: Path) -> Iterator[Case]:
    """In its files `===` parts the cases, `---` a text from its sentences, and `#` starts a comment."""
    for path in sorted(folder.glob("??.txt")):
        kept = [line for line in path.read_text("utf-8").split("\n") if not line.lstrip().startswith("#")]
        for case in "\n".join(kept).split("==="):
            text, _, sentences = case.partition("---")
            if text.strip() and sentences.strip():
                yield path.stem, text.strip(), sentences.strip().split("\n")


def splitting(cases: list[Case]) -> list[int]:
    def tidy(sentences: list[str]) -> list[str]:
        return [" ".join(sentence.split()) for sentence in sentences if sentence.strip()]

    right = sum(
        tidy([text[start:end] for start, end, _ in split_sentences(text, language)]) == tidy(sentences)
        for language, text, sentences in cases
    )
    return [len(cases), right]


def processor_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def english_cost(path: Path) -> None:
    """Against summarizing alone, the least that a job does: a whole run also reads, refines and writes."""
    stories = [row["documents"] for row in read_jsonl(path)]
    articles = [text for story in stories for text in story]
    clusters = [Cluster.from_texts(story, str(number), language="en") for number, story in enumerate(stories)]
    job = processor_seconds(lambda: list(summarize_clusters(clusters, Settings.of(preset="fast"))))
    parts = {
        "Identifying each article and each story": lambda: [
            identify_language(texts) for texts in (*([text] for text in articles), *stories)
        ],
        "Splitting each article": lambda: [split_sentences(text) for text in articles],
    }
    seconds = {name: processor_seconds(work) for name, work in parts.items()}
    rows = [[name, each, f"{each / job:.1%}"] for name, each in seconds.items()]
    print_table(["Work", "Processor seconds", "Share"], [["Summarizing, `fast`", job, ""], *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("outlets", "multilingual", "headlines", "splitter-tests", "english"):
        parser.add_argument(f"--{name}", type=Path)
    arguments = parser.parse_args()
    if rows := [[name, *identification(texts)] for name, texts in labelled_sets(arguments)]:
        print_table(["Set", "Texts", "Right", "Unsure", "Wrong"], rows)
    own = read_jsonl(ROOT / "tests/cases/files/sentences.jsonl")
    sets = {"`sentences.jsonl`": [(row["language"], row["text"], row["sentences"]) for row in own]}
    if arguments.splitter_tests:
        cases = list(sentencex_cases(arguments.splitter_tests))
        sets["sentencex's tests, outside English"] = [case for case in cases if case[0] != "en"]
        sets["sentencex's tests, English"] = [case for case in cases if case[0] == "en"]
    print_table(["Set", "Cases", "Right"], [[name, *splitting(cases)] for name, cases in sets.items()])
    if arguments.english:
        english_cost(arguments.english)


if __name__ == "__main__":
    main()
