"""A `.txt` file: one article, unless its first line shows it to be something else."""

from collections.abc import Iterator

from mdsum_udfs.readers import multinews
from mdsum_udfs.readers.source import Entry, Source, open_text, read_whole

MAX_TEXT_CHARACTERS = 32_000_000


def read_text(source: Source) -> Iterator[Entry]:
    with open_text(source.location, source.encoding, newline=None) as file:
        first = file.readline(MAX_TEXT_CHARACTERS)
        if multinews.holds_clusters(first):
            yield from multinews.read_multinews(source)
            return
        text = first + read_whole(file, MAX_TEXT_CHARACTERS)
    yield Entry(1, text, lambda text: {"text": text.strip()} | source.place)
