"""The user's own rules. They come before copies are collapsed, so that a copy that they allow can stay."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mdsum_udfs.core import user_code
from mdsum_udfs.core.cluster import Document
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Removal, Story
from mdsum_udfs.settings import Settings


class Verdicts(NamedTuple):
    reasons: list[str | None]  # for each document; None keeps it
    failure: str | None = None


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> list[Removal]:
    if not settings.rule:
        return []
    reasons, failure = judge_documents([text.document for text in story.texts], settings)
    return [Removal(text, reason, note=failure) for text, reason in zip(story.texts, reasons, strict=True) if reason]


def judge_documents(documents: Sequence[Document], settings: Settings) -> Verdicts:
    """The first reason that a rule gives for each document. A rule that raises fails them all.

    Nothing of that story is kept, because the rule may be all that stands between an article and its publication.
    """
    reasons: list[str | None] = [None] * len(documents)
    for rule in map(user_code.load, settings.rule):
        for place, document in enumerate(documents):
            try:
                reasons[place] = reasons[place] or _reason(rule, document)
            except user_code.FAILURES as error:
                failure = f"{user_code.name_of(rule)} failed on {document.doc_id}: {user_code.failure_of(rule, error)}"
                return Verdicts([user_code.RULE_FAILED] * len(documents), failure)
    return Verdicts(reasons)


def _reason(rule: Callable[..., Any], document: Document) -> str | None:
    reason = rule(document)
    if reason and not isinstance(reason, str):
        raise TypeError(f"the rule returned {reason!r}, and must return a reason as text, or None")
    return reason or None
