"""Duplicate detection: time and recall of planted copies beside datatrove's MinHash, and at ten times the size."""

import argparse
import os
import random
import re
import string
import struct
import tempfile
from collections import Counter, defaultdict
from itertools import combinations, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from harness import print_table, read_jsonl
from pipelines import time_pipeline

KINDS = ("header and footer", "last 30% cut", "2% of words changed")
HEADER = "{0} Daily News | Local | World | Sport\nPosted by the {0} newsroom on March 3\n\n"
FOOTER = "\n\nCopyright {0} Daily News. All rights reserved. Sign up for our newsletter and never miss a story."
LEAST_WORDS = 50


def read_documents(folder: Path) -> dict[str, str]:
    rows = pq.read_table(folder, columns=["id", "documents"]).to_pylist()
    return {f"{row['id']}/{position}": text for row in rows for position, text in enumerate(row["documents"])}


def write_documents(documents: dict[str, str], folder: Path, prefix: str = "") -> None:
    """One file a core, which is what datatrove needs to use them all."""
    folder.mkdir(exist_ok=True)
    cores = os.cpu_count() or 1
    for part in range(cores):
        table = pa.table({"doc_id": list(documents)[part::cores], "text": list(documents.values())[part::cores]})
        pq.write_table(table, folder / f"{prefix}{part:03}.parquet", row_group_size=5000)


def mdsum_groups(documents: Path, output: Path) -> dict[str, object]:
    rows = pq.read_table(output / "groups", filters=[("copies", ">", 1)]).to_pylist()
    return {row["doc_id"]: row["best_copy"] for row in rows}


def datatrove_groups(documents: Path, output: Path) -> dict[str, object]:
    """It names a document by its task and its row, and its reader passes over empty texts."""
    groups = {}
    for task, file in enumerate(sorted(documents.iterdir())):
        ids = [row["doc_id"] for row in pq.read_table(file).to_pylist() if row["text"]]
        found = output / "groups" / f"{task:06}.clusters"  # not written for a task with no copy
        members = struct.iter_unpack("<II", found.read_bytes() if found.exists() else b"")
        groups |= {ids[row]: group for row, group in members}
    return groups


GROUPS = {"mdsum": mdsum_groups, "datatrove": datatrove_groups}


def copy_of(text: str, kind: str, rng: random.Random) -> str:
    words = text.split()
    if kind == KINDS[0]:
        outlet = rng.choice(["Harbour", "Valley", "Summit", "Prairie"])
        return HEADER.format(outlet) + text + FOOTER.format(outlet)
    if kind == KINDS[1]:
        return " ".join(words[: round(0.7 * len(words))])
    for index in rng.sample(range(len(words)), round(0.02 * len(words))):
        words[index] = rng.choice(words)
    return " ".join(words)


def different_pairs(groups: dict[str, object], documents: dict[str, str]) -> tuple[int, int]:
    """Of the pairs of distinct texts in one group, how many share under half of the shorter one's word triples."""
    members = defaultdict(set)
    for doc_id, group in groups.items():
        members[group].add(documents[doc_id])
    different = total = 0
    for texts in members.values():
        words = [re.findall(r"\w+", text.lower()) for text in texts]
        triples = [set(zip(each, each[1:], each[2:], strict=False)) for each in words]
        for first, second in combinations(triples, 2):
            total += 1
            different += 2 * len(first & second) < min(len(first), len(second))
    return different, total


def with_copies(corpus: Path, full_length: Path, each_kind: int) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """The documents, and the kind and original of each planted copy."""
    rng = random.Random(0)
    documents = read_documents(corpus)
    long = {f"long-{row['id']}/{n}": text for row in read_jsonl(full_length) for n, text in enumerate(row["documents"])}
    planted = []
    for source in (dict(documents), long):
        uses = Counter(source.values())
        originals = [doc_id for doc_id, text in source.items() if uses[text] == 1 and len(text.split()) >= LEAST_WORDS]
        for number, original in enumerate(rng.sample(originals, len(KINDS) * each_kind)):
            kind = KINDS[number % len(KINDS)]
            documents |= {original: source[original], f"copy-{original}": copy_of(source[original], kind, rng)}
            planted.append((kind, original))
    return documents, planted


