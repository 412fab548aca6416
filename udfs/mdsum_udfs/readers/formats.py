"""What a file's name says: its format, its split, the file that goes with it, and whether it holds news at all."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable

from mdsum_udfs.readers.source import compression_of

SUFFIXES = {
    "jsonl": (".jsonl", ".ndjson"),
    "json": (".json",),
    "parquet": (".parquet", ".pq"),
    "arrow": (".arrow", ".feather"),
    "csv": (".csv", ".tsv"),
    "workbook": (".xlsx", ".xlsm"),
    "feed": (".xml", ".rss", ".atom", ".rdf"),
    "warc": (".warc", ".wet"),
    "html": (".html", ".htm", ".xhtml"),
    "text": (".txt",),
    "zip": (".zip",),
    "tar": (".tar", ".tgz", ".tbz2", ".txz"),
}
ARCHIVES = ("zip", "tar")
WEB_PAGES = ("warc", "html")
ONE_ARTICLE = ("text", "html")

_FORMATS = {suffix: name for name, suffixes in SUFFIXES.items() for suffix in suffixes}
_MULTINEWS_ROLE = re.compile(r"(?P<stem>.*)\.(?P<role>src|tgt|source|target)(?P<rest>\..*)?", re.IGNORECASE)
_SPLIT = re.compile(r"(?<![a-z])(?:train|val(?:id(?:ation)?)?|dev|test)(?![a-z])")
# What may stand around a split's name without changing its meaning: "train-00000-of-00004", "test_set".
_BESIDE_A_SPLIT = re.compile(r"(?:[\W\d_]|of|part|shard|split|set|data)*")
_DATASET_NOTES = re.compile(r"state\.json|dataset_info\.json|cache-\w+\.arrow")


def format_of(name: str) -> str:
    name = name.rpartition("/")[2].lower()
    stem, suffix = posixpath.splitext(name)
    if suffix not in _FORMATS and compression_of(suffix):
        suffix = posixpath.splitext(stem)[1]
    if _FORMATS.get(suffix, "text") == "text" and (match := _MULTINEWS_ROLE.fullmatch(name)):
        return "multinews" if match["role"] in ("src", "source") else "references"
    return _FORMATS.get(suffix, "unknown")


def references_of(path: str, others: Iterable[str]) -> str | None:
    """Which of `others` holds the references of a Multi-News source file."""
    mine = _MULTINEWS_ROLE.fullmatch(path)
    assert mine is not None
    candidates = {
        match["rest"]: other
        for other in others
        if (match := _MULTINEWS_ROLE.fullmatch(other))
        and match["stem"] == mine["stem"]
        and format_of(other) == "references"
    }
    # The same processing if there is such a file, or else the least processed.
    return candidates.get(mine["rest"]) or min(candidates.values(), key=len, default=None)


def is_dataset_note(path: str, all_paths: Callable[[], Collection[str]]) -> bool:
    """Hugging Face's `save_to_disk` puts its own notes, and later its caches, beside the data."""
    name = path.rpartition("/")[2]
    if not _DATASET_NOTES.fullmatch(name):
        return name == "dataset_dict.json"
    return all(path.removesuffix(name) + note in all_paths() for note in ("state.json", "dataset_info.json"))


class SplitNames:
    """Tells "test.jsonl" from "nuclear-test.jsonl". A longer name needs a sibling that differs only in the split."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._siblings: dict[str, set[str]] = {}
        for path in paths:
            for split, _, pattern in _split_words(path):
                self._siblings.setdefault(pattern, set()).add(split)

    def of(self, path: str) -> str | None:
        for split, is_alone, pattern in reversed(_split_words(path)):
            # An article's name and its folder's are topics, and "train" is one.
            if (is_alone and format_of(path) not in ONE_ARTICLE) or len(self._siblings.get(pattern, ())) > 1:
                return split
        return None


def _split_words(path: str) -> list[tuple[str, bool, str]]:
    """Each word that could name a split, whether it stands alone, and the path up to there with the word left out."""
    path, found = path.lower(), []
    for word in _SPLIT.finditer(path):
        before, after = path[: word.start()], path[word.end() :].partition("/")[0]
        is_alone = _BESIDE_A_SPLIT.fullmatch(re.split("[/.]", before)[-1] + after.partition(".")[0]) is not None
        found.append((word[0], is_alone, before + "*" + re.sub(r"\d+", "", after)))
    return found
