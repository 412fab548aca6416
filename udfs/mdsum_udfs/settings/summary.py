from dataclasses import dataclass
from typing import Literal

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings.option import Section, option

MethodName = Literal[
    "coverage", "synonym-graph", "paragraph-clusters", "lead", "lexrank", "textrank", "sumbasic", "klsum", "oracle"
]


@dataclass(frozen=True, kw_only=True)
class SummaryOptions(Section):
    """Summaries"""

    method: MethodName = option("coverage", "how sentences are chosen", paper="synonym-graph")
    words: int | None = option(None, "hard limit on a summary's words", minimum=1)
    sentences: int | None = option(None, "sentences in a summary, where the cluster has enough", minimum=1)
    characters: int | None = option(None, "hard limit on a summary's characters", minimum=1)
    query: str | None = option(None, "steers the summary of each cluster that has no query of its own")

    def check(self) -> None:
        if sum(limit is not None for limit in (self.words, self.sentences, self.characters)) > 1:
            raise UsageError("give only one of --words, --sentences and --characters")
