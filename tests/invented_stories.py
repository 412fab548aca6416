"""Articles made of invented words, so that a test controls exactly what two texts share."""

import random

from mdsum_udfs.core.cluster import document_id

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_FUNCTION_WORDS = ["the", "of", "and", "that", "with", "in", "was"]

FOOTER = "Sign up for the Harbour Gazette newsletter to receive our latest stories in your inbox."
PLAIN_FOOTER = "The Harbour Gazette is owned by a trust of local families, and has been independent since 1888."


def article(topic, version=0, sentences=10):
    """Versions of a topic share their vocabulary and no sentence. Topics share only function words."""
    names = random.Random(f"topic {topic}")
    vocabulary = ["".join(names.choices(_SYLLABLES, k=3)) for _ in range(40)]
    rng = random.Random(f"{topic} {version}")

    def sentence():
        words = (f"{rng.choice(_FUNCTION_WORDS)} {rng.choice(vocabulary)} {rng.choice(vocabulary)}" for _ in range(5))
        return " ".join(words).capitalize() + "."

    return "\n\n".join(sentence() for _ in range(sentences))


def paywall(number):
    """A template that has no page furniture in it, with a name and a date filled in."""
    name, month = article(f"name {number}").split()[1].title(), ["March", "May", "June", "July"][number % 4]
    return (
        f"Dear {name}, good journalism costs money to make. We depend on people who pay a little each month. "
        f"The offer ends on {number + 1} {month}, so do not wait too long. It can be cancelled at any time."
    )


def story(name, *texts, split=None):
    documents = [{"doc_id": document_id(name, position), "text": text} for position, text in enumerate(texts)]
    return {"cluster_id": name, "documents": documents, "summaries": [f"About {name}."], "split": split}


def tangle(seed=0):
    """A long path, a star, small random groups and a loop, on ids that span all 64 bits."""
    rng = random.Random(seed)
    ids = [rng.getrandbits(64) - 2**63 for _ in range(400)]
    path = list(zip(sorted(ids[:100]), sorted(ids[:100])[1:], strict=False))
    star = [(ids[100], leaf) for leaf in ids[101:150]]
    return path + star + [tuple(rng.sample(ids[151:], 2)) for _ in range(110)] + [(ids[150], ids[150])]
