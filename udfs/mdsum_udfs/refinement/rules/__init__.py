"""The refinement rules, and the order in which they apply.

A rule is a module with `apply(story, knowledge, settings)`, which returns the texts to remove. One that needs
SBERT is a generator: `vectors = yield texts`.
"""

from collections.abc import Callable

from mdsum_udfs.core.batching import Asking, finished
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.rules import (
    across_clusters,
    cut_boilerplate,
    duplicates,
    empty,
    near_duplicates,
    off_topic,
    pair_similarity,
    scraping_errors,
    single_sentence,
    templates,
    too_few,
    user_rules,
)
from mdsum_udfs.refinement.story import Removal, Story
from mdsum_udfs.settings import Settings

Rule = Callable[[Story, Knowledge, Settings], list[Removal] | Asking[str, list[Removal]]]

RULES: dict[str, tuple[Rule, ...]] = {
    # Huang et al., section 3.1.
    "paper": (
        empty.apply,
        user_rules.apply,
        duplicates.apply,
        across_clusters.apply,
        scraping_errors.apply,
        single_sentence.apply,
        pair_similarity.apply,
        too_few.apply,
    ),
    # Boilerplate goes before texts are compared: a footer that two articles share makes them look alike.
    "safe": (
        empty.apply,
        user_rules.apply,
        scraping_errors.apply,
        templates.apply,
        duplicates.apply,
        cut_boilerplate.apply,
        near_duplicates.apply,
        single_sentence.apply_safely,
        off_topic.apply,
        too_few.apply,
    ),
}


def judge(story: Story, knowledge: Knowledge, settings: Settings) -> Asking[str, Story]:
    """Apply each rule in turn to what the rules before it kept."""
    for rule in RULES[settings.rules]:
        story.remove((yield from finished(rule(story, knowledge, settings))))
    return story
