"""One page of the top stories, in HTML or Markdown."""

import re
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2

from mdsum_spark.runs.folder import RunFolder
from mdsum_spark.runs.top_stories import Row, facts_of, rows_of, top_stories, with_days
from mdsum_udfs.core.cluster import Document
from mdsum_udfs.grouping.headlines import without_outlet
from mdsum_udfs.grouping.outlets import outlet_of

_UNCITED_SOURCES = 3
_WEB_ADDRESS = re.compile(r"(?i)https?://[^\s/?#\\][^\x00-\x1f\x7f]*")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&|~$#!{}@]|(?<=\w)[:.](?=//)|(?<=\bwww)\.|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


class Source(NamedTuple):
    outlet: str
    title: str
    day: str
    link: str | None


def render_digest(run: RunFolder, count: int, is_markdown: bool) -> tuple[str, int]:
    """The page, and how many stories it has."""
    stories = top_stories(run, count)
    clusters = rows_of(run, run.stories, [story["cluster_id"] for story in stories], ["cluster_id", "documents"])
    by_id = {story["cluster_id"]: story for story in stories}
    for cluster in clusters:
        story = by_id[cluster["cluster_id"]]
        story |= _sourced(story, [Document(**document) for document in cluster["documents"]])
    environment = jinja2.Environment(autoescape=not is_markdown, trim_blocks=True, lstrip_blocks=True)
    environment.filters["plain"] = lambda text: _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))
    template = (files(__package__) / ("digest.md" if is_markdown else "digest.html")).read_text("utf-8")
    shown = [story | {"facts": facts_of(story)} for story in stories if "sources" in story]
    day = max((story["last_date"][:10] for story in shown if story["last_date"]), default="")
    return environment.from_string(template).render(stories=shown, day=day, is_continued=run.has("seen")), len(shown)


def _sourced(story: Row, documents: list[Document]) -> dict[str, Any]:
    """Number the sources as the sentences cite them. A summary that is all new is told only once."""
    by_id = {document.doc_id: document for document in documents}
    new = {sentence["text"] for sentence in story["update"]}
    is_all_new = all(each["text"] in new for each in story["sentences"])
    parts = {"update": story["update"], "sentences": [] if is_all_new else story["sentences"]}
    parts["conflicts"] = [conflict["other"] for conflict in story["conflicts"]]
    cited = dict.fromkeys(each["doc_id"] for part in parts.values() for each in part if each["doc_id"] in by_id)
    listed = [*cited, *[doc_id for doc_id in by_id if doc_id not in cited][:_UNCITED_SOURCES]]
    numbers = {doc_id: number for number, doc_id in enumerate(listed, 1)}

    def passages(sentences: list[Row]) -> list[tuple[str | None, str, int | None]]:
        """Day, text and source. A run of sentences from one source cites it once, at its end."""
        following = [each["doc_id"] for each in sentences[1:]] + [None]
        return [
            (
                day,
                each["text"][:1].upper() + each["text"][1:],
                numbers.get(each["doc_id"]) if each["doc_id"] != after else None,
            )
            for (day, each), after in zip(with_days(sentences), following, strict=False)
        ]

    return {name: passages(part) for name, part in parts.items()} | {
        "sources": [_source(by_id[doc_id]) for doc_id in listed],
        "unlisted": len(by_id) - len(listed),
    }


def _source(document: Document) -> Source:
    url = (document.url or "").strip()
    link = quote(url, safe="%/:?#@!$&+,;=") if _WEB_ADDRESS.fullmatch(url) else None
    outlet = document.source or (outlet_of(document) if link else None) or document.doc_id
    return Source(outlet, without_outlet(document), document.day or "", link)
