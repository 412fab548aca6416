"""A `.txt` file: one article, unless its content shows it to be a table or an export of many."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mdsum_udfs.readers import factiva, multinews, nexis
from mdsum_udfs.readers.csv_files import header_among, read_csv
from mdsum_udfs.readers.json_files import read_json
from mdsum_udfs.readers.source import Entry, Source, check_decoded, open_text, read_whole

MAX_TEXT_CHARACTERS = 32_000_000
_LINES_LOOKED_AT = 5
_LONGEST_HEADER = 2000
_SEPARATED = re.compile(r'\t|[,;|]"?[^\W\d]')


def read_text(source: Source) -> Iterator[Entry]:
    with open_text(source.location, source.encoding, newline=None) as file:
        top = [file.readline(MAX_TEXT_CHARACTERS) for _ in range(_LINES_LOOKED_AT)]
        if multinews.holds_clusters(top[0]):
            return multinews.read_multinews(source)
        if re.fullmatch(r'\{ *".*\}\s*', top[0]):
            return read_json(replace(source, format="jsonl"))
        if _is_table(top, source):
            return read_csv(source)
        text = read_whole(file, MAX_TEXT_CHARACTERS, start="".join(top))
    articles = nexis.articles_in(text) or factiva.articles_in(text)
    return iter(articles or [Entry(1, text, lambda text: {"text": check_decoded(text).strip()} | source.place)])


def _is_table(top: list[str], source: Source) -> bool:
    """Excel saves "Unicode Text" under this suffix. Prose may say "text, date", but puts a space after the comma."""
    found = header_among([line for line in top if len(line) < _LONGEST_HEADER and _SEPARATED.search(line)], source)
    if found is None:
        return False
    (_, separator), cells = found
    is_plainly_header = separator == "\t" or source.count_known(cells) > 1
    return len(cells) > 1 and is_plainly_header and source.is_record(dict.fromkeys(cells, ""))
