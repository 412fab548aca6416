"""What reading met besides records. Each task keeps a tally, and the driver adds them up."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import msgspec

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.readers import NO_RECORDS
from mdsum_udfs.readers.formats import WEB_PAGES
from mdsum_udfs.readers.source import UNDECODED, Source

_POOLED = "\0"  # starts a subject that is no file's name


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

    def counted(self, records: Iterable[dict[str, Any]], file: Source) -> Iterator[dict[str, Any]]:
        """Pass on the records of `file`, which may be a member of an archive, and count them."""
        own, total = Tally(), 0
        for record in records:
            total += 1
            if record["kind"] == "rejected":
                own._note_rejection(record, file)
            else:
                own.add("read", "")
                own.add("beyond ASCII", "", count=not record["is_ascii"])
                self.note_unread(record, file.name)
            yield record
        # Files of one record each are judged together, as the rows of a table are.
        is_table = (total > 1 or file.stripes > 1) and file.format not in WEB_PAGES
        for (topic, _), count in own.counts.items():
            example = own.examples.get((topic, ""))
            self.add(f"{topic} of input", file.given_as, example, count)
            self.add(topic, file.name if is_table else _POOLED + file.given_as, example, count)

    def note_unread(self, record: Mapping[str, Any], place: str) -> None:
        for name, value in record["unread"]:
            self.add("unread", name, f"{value!r} in {place}")

    def _note_rejection(self, record: Mapping[str, Any], file: Source) -> None:
        cause = f"{file.name}: {record['reason']}"
        if UNDECODED in record["reason"] and file.format not in (*WEB_PAGES, "parquet", "arrow"):
            self.add("undecoded", "", cause)
        # A page with no article, like an empty file, holds no news to lose.
        if record["reason"] != NO_RECORDS and not (file.format in WEB_PAGES and record["row"]):
            self.add("refused", "", cause)

    def of(self, topic: str) -> dict[str, int]:
        return {subject: count for (each, subject), count in sorted(self.counts.items()) if each == topic}

    def check_encodings(self) -> None:
        """A few invalid rows among valid accents are damage. More than that is a file in another encoding."""
        for pool, count in self.of("undecoded").items():
            if count > self.counts["beyond ASCII", pool]:
                raise UsageError(self.examples["undecoded", pool])

    def losses(self) -> list[str]:
        """The cause for each input of which nothing could be read, and for each table of which no row could."""
        lost = (
            self.examples[f"refused{scope}", subject]
            for scope in ("", " of input")
            for subject in self.of(f"refused{scope}")
            if not self.counts[f"read{scope}", subject] and not subject.startswith(_POOLED)
        )
        return sorted(set(lost))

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
