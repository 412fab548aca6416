"""The plain sentences that open the report: what came in, what came out, and what needs a look."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from mdsum_spark.report.figures import Score, counted
from mdsum_spark.report.reasons import name_of
from mdsum_spark.report.rejections import Rejections
from mdsum_spark.report.results import Result

_NAMED_FILES = 3
# Past this share of the articles, removing what is no copy more likely points to a wrong column or rule.
_SUSPECT_SHARE = 0.25
_COPIES = ("duplicate", "near_duplicate", "superseded")


class Concern(NamedTuple):
    text: str
    section: str  # the id of the one that has the details


def came_in(record: Mapping[str, Any]) -> str:
    counts = record["counts"]
    if "new_articles" in counts:
        new, seen = counted(counts["new_articles"], "new article"), counts["seen_before"]
        return f"{new} came in, and {seen:,} had been seen before."
    if "documents" not in counts:
        inputs = record["inputs"]
        return f"The input was {', '.join(inputs[:_NAMED_FILES])}{' and more' * (len(inputs) > _NAMED_FILES)}."
    articles, loose = counted(counts["documents"], "article"), counts.get("loose_articles", 0)
    if loose == counts["documents"]:
        return f"{articles} came in, with no stories given."
    return f"{articles} came in, {f'{loose:,} of them loose' if loose else 'already in stories'}."


def came_out(counts: Mapping[str, Any], scores: Sequence[Score], results: Sequence[Result]) -> Iterator[str]:
    stories = counted(counts.get("clusters", 0), "story", "stories")
    if changes := counts.get("stories"):
        kinds = ", ".join(f"{count:,} {change}" for change, count in changes.items())
        yield f"The run holds {counted(counts['documents'], 'article')} in {stories}: {kinds}."
    elif counts.get("clusters"):
        yield f"{'Grouping made' if counts.get('loose_articles') else 'There were'} {stories}."
    if "kept" in counts:
        yield f"Refinement kept {counted(counts['kept'], 'article')} and removed {sum(counts['removed'].values()):,}."
    if "summaries" in counts:
        yield f"Summaries were made for {counted(counts['summaries'].get('ok', 0), 'story', 'stories')}."
    if "learned_from" in counts:
        yield f"A salience model was trained on {counted(counts['learned_from'], 'story', 'stories')}."
    for score in (score for score in scores if score.name == scores[0].name):
        against = f" ({score.against_baseline})" if score.against_baseline else ""
        yield f"{score.name} is {score.mean:.2f}{score.system and f' for {score.system}'}{against}."
    yield from filter(None, (result.finding for result in results))


def concerns(record: Mapping[str, Any], rejections: Rejections) -> Iterator[Concern]:
    counts, files = record["counts"], rejections.whole_file_count
    if files:
        names = ", ".join(name.rpartition("/")[2] for name, _ in rejections.whole_files[:_NAMED_FILES])
        more = " and more" * (files > _NAMED_FILES)
        yield Concern(f"{counted(files, 'file')} could not be read, or not to the end: {names}{more}.", "rejected")
    if losses := other_losses(record, rejections):
        yield Concern(f"Nothing could be read of {losses[0]}{', and more' * (len(losses) > 1)}.", "rejected")
    if records := rejections.by_cause.total():
        where = counted(len(rejections.by_file), "file")
        yield Concern(f"{counted(records, 'record')} in {where} could not be read.", "rejected")
    for name, count in counts.get("unreadable_values", {}).items():
        yield Concern(f"The {name} could not be read in {counted(count, 'record')}.", "stages")
    for reason, count in counts.get("removed", {}).items():
        if reason not in _COPIES and count > _SUSPECT_SHARE * counts["documents"]:
            share = count / counts["documents"]
            yield Concern(f"{share:.0%} of the articles were removed for one reason: {name_of(reason)}.", "removals")
    if lacking := sum(count for status, count in counts.get("summaries", {}).items() if status != "ok"):
        yield Concern(f"{counted(lacking, 'story has', 'stories have')} no summary.", "unsummarized")
    for kind in ("empty", "missing"):
        if count := counts.get(f"{kind}_predictions"):
            yield Concern(f"{counted(count, 'prediction was', 'predictions were')} {kind}, and scored 0.", "scores")


def other_losses(record: Mapping[str, Any], rejections: Rejections) -> list[str]:
    """Inputs of which nothing could be read, and which are not among the whole files that are named."""
    named = {f"{name}: {cause}" for name, cause in rejections.whole_files}
    return [loss for loss in record.get("losses") or () if loss not in named]
