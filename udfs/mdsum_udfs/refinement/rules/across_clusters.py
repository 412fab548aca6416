"""Every copy of a text that stands in several clusters, which the paper takes for a scraping error."""

from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Removal, Story
from mdsum_udfs.settings import Settings


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> list[Removal]:
    return [Removal(text, "duplicate_across_clusters", text.repeat.clusters) for text in story.texts if text.repeat]
