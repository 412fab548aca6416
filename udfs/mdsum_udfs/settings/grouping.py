from dataclasses import dataclass

from mdsum_udfs.settings.option import Section, option


@dataclass(frozen=True, kw_only=True)
class GroupingOptions(Section):
    """Grouping articles into stories"""

    story_similarity: float = option(
        0.225, "least average similarity at which articles join; higher gives narrower stories", minimum=0.01, maximum=1
    )
    story_days: int = option(7, "most days that a story goes without an article before it closes", minimum=0)
    story_articles: int = option(1000, "most different texts in a story; a larger one is cut by date", minimum=1)
    sbert_grouping: bool = option(True, "compare articles by SBERT as well as by their words", fast=False)
