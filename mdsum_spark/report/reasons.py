"""Each reason for leaving something out, in words for someone who has not read the manual."""

from mdsum_udfs.core.user_code import RULE_FAILED

_KEPT = "It stays in the corpus."
# A short name, and what it means.
REASONS = {
    "empty": ("Empty", "It has no words."),
    "duplicate": ("Exact copy", "The same text stands earlier in this story."),
    "near_duplicate": ("Near copy", "Another article of this story says all that it says."),
    "superseded": ("Older version", "Its outlet replaced it with a later version."),
    "duplicate_across_clusters": ("In other stories", "The same text stands in other stories."),
    "scraping_error": ("Scraping error", "It is on the list of scraping errors."),
    "denied": ("Denied", "The boilerplate table denies it."),
    "template": ("Template page", "Pages in unrelated stories share its wording."),
    "page_notice": ("Site notice", "It is a notice from a web site, and no article."),
    "single_sentence": (
        "Stray line",
        "It is a stray line or a headline that its story repeats; by the paper's rules, one sentence.",
    ),
    "off_topic": ("Off topic", "It has little in common with the rest of its story."),
    "identical_pair": ("Identical pair", "The story's two articles mean the same."),
    "dissimilar_pair": ("Unrelated pair", "The story's two articles have little in common."),
    "too_few_documents": ("Too few articles", "Too few articles were left in its story."),
    RULE_FAILED: ("Rule failed", "A rule of your own raised an error on this story, so none of it was kept."),
    "cut": ("Boilerplate", "This passage recurs in unrelated stories. The rest of the article was kept."),
    "cut_denied": ("Denied", "The boilerplate table denies this passage. The rest of the article was kept."),
    "left_out_off_topic": ("Off topic", f"It has too little in common with the story to be quoted. {_KEPT}"),
    "left_out_another_event": ("Another event", f"It seems to report a similar event, and not this one. {_KEPT}"),
    "left_out_superseded": ("Out of date", f"A later article tells this differently. {_KEPT}"),
    "no_summary_empty": ("Nothing to quote", "No sentence was fit to pick, or none fits the length."),
    "no_summary_removed": ("Removed", "Refinement left too few of its articles."),
    "no_summary_refused": ("Past a limit", "The story is past a limit."),
    "no_summary_failed": ("Failed", "The method raised an error."),
}


def name_of(reason: str) -> str:
    return REASONS[reason][0] if reason in REASONS else reason


def explain(reason: str) -> str:
    return REASONS[reason][1] if reason in REASONS else "A rule of your own gave this reason."
