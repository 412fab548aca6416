"""Each reason for a removal, in words for someone who has not read the manual."""

from mdsum_udfs.core.user_code import RULE_FAILED

REASONS = {
    "empty": "It has no words.",
    "duplicate": "The same text stands earlier in this story.",
    "near_duplicate": "Another article of this story says all that it says.",
    "superseded": "Its outlet replaced it with a later version.",
    "duplicate_across_clusters": "The same text stands in other stories.",
    "scraping_error": "It is on the list of scraping errors.",
    "denied": "The boilerplate table denies it.",
    "template": "Pages in unrelated stories share its wording.",
    "page_notice": "It is a notice from a web site, and no article.",
    "single_sentence": "It is a stray line or a headline that its story repeats; by the paper's rules, one sentence.",
    "off_topic": "It has little in common with the rest of its story.",
    "another_event": "It tells of another, look-alike event.",
    "identical_pair": "The story's two articles mean the same.",
    "dissimilar_pair": "The story's two articles have little in common.",
    "too_few_documents": "Too few articles were left in its story.",
    RULE_FAILED: "A rule of your own raised an error on this story, so none of it was kept.",
    "cut": "This passage is boilerplate. The rest of the article was kept.",
}


def explain(reason: str) -> str:
    return REASONS.get(reason, "A rule of your own gave this reason.")
