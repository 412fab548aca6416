"""What reading met besides records. Each task keeps a tally, and the driver adds them up."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import msgspec

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.readers import NO_RECORDS
from mdsum_udfs.readers.formats import ONE_ARTICLE, TABLES, WEB_PAGES
from mdsum_udfs.readers.source import UNDECODED, Source


@dataclass
class Tally:
    """Counts by topic and subject, each with its first example. It grows with the files, never with their rows."""

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    examples: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, topic: str, subject: str, example: str | None = None, count: int = 1) -> None:
        self.counts[topic, subject] += count
        if example is not None:
            # The least, so that it is the same however the files are shared out.
            self.examples[topic, subject] = min(example, self.examples.get((topic, subject), example))

    def note(self, record: Mapping[str, Any], file: Source) -> None:
        """Count a record of `file`, which may be a member of an archive."""
        # Files of one article each are judged together, as the rows of a table are.
        pool = f"{file.given_as}\0" if file.format in ONE_ARTICLE or file.format == "json" else file.name
        if record["kind"] == "rejected":
            self._note_rejection(record, file, pool)
            return
        self.add("read", file.given_as)
        if file.format in TABLES and file.format != "json":
            self.add("rows read", file.name)
        if not all(document["text"].isascii() for document in record["documents"]):
            self.add("beyond ASCII", pool)
        self.note_unread(record, file.name)

    def note_unread(self, record: Mapping[str, Any], place: str) -> None:
        for name, value in record["unread"]:
            self.add("unread", name, f"{value!r} in {place}")

    def _note_rejection(self, record: Mapping[str, Any], file: Source, pool: str) -> None:
        cause = f"{file.name}: {record['reason']}"
        if UNDECODED in record["reason"] and file.format not in (*WEB_PAGES, "parquet", "arrow"):
            self.add("undecoded", pool, cause)
        # A page with no article, like an empty file, holds no news to lose.
        if record["reason"] != NO_RECORDS and not (file.format in WEB_PAGES and record["row"]):
            self.add("refused", file.given_as, cause)
            if file.format in TABLES and file.format != "json" and record["row"]:
                self.add("rows refused", file.name, cause)

    def of(self, topic: str) -> dict[str, int]:
        return {subject: count for (each, subject), count in sorted(self.counts.items()) if each == topic}

    def check_encodings(self) -> None:
        """A few invalid rows among valid accents are damage. More than that is a file in another encoding."""
        for pool, count in self.of("undecoded").items():
            if count > self.counts["beyond ASCII", pool]:
                raise UsageError(self.examples["undecoded", pool])

    def losses(self) -> list[str]:
        """The cause for each input of which nothing could be read, and for each table of which no row could."""
        inputs = [("refused", path) for path in self.of("refused") if not self.counts["read", path]]
        refused = (name for name, count in self.of("rows refused").items() if count > 1)
        tables = [("rows refused", name) for name in refused if not self.counts["rows read", name]]
        return sorted({self.examples[key] for key in (*inputs, *tables)})

    def warnings(self) -> Iterator[str]:
        for name, count in self.of("unread").items():
            example = self.examples["unread", name]
            yield f"{name} unreadable in {count:,} row{'s' * (count > 1)}, and kept in `extra`, such as {example}"

    def encode(self) -> str:
        return msgspec.json.encode(
            [(*key, self.examples.get(key), count) for key, count in self.counts.items()]
        ).decode()

    @classmethod
    def sum(cls, encoded: list[str]) -> Self:
        total = cls()
        for text in encoded:
            for entry in msgspec.json.decode(text):
                total.add(*entry)
        return total
