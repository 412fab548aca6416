import codecs
from dataclasses import dataclass

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.languages import language_code
from mdsum_udfs.settings.option import Section, option


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(Section):
    """Input"""

    encoding: str = option("utf-8", "encoding of text, CSV and JSON files that have no byte-order mark")
    id_column: str | None = option(None, "column of cluster ids")
    documents_column: str | None = option(None, "column of each cluster's documents")
    summary_column: str | None = option(None, "column of reference summaries")
    text_column: str | None = option(None, "column of article texts; a nested one is named like fields.body")
    doc_id_column: str | None = option(None, "column of article ids")
    title_column: str | None = option(None, "column of article titles")
    date_column: str | None = option(None, "column of article dates")
    url_column: str | None = option(None, "column of article URLs")
    source_column: str | None = option(None, "column of outlet names")
    day_first: bool | None = option(None, "whether a date such as 03/04/2021 starts with the day")
    keep_languages: tuple[str, ...] = option((), "leave out articles that are in none of these languages")

    def check(self) -> None:
        for name in self.keep_languages:
            language_code(name)
        try:
            codecs.lookup(self.encoding)
        except LookupError:
            raise UsageError(f"--encoding cannot be {self.encoding!r}: no such encoding") from None
