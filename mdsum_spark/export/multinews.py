"""The layout of Multi-News: for each split, a story a line in `.src`, its reference in `.tgt` and its id in `.ids`."""

import contextlib
import re
from pathlib import Path
from typing import TextIO

from mdsum_spark.runs.folder import RunFolder

_NO_SPLIT = "all"
_SEPARATOR = " ||||| "
# Whatever `str.splitlines` or a file in text mode takes for the end of a line would shift every later story.
_LINE_END = re.compile(r"\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_MARKER = re.compile(r"\|{5,}|story_separator_special_tag|NEWLINE_CHAR")


def write_multinews(run: RunFolder, table: str, folder: Path) -> int:
    """Returns how many stories there are. A split in which no story has a reference gets an empty line for each."""
    count = 0
    with contextlib.ExitStack() as stack:
        files: dict[str, list[TextIO]] = {}
        for story in run.rows(table, ["cluster_id", "documents", "summaries", "split"]):
            split = re.sub(r"[^\w-]", "_", story["split"] or _NO_SPLIT)
            if split not in files:
                paths = (folder / f"{split}.{ending}" for ending in ("src", "tgt", "ids"))
                files[split] = [stack.enter_context(path.open("w", encoding="utf-8", newline="\n")) for path in paths]
            # With a separator after each, a story of one article is still known for a story.
            source = "".join(_one_line(document["text"]) + _SEPARATOR for document in story["documents"]).rstrip()
            reference = _one_line(story["summaries"][0]) if story["summaries"] else ""
            for file, line in zip(
                files[split], (source, reference, _LINE_END.sub(" ", story["cluster_id"])), strict=True
            ):
                file.write(line + "\n")
            count += 1
    return count


def _one_line(text: str) -> str:
    """The format has no escapes, so a space breaks up any of its markers that a text holds."""
    unmarked = _MARKER.sub(
        lambda marker: " ".join(marker[0]) if marker[0][0] == "|" else marker[0].replace("_", " "), text
    )
    return _LINE_END.sub("NEWLINE_CHAR", unmarked)
