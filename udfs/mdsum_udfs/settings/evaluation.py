import re
from dataclasses import dataclass
from typing import Literal

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings.option import Section, option

RougeMode = Literal["rouge-score", "perl", "multi-news", "duc", "duc-2004"]

METRIC = re.compile(r"rouge(?:(?P<n>[1-9])|L|Lsum|S(?P<unigrams>U)?(?P<gap>\d{1,3})?)")


@dataclass(frozen=True, kw_only=True)
class EvaluationOptions(Section):
    """Evaluation"""

    rouge: RougeMode = option("rouge-score", "the scorer, or ROUGE-1.5.5's flags, to equal")
    metrics: tuple[str, ...] | None = option(
        None, "such as rouge3 or rougeS4; if not given, rouge1, rouge2, rougeL, rougeLsum, rougeSU4 and rougeSU"
    )
    stem: bool = option(True, "stem English words for ROUGE")
    rouge_words: int | None = option(None, "score only this many words of each text", minimum=1)
    rouge_bytes: int | None = option(None, "score only this many bytes of each text", minimum=1)
    multi_reference: Literal["best", "average"] | None = option(
        None, "how several references combine; if not given, best for rouge-score and average for ROUGE-1.5.5"
    )
    wordnet_exceptions: bool | None = option(
        None, "have ROUGE-1.5.5's stemmer look up irregular forms; if not given, only the DUC flag sets do"
    )
    split: Literal["lines", "sentences"] | None = option(
        None,
        "rougeLsum's units; if not given, lines for one system, and for several sentences found in one way",
    )
    split_sentences: bool = option(False, "with --split lines, also find the sentences within each line")
    resamples: int = option(1000, "bootstrap samples behind each interval and test", minimum=100, maximum=100_000)

    def check(self) -> None:
        if self.metrics == ():
            raise UsageError("--metrics needs at least one name, such as rouge1")
        for name in self.metrics or ():
            if not METRIC.fullmatch(name):
                raise UsageError(
                    f"--metrics cannot hold {name!r}: choose from rouge1 to rouge9, rougeL, rougeLsum, "
                    "and rougeS or rougeSU with an optional gap, such as rougeSU4"
                )
        if self.rouge_words and self.rouge_bytes:
            raise UsageError("give only one of --rouge-words and --rouge-bytes")
        if self.wordnet_exceptions and self.rouge == "rouge-score":
            raise UsageError("--wordnet-exceptions belongs to ROUGE-1.5.5; add --rouge perl")


@dataclass(frozen=True, kw_only=True)
class PredictionOptions(Section):
    """Predictions"""

    prediction_column: str | None = option(None, "column of predictions")
    sentence_separator: str | None = option(None, "text that stands for a line break, such as <n>")
