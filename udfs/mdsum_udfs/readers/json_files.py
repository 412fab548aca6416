"""JSON Lines, and JSON files that hold their records in any wrapping."""

import codecs
import itertools
import json
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from mdsum_udfs.readers.source import (
    MAX_NESTING,
    BadRecordError,
    Entry,
    Source,
    check_decoded,
    check_length,
    column_key,
    compression_of,
    decoded,
    lines_of,
    open_text,
    read_whole,
    refused,
)
from mdsum_udfs.readers.streams import lines_starting_in

# Unlike JSON Lines, such a file is parsed whole, in one worker's memory.
MAX_JSON_CHARACTERS = 500_000_000

_TOO_DEEP = f"JSON nested past the limit of {MAX_NESTING} levels"
_HEAD_BYTES = 64 << 10
# The start of a file with a record a line. Under the suffix `.json`, the first line must be seen to end.
_A_RECORD_A_LINE = {"jsonl": re.compile(rb'\s*\{ *"'), "json": re.compile(rb"\s*\{[^\n\r]*\}\r?\n\s*\{")}
_RESULTS = ("results", "items", "posts", "hits", "records", "entries")
_SPACE = re.compile(r"[\s\ufeff]*")
# `articles` holds a story in WCEP, and a page of search results in NewsAPI and its kin. These keys tell which.
_OF_A_PAGE = {"totalresults", "totalarticles", "totalhits"}
_OF_A_STORY = {"id", "clusterid", "storyid", "summary", "summaries"}


def read_json(source: Source) -> Iterator[Entry]:
    """People give either suffix to either layout, so the first lines decide."""
    is_cut = source.stripes > 1 and _has_a_record_a_line(source)
    if source.stripe and not is_cut:
        return
    if is_cut:
        file = decoded(lines_starting_in(source.location.open(), *source.byte_range), source.encoding, None)
    else:
        file = open_text(source.location, source.encoding, newline=None)
    with file:
        # A line with no end is worth reading past only where the file's size bounds it.
        lines = itertools.filterfalse(str.isspace, lines_of(file, goes_on=not compression_of(source.name)))
        top = list(itertools.islice(lines, 2))
        if top and not is_cut and _is_one_value([line.strip() for line in top], source):
            entries = _whole(read_whole(file, MAX_JSON_CHARACTERS, start="".join(top)), source)
        else:
            entries = (entry for line in itertools.chain(top, lines) for entry in _line(line, source))
        for number, entry in enumerate(entries, 1):
            yield Entry(number, entry.raw, entry.parse)


def _has_a_record_a_line(source: Source) -> bool:
    with source.location.open() as file:
        head = file.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
    return codecs.lookup(source.encoding).name == "utf-8" and _A_RECORD_A_LINE[source.format].match(head) is not None


def _is_one_value(top: list[str], source: Source) -> bool:
    if source.format == "json":
        # A broken first line must not cost the lines below it.
        tellers = top[:1] if top[0].endswith(("[", "{", ",", ":")) else top
        return len(top) == 1 or not any(line.startswith("{") and line.endswith("}") for line in tellers)
    return top[0] in ("[", "{") or re.match(r"\[\s*\{", top[0]) is not None


def _line(line: str, source: Source) -> list[Entry]:
    try:
        found = (_records_in(value, source, is_listed=True) or [value] for value in _values(check_length(line)))
        return [Entry(0, record, _as_record) for records in found for record in records]
    except BadRecordError as error:
        return [refused(0, line, str(error))]


def _whole(text: str, source: Source) -> Iterator[Entry]:
    for value in _values(text):
        records = _records_in(value, source, is_listed=False) or _likeliest_records(value)
        yield from (Entry(0, record, _as_record) for record in records)


