"""Clean corpora and short, sourced summaries from news archives, on Apache Spark."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.4.0"
__all__ = [
    "Settings",
    "UsageError",
    "aggregate",
    "evaluate",
    "extract",
    "group",
    "open_run",
    "read",
    "refine",
    "rouge",
    "rouge_column",
    "summarize",
    "summarize_articles",
    "summarize_clusters",
]

if TYPE_CHECKING:
    from mdsum_spark.api.frames import group, read, refine, summarize_clusters
    from mdsum_spark.api.in_process import open_run, summarize, summarize_articles
    from mdsum_spark.stages.evaluate import aggregate, evaluate, rouge_column
    from mdsum_udfs.core.errors import UsageError
    from mdsum_udfs.evaluation.rouge import rouge
    from mdsum_udfs.pages import extract
    from mdsum_udfs.settings import Settings

# Imported on first use, so that work in process never pays for pyspark.
_HOMES = {
    "mdsum_spark.api.frames": ("group", "read", "refine", "summarize_clusters"),
    "mdsum_spark.api.in_process": ("open_run", "summarize", "summarize_articles"),
    "mdsum_spark.stages.evaluate": ("aggregate", "evaluate", "rouge_column"),
    "mdsum_udfs.core.errors": ("UsageError",),
    "mdsum_udfs.evaluation.rouge": ("rouge",),
    "mdsum_udfs.pages": ("extract",),
    "mdsum_udfs.settings": ("Settings",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
