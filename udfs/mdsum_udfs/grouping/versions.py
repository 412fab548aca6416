"""Whether a changed article at a known address is a new version of the one that stood there."""

from collections.abc import Iterator

import pyarrow as pa

from mdsum_udfs.core.cluster import Document
from mdsum_udfs.dedup.facts import Report, compare
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.language_guess import guess_language

# Some addresses show another article every day. A version keeps this share of the earlier one's content words.
_LEAST_KEPT = 0.4


def is_version(earlier: Document, later: Document, settings: Settings) -> bool:
    language = later.language or settings.language or guess_language([later.text])
    first, second = Report(earlier, language), Report(later, language)
    content = first.words - get_language(language).stop_words
    return len(content & second.words) >= _LEAST_KEPT * len(content) and compare(first, second).is_one_report


def keep_versions(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    """The rows whose article `later` is a version of their article `earlier`."""
    for batch in batches:
        pairs = zip(batch["earlier"].to_pylist(), batch["later"].to_pylist(), strict=True)
        verdicts = [is_version(Document(**earlier), Document(**later), settings) for earlier, later in pairs]
        yield batch.filter(pa.array(verdicts, pa.bool_()))