def run(name: str, documents: dict[str, str]) -> tuple[float, dict[str, object]]:
    """The seconds, and each copy's group."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, output = Path(scratch, "documents"), Path(scratch, "out")
        write_documents(documents, folder)
        return time_pipeline(f"{name}_duplicates", folder, output).seconds, GROUPS[name](folder, output)


def run_on_sample(name: str, documents: dict[str, str], needed: set[str], every: int) -> tuple[float, dict]:
    """On those that are `needed` and every Nth other. Its start is counted once, and the rest scaled by characters."""
    sample = {key: text for place, (key, text) in enumerate(documents.items()) if key in needed or not place % every}
    (start, _), (seconds, groups) = run(name, dict(islice(sample.items(), 10))), run(name, sample)
    return start + (seconds - start) * sum(map(len, documents.values())) / sum(map(len, sample.values())), groups


def compare(corpus: Path, full_length: Path, planted: int, pipelines: list[str], peer_every: int) -> None:
    documents, copies = with_copies(corpus, full_length, planted)
    needed = {doc_id for _, original in copies for doc_id in (original, f"copy-{original}")}
    rows = []
    for name in pipelines:
        is_sampled = name != "mdsum" and peer_every > 1
        seconds, groups = run_on_sample(name, documents, needed, peer_every) if is_sampled else run(name, documents)
        found = Counter(kind for kind, each in copies if each in groups and groups[each] == groups.get(f"copy-{each}"))
        recalls = [f"{found[kind] / (2 * planted):.1%}" for kind in KINDS]
        label = f"{name}, on the planted pairs and 1 in {peer_every} of the others; time scaled" if is_sampled else name
        rows.append([label, seconds, *recalls, "{:,} of {:,}".format(*different_pairs(groups, documents))])
    print(f"{len(documents):,} documents, of which {len(copies):,} are planted copies.")
    print_table(["Pipeline", "Seconds", *(kind.capitalize() for kind in KINDS), "Grouped pairs that differ"], rows)


def enciphered(documents: dict[str, str], shift: int) -> dict[str, str]:
    """With its alphabet rotated, a corpus has the same copies within it, and none in common with the original."""
    letters = string.ascii_lowercase
    cipher = bytes.maketrans(letters.encode(), (letters[shift:] + letters[:shift]).encode())
    return {f"{shift}-{doc_id}": text.lower().encode().translate(cipher).decode() for doc_id, text in documents.items()}


def scale(corpus: Path) -> None:
    documents = read_documents(corpus)
    rows = []
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch) / "documents"
            for shift in range(times):
                write_documents(enciphered(documents, shift), folder, prefix=f"{shift}-")
            timing = time_pipeline("mdsum_duplicates", folder, Path(scratch) / "out")
        memory = timing.driver_megabytes, timing.worker_megabytes, timing.jvm_megabytes
        rows.append([f"{times * len(documents):,}", timing.seconds, *memory])
    print_table(["Documents", "Seconds", "Driver's Python, MB", "Largest worker, MB", "JVM, MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    comparing, scaling = commands.add_parser("compare"), commands.add_parser("scale")
    for command, work in ((comparing, compare), (scaling, scale)):
        command.add_argument("corpus", type=Path, help="Parquet stories with `id` and `documents`")
        command.set_defaults(work=work)
    comparing.add_argument("full_length", type=Path, help="JSON Lines stories whose articles are not truncated")
    comparing.add_argument("--planted", type=int, default=400, help="copies of each kind, from each of the two sources")
    comparing.add_argument("--pipelines", nargs="+", choices=GROUPS, default=list(GROUPS))
    comparing.add_argument("--peer-every", type=int, default=1, help="give datatrove only every Nth document")
    options = vars(parser.parse_args())
    options.pop("work")(**options)


if __name__ == "__main__":
    main()
