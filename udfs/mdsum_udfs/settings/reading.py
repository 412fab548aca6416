import codecs
from dataclasses import dataclass

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings.option import Section, option


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(Section):
    """Input"""

    encoding: str = option("utf-8", "encoding of text, CSV and JSON files")
    id_column: str | None = option(None, "column of cluster ids")
    documents_column: str | None = option(None, "column of each cluster's documents")
    summary_column: str | None = option(None, "column of reference summaries")
    text_column: str | None = option(None, "column of article texts")
    doc_id_column: str | None = option(None, "column of article ids")
    title_column: str | None = option(None, "column of article titles")
    date_column: str | None = option(None, "column of article dates")
    url_column: str | None = option(None, "column of article URLs")
    source_column: str | None = option(None, "column of outlet names")
    day_first: bool | None = option(None, "whether a date such as 03/04/2021 starts with the day")

    def check(self) -> None:
        try:
            codecs.lookup(self.encoding)
        except LookupError:
            raise UsageError(f"--encoding cannot be {self.encoding!r}: no such encoding") from None