def _values(text: str) -> Iterator[Any]:
    """One value, or several in a row, as `jq` prints them. Joined files keep their byte-order marks."""
    start = _after_space(text, 0)
    while True:
        try:
            value, position = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise BadRecordError(_TOO_DEEP) from None
        except ValueError as error:
            check_decoded(text[:4])
            raise BadRecordError(f"invalid JSON: {error}") from None
        # Only now, so that a line of binary rubbish is no sign of another encoding.
        check_decoded(text[start:position])
        _check_depth(value)
        yield value
        if (start := _after_space(text, position)) == len(text):
            return


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _check_depth(value: Any) -> None:
    level: list[Any] = [[value]]
    for _ in range(MAX_NESTING + 1):
        level = [item for holder in level for item in _items(holder) if isinstance(item, dict | list)]
        if not level:
            return
    raise BadRecordError(_TOO_DEEP)


def _items(holder: Any) -> Any:
    return holder.values() if isinstance(holder, dict) else holder


def _records_in(value: Any, source: Source, *, is_listed: bool) -> list[Any]:
    """The records at any depth of `value`. One that `is_listed` stands in a list, or on a line of its own."""
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        found = [_records_in(item, source, is_listed=True) for item in value]
        # A record's neighbours are records too, and must be rejected if they cannot be read.
        pairs = zip(value, found, strict=True)
        return [record for item, own in pairs for record in own or [item]] if any(found) else []
    if not isinstance(value, dict):
        return []
    if not _is_page_of_results(value, is_listed, source):
        if not is_listed and (rows := _rows_of_columns(value, source)):
            return rows
        if source.is_record(value):
            return [value]
        if is_listed and source.count_known(value):
            return []  # an article with no text, whose comments must not pass for articles
    found = [_records_in(item, source, is_listed=False) for item in value.values()]
    lists = [own for item, own in zip(value.values(), found, strict=True) if own and own[0] is not item]
    return list(itertools.chain.from_iterable(lists or found))


def _is_page_of_results(value: dict[str, Any], is_listed: bool, source: Source) -> bool:
    """Such an object is a wrapping, whatever `text` or `body` it has of its own."""
    if not is_listed and any(_starts_with_record(value.get(key), source) for key in _RESULTS):
        return True
    if not isinstance(value.get("articles"), list):
        return False
    keys = set(map(column_key, value))
    return bool(keys & _OF_A_PAGE) or not (is_listed or keys & _OF_A_STORY)


def _starts_with_record(items: Any, source: Source) -> bool:
    return isinstance(items, list) and _holds_objects(items) and source.is_record(items[0])


def _rows_of_columns(value: dict[str, Any], source: Source) -> list[Any]:
    """pandas' `to_json` writes each column as an object, with the rows' numbers as its keys."""
    columns = value.values()
    if source.count_known(value) and all(isinstance(column, dict) and "".join(column).isdigit() for column in columns):
        rows = dict.fromkeys(row for column in columns for row in column)
        return [{name: column.get(row) for name, column in value.items()} for row in rows]
    return []


def _likeliest_records(value: Any) -> list[Any]:
    """Where no column is known, so that the rejection names the columns of the records, and not of their wrapping."""
    level = [value]
    while level:
        if lists := [item for item in level if isinstance(item, list) and (item is value or _holds_objects(item))]:
            return max(lists, key=len)
        level = [item for holder in level if isinstance(holder, dict) for item in holder.values()]
    return [value]


def _holds_objects(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], dict)


def _as_object(pairs: list[tuple[str, Any]]) -> Any:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("a key stands twice in one object")
    return _from_mongo(*pairs[0], record) if len(pairs) == 1 and pairs[0][0].startswith("$") else record


def _from_mongo(tag: str, value: Any, otherwise: Any) -> Any:
    """MongoDB's Extended JSON wraps the types that JSON lacks."""
    try:
        if tag == "$date" and not isinstance(value, str):
            return datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=value)
        if tag in ("$numberLong", "$numberInt", "$numberDouble"):
            return float(value) if tag == "$numberDouble" else int(value)
    except (ValueError, TypeError, OverflowError):
        return otherwise
    return value if tag in ("$oid", "$uuid", "$date", "$numberDecimal") else otherwise


def _as_record(value: Any) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise BadRecordError(f"a record must be a JSON object, not {type(value).__name__}")
    return value


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_as_object)
