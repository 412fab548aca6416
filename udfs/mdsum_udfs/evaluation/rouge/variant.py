"""What a mode's name and the other settings come to, and the signature that records it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

from mdsum_udfs.settings import Settings

_USUAL_METRICS = ("rouge1", "rouge2", "rougeL", "rougeLsum", "rougeSU4", "rougeSU")
_UP_TO_FOUR = ("rouge1", "rouge2", "rouge3", "rouge4", *_USUAL_METRICS[2:])
_DUC_2004_BYTES = 665


@dataclass(frozen=True)
class Variant:
    perl: bool
    metrics: tuple[str, ...]
    stem: bool
    exceptions: bool
    best_reference: bool
    sentences: Literal["lines", "split", "resplit"]  # the lines; the lines, split further; or found anew
    word_limit: int | None
    byte_limit: int | None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        perl = settings.rouge != "rouge-score"
        usual = _USUAL_METRICS if settings.rouge in ("rouge-score", "perl") else _UP_TO_FOUR
        exceptions = settings.wordnet_exceptions
        byte_limit = settings.rouge_bytes
        if settings.rouge == "duc-2004" and not (settings.rouge_words or byte_limit):
            byte_limit = _DUC_2004_BYTES
        return cls(
            perl=perl,
            metrics=tuple(dict.fromkeys(settings.metrics or usual)),
            stem=settings.stem,
            exceptions=settings.stem and (settings.rouge.startswith("duc") if exceptions is None else exceptions),
            best_reference=settings.multi_reference == "best" if settings.multi_reference else not perl,
            sentences="resplit" if settings.split == "sentences" else "split" if settings.split_sentences else "lines",
            word_limit=settings.rouge_words,
            byte_limit=byte_limit,
        )

    @property
    def columns(self) -> list[str]:
        return [f"{metric}_{part}" for metric in self.metrics for part in "prf"]

    def signature(self, tokenizers: Iterable[str], reference_counts: Iterable[int], version: str) -> str:
        """Scores are comparable when their signatures are equal."""
        limit = f"{self.word_limit}w" if self.word_limit else f"{self.byte_limit}b" if self.byte_limit else "none"
        counts = sorted(set(map(int, reference_counts)))
        parts = {
            "scorer": "ROUGE-1.5.5" if self.perl else "rouge-score",
            "tokenizer": "+".join(sorted(tokenizers)) or "none",
            "stem": "porter+wordnet" if self.exceptions else "porter" if self.stem else "no",
            "sentences": self.sentences,
            "limit": limit,
            "references": "best" if self.best_reference else "average",
            "nrefs": f"{counts[0]}-{counts[-1]}" if counts[1:] else counts[0] if counts else "unknown",
            "version": version,
        }
        return "|".join(f"{key}:{value}" for key, value in parts.items())
