from dataclasses import dataclass
from typing import Literal

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings.option import Section, option

SentenceType = Literal["main", "elaboration", "background", "prospective", "opinion"]
Clue = Literal["question", "heading", "frequency", "position"]

# The methods that heed questions and a summary type.
STEERED_METHODS = ("coverage", "paragraph-clusters")


@dataclass(frozen=True, kw_only=True)
class ParagraphOptions(Section):
    """Sentence types, and the paragraph-clusters method"""

    summary_type: SentenceType | None = option(
        None, "the kind of sentence to prefer, with coverage or paragraph-clusters"
    )
    paragraph_vectors: Literal["raw", "normalized"] = option("raw", "term frequencies as counted, or at unit length")
    paragraph_distance: Literal["euclidean", "cosine"] = option("euclidean", "the distance between paragraphs")
    paragraph_linkage: Literal["ward", "complete", "average", "none"] = option(
        "ward", "how paragraphs are clustered; with none, each is a cluster"
    )
    cluster_factor: float | None = option(
        None, "paragraph clusters for each sentence wanted (1.5 under 8 sentences, else 1)", minimum=0.1, maximum=100
    )
    sentences_per_cluster: int = option(1, "sentences taken from each paragraph cluster", minimum=1, maximum=2)
    clues: tuple[Clue, ...] = option(("question", "heading", "frequency"), "what weighs a sentence in its cluster")
    type_filter: bool = option(False, "take a cluster's second sentence only if it adds an opinion or a prospect")

    def check(self) -> None:
        method = getattr(self, "method", "coverage")
        if self.summary_type and method not in STEERED_METHODS:
            raise UsageError(f"--summary-type works with coverage and paragraph-clusters, not with {method}")


@dataclass(frozen=True, kw_only=True)
class ExtractOptions(Section):
    """Evaluation against extracts and answers"""

    extracts: str | None = option(
        None, "table of the sentences that a good extract holds: id, sentence, [fact, set]", is_path=True
    )
    answers: str | None = option(None, "table of the answers that a responsive summary holds: id, answer", is_path=True)
