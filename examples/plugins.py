"""A method and a rule of your own.

mdsum run examples/news.jsonl -o out/own --method examples.plugins:openings --rule examples.plugins:no_sport
"""


def openings(stories):
    """A method gets a batch of stories, and returns a text for each. This one takes each article's first paragraph."""
    return [
        "\n".join(dict.fromkeys(document.text.strip().partition("\n")[0] for document in story.documents))
        for story in stories
    ]


def no_sport(document):
    """A rule gets an article, and returns the reason to remove it, or None."""
    return "sport" if "/sport/" in (document.url or "") or "Cup" in document.text.split() else None
