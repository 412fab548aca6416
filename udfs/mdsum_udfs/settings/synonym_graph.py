from dataclasses import dataclass
from typing import Literal

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings.option import Section, option

PartOfSpeech = Literal["noun", "verb", "adjective"]


@dataclass(frozen=True, kw_only=True)
class SynonymGraphOptions(Section):
    """The synonym-graph method"""

    parts_of_speech: tuple[PartOfSpeech, ...] = option(("noun",), "words whose synonyms link sentences")
    tagger: Literal["wordnet", "nltk"] = option(
        "wordnet", "a word's commonest part of speech in WordNet, or NLTK's tagger, which needs NLTK's data"
    )
    damping: float = option(0.85, "PageRank's damping factor", minimum=0, maximum=0.99)
    clustering: Literal["hierarchical", "kmeans", "none"] = option("hierarchical", "how similar sentences are grouped")
    threshold: float = option(0.9, "cosine similarity at which sentence groups stop merging", minimum=0, maximum=1)

    def check(self) -> None:
        if not self.parts_of_speech:
            raise UsageError("--parts-of-speech needs at least one of noun, verb and adjective")
