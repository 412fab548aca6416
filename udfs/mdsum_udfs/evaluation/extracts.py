"""Reads the extracts and answers that a user gives, from any table format."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from mdsum_udfs.readers import read_table
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.source import BadRecordError
from mdsum_udfs.readers.values import as_label, as_list
from mdsum_udfs.text.words import words

_ID_COLUMNS = ("id", "clusterid")
_SENTENCE_COLUMNS = ("sentence", "sentences", "extract", "extracts")
_ANSWER_COLUMNS = ("answer", "answers")


class _Given(NamedTuple):
    cluster_id: str
    text: str
    fact: str | None
    set: str | None


def read_extracts(path: str, encoding: str = "utf-8") -> dict[str, list[list[list[str]]]]:
    """Each cluster's facts. Rows that share a `fact` are alternatives, unless they share a `set` too."""
    sets: dict[str, dict[str | int, dict[str | int, list[str]]]] = defaultdict(lambda: defaultdict(dict))
    for number, row in enumerate(_read(path, encoding, _SENTENCE_COLUMNS)):
        sets[row.cluster_id][row.fact or number].setdefault(row.set or number, []).append(row.text)
    return {cluster_id: [list(fact.values()) for fact in facts.values()] for cluster_id, facts in sets.items()}


def read_answers(path: str, encoding: str = "utf-8") -> dict[str, list[str]]:
    answers = defaultdict(list)
    for row in _read(path, encoding, _ANSWER_COLUMNS):
        answers[row.cluster_id].append(row.text)
    return dict(answers)


def _read(path: str, encoding: str, text_columns: tuple[str, ...]) -> list[_Given]:
    known = frozenset({*_ID_COLUMNS, *text_columns, "fact", "set", "question"})
    sources = (replace(source, encoding=encoding, columns=known) for source in find_sources([path]))
    rows = [row for each in sources for row in read_table(each, lambda _, cells: list(_parse(cells, text_columns)))]
    return [given for row in rows for given in row]


def _parse(cells: Mapping[str, Any], text_columns: tuple[str, ...]) -> Iterator[_Given]:
    cluster_id = as_label(_cell(cells, _ID_COLUMNS), "id")
    if cluster_id is None:
        raise BadRecordError("the id is empty")
    cell = _cell(cells, text_columns)
    listed = as_list(cell)
    for value in [cell] if listed is None else listed:
        text = as_label(value, text_columns[0]) or ""
        if not words(text):
            raise BadRecordError(f"the {text_columns[0]} {text!r} has no words")
        yield _Given(cluster_id, text, as_label(cells.get("fact"), "fact"), as_label(cells.get("set"), "set"))


def _cell(cells: Mapping[str, Any], names: tuple[str, ...]) -> Any:
    for name in names:
        if name in cells:
            return cells[name]
    raise BadRecordError(f"there is no column {names[0]}; the table has {', '.join(cells)}")
