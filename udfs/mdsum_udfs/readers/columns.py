"""Which column of a row holds which field, by its usual names or by the one that the user gave."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

from mdsum_udfs.readers.source import column_key
from mdsum_udfs.readers.values import is_filled
from mdsum_udfs.settings import Settings

Path = tuple[str, ...]  # the name of a column, and of the fields inside it

# For each field, the option that names its column, and the names that it is otherwise known by, likeliest first.
_COLUMNS = {
    "cluster_id": ("id_column", "cluster_id story_id cluster"),
    "id": (None, "id"),  # of a record that is a cluster
    "documents": ("documents_column", "documents document articles"),
    "summaries": ("summary_column", "summaries summary references reference"),
    "text": (
        "text_column",
        """text maintext body_text body content article full_text article_text article_body plain_text content_text
        content_html content:encoded content.rendered""",
    ),
    "teaser": (None, "description"),  # stands in where a news API has no text
    "doc_id": ("doc_id_column", "doc_id document_id article_id id uuid guid"),
    "title": ("title_column", "title headline web_title article_title title.rendered headline.main"),
    "date": (
        "date_column",
        """date date_publish published published_at publish_date pub_date published_date publication_date date_published
        web_publication_date publishing_date published_time publish_time publication_time pub_time published_on
        published_utc first_published_at article_date posted_at date_posted post_date date_time_pub date_time timestamp
        time created_at created created_utc date_created seen_date""",
    ),
    "updated": (
        None,
        """updated updated_at modified modified_at date_modify date_modified last_modified last_updated modified_date
        modified_time updated_date date_updated""",
    ),
    "url": ("url_column", "url web_url article_url link permalink canonical_url"),
    "source": (
        "source_column",
        """source source.name source.title source_domain outlet publication publisher publisher.name publication_name
        newspaper news_outlet news_source media_name media_outlet site_name site domain""",
    ),
    "query": (None, "query questions question"),
    "language": (None, "language lang language_code"),
    "split": (None, "split"),
    "outlets": (None, "outlets"),
}
_OF_AN_ARTICLE = ("text", "doc_id", "title", "date", "updated", "url", "source", "language")
# Records that hold an article's fields in the Guardian's API, Webz, Elasticsearch and datatrove.
_METADATA = ("thread", "meta", "metadata")
_ENVELOPES = ("fields", "_source", *_METADATA)
_LAYOUTS_REMEMBERED = 256


class Columns:
    def __init__(self, settings: Settings) -> None:
        self.named = {option: name for option, _ in _COLUMNS.values() if option and (name := getattr(settings, option))}
        self._given = {
            field: column_key(self.named[name]) for field, (name, _) in _COLUMNS.items() if name in self.named
        }
        self._usual = {
            field: [key for key in map(column_key, names.split()) if key not in self._given.values()]
            for field, (_, names) in _COLUMNS.items()
        }
        self.known = frozenset(self._given.values()).union(*self._usual.values())
        self._layout = functools.lru_cache(_LAYOUTS_REMEMBERED)(self._find_layout)

    def cells(self, row: Mapping[str, Any]) -> "Cells":
        values = dict(leaves(row))
        return Cells(row, values, self._layout(tuple(values)))

    def is_named(self, field: str) -> bool:
        return field in self._given

    def is_record(self, row: Mapping[str, Any]) -> bool:
        cells = self.cells(row)
        return cells.has("documents") or any(not isinstance(text, list) for _, text in cells.all("text"))

    def _find_layout(self, paths: tuple[Path, ...]) -> dict[str, list[Path]]:
        by_key: dict[str, list[Path]] = {}
        inner: dict[str, list[Path]] = {}
        # Of `id` and `_id`, the first is the user's own.
        for path in sorted(paths, key=lambda path: (len(path), path[-1].startswith("_"))):
            by_key.setdefault(column_key("".join(path)), []).append(path)
            if len(path) > 1 and path[0] in _ENVELOPES:
                inner.setdefault(column_key("".join(path[1:])), []).append(path)
        layout = {}
        for field, keys in self._usual.items():
            # A reader of pages or feeds makes up its own columns, so the usual names count where a named one is absent.
            named = paths_named(self._given[field], paths)[:1] if field in self._given else []
            indexes = (by_key, inner) if field in _OF_AN_ARTICLE else (by_key,)
            found = [path for index in indexes for key in keys for path in index.get(key, ())]
            layout[field] = named or [path for path in found if field != "text" or path[0] not in _METADATA]
        return layout


class Cells:
    """One row, by field. It notes which columns were taken, so that the others can travel on."""

    def __init__(self, row: Mapping[str, Any], values: dict[Path, Any], layout: dict[str, list[Path]]) -> None:
        self.row, self._values, self._layout = row, values, layout
        self.taken: dict[Path, str | None] = {}  # the field that each gave; None for one that was empty

    def has(self, field: str) -> bool:
        return bool(self._layout[field])

    def all(self, field: str) -> Iterator[tuple[Path, Any]]:
        return ((path, self._values[path]) for path in self._layout[field])

    def filled(self, field: str) -> Iterator[tuple[Path, Any]]:
        """The columns that could give the field, likeliest first."""
        for path in self._layout[field]:
            if path not in self.taken:
                if is_filled(value := self._values[path]):
                    yield path, value
                else:
                    self.taken[path] = None

    def take(self, field: str) -> Any:
        for path, value in self.filled(field):
            self.taken[path] = field
            return value
        return None

    def rest(self) -> dict[str, Any]:
        return {} if len(self.taken) == len(self._values) else self._untaken(self.row, ())

    def _untaken(self, record: Mapping[str, Any], place: Path) -> dict[str, Any]:
        rest = {}
        for name, value in record.items():
            path = (*place, str(name))
            if path in self._values:
                if path not in self.taken:
                    rest[str(name)] = value
            elif inside := self._untaken(value, path):
                rest[str(name)] = inside
        return rest


def leaves(record: Mapping[str, Any], place: Path = ()) -> Iterator[tuple[Path, Any]]:
    for name, value in record.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, (*place, str(name)))
        else:
            yield (*place, str(name)), value


def paths_named(key: str, paths: tuple[Path, ...]) -> list[Path]:
    """Those that a user's name fits: as a whole path, as an outlet's record with a `name`, or as the end of a path."""
    ends = {path: [column_key("".join(path[start:])) for start in range(len(path))] for path in sorted(paths, key=len)}
    return (
        [path for path in ends if ends[path][0] == key]
        or [path for path in ends if path[-1] == "name" and ends[path][0] == f"{key}name"]
        or [path for path in ends if key in ends[path]]
    )
