"""Builds the WordNet table that ships in the wheel. Needs NLTK and its `wordnet` data.

python scripts/build_lexicon.py
"""

import gzip
import json
from collections import defaultdict
from pathlib import Path

from nltk.corpus import wordnet

from mdsum_udfs.text.language import get_language

DATA = Path(__file__).resolve().parent.parent / "udfs" / "mdsum_udfs" / "data"
PARTS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
FILE_NAMES = {"noun": "noun", "verb": "verb", "adjective": "adj", "adverb": "adv"}


def synonym_sets(tag: str) -> list[str]:
    """Each synset as its lemmas, in lower case, with spaces between."""
    return [" ".join(dict.fromkeys(map(str.lower, synset.lemma_names()))) for synset in wordnet.all_synsets(tag)]


def tagged_counts(tag: str) -> dict[str, int]:
    """How often each lemma stands with this part of speech in WordNet's sense-tagged texts."""
    counts: dict[str, int] = defaultdict(int)
    for synset in wordnet.all_synsets(tag):
        for lemma in synset.lemmas():
            if "_" not in lemma.name() and (count := lemma.count()):
                counts[lemma.name().lower()] += count
    return counts


def irregular_forms(part: str) -> dict[str, list[str]]:
    with wordnet.open(f"{FILE_NAMES[part]}.exc") as lines:
        return {form: bases for form, *bases in map(str.split, lines)}


def instances(*kinds: str) -> list[str]:
    """The names of all that is one of these kinds of thing, in lower case."""
    roots = [wordnet.synset(kind) for kind in kinds]
    classes = [*roots, *(below for root in roots for below in root.closure(lambda synset: synset.hyponyms()))]
    names = (name for kind in classes for each in kind.instance_hyponyms() for name in each.lemma_names())
    return sorted({name.replace("_", " ").lower() for name in names})


def common_stems() -> list[str]:
    """The stems of the words that are written with a small letter."""
    lemmas = {name for synset in wordnet.all_synsets() for name in synset.lemma_names() if name.isalpha()}
    return sorted(set(get_language("en").stems(list(filter(str.islower, lemmas)))))


def save(name: str, table: object) -> None:
    (DATA / name).write_bytes(gzip.compress(json.dumps(table, separators=(",", ":")).encode(), mtime=0))


def main() -> None:
    table = {
        "synsets": {part: synonym_sets(tag) for part, tag in PARTS.items()},
        "counts": {part: tagged_counts(tag) for part, tag in PARTS.items()},
        "irregular": {part: irregular_forms(part) for part in PARTS},
    }
    save("wordnet.json.gz", table)
    regions = instances("country.n.02", "state.n.01")
    save(
        "names.json.gz",
        {"cities": instances("municipality.n.01", "capital.n.03"), "regions": regions, "common": common_stems()},
    )
    (DATA / "WORDNET-LICENSE.txt").write_text(wordnet.license())


if __name__ == "__main__":
    main()
