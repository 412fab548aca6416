"""The explorer's HTTP server. It listens on loopback, and answers only pages that it served itself."""

import contextlib
import errno
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import PurePath
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import msgspec

from mdsum_spark.explorer.catalogue import Choice
from mdsum_spark.explorer.explorer import Explorer, SummaryRequest
from mdsum_spark.report import read_asset
from mdsum_udfs.core.errors import UsageError

DEFAULT_PORT = 8642

_PORTS_TRIED = 100
_LOOPBACK_NAMES = ("127.0.0.1", "localhost")
_MOST_REQUEST_BYTES = 64 << 10
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_STATIC = {file.name: file for file in (files("mdsum_spark.explorer") / "static").iterdir()}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _Reply(NamedTuple):
    body: bytes
    content_type: str = "application/json"
    status: HTTPStatus = HTTPStatus.OK


class _Lookup(msgspec.Struct):
    id: str = ""
    search: str = ""
    position: int = 0


class ExplorerServer(ThreadingHTTPServer):
    def __init__(self, explorer: Explorer, port: int | None = None) -> None:
        """With no `port`, it takes the first free one from the default on."""
        self.explorer = explorer
        *others, last = range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED) if port is None else [port]
        for each in (*others, last):
            try:
                super().__init__((_LOOPBACK_NAMES[0], each), _Handler)
                return
            except (OSError, OverflowError) as error:
                if each == last or getattr(error, "errno", None) != errno.EADDRINUSE:
                    raise UsageError(f"cannot listen on port {each}: {error}") from None

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK_NAMES[0]}:{self.server_port}/"


class _Handler(BaseHTTPRequestHandler):
    server: ExplorerServer
    timeout = 30

    def do_GET(self) -> None:
        self._respond(self._get)

    def do_POST(self) -> None:
        self._respond(self._post)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal keeps the address in view, and no record of what was searched for."""

    def _get(self) -> _Reply:
        explorer, url = self.server.explorer, urlsplit(self.path)
        name = url.path.removeprefix("/") or "index.html"
        query = dict(parse_qsl(url.query))
        lookup = msgspec.convert(query, _Lookup, strict=False)
        match name:
            case "api/run":
                return _json(explorer.overview())
            case "api/stories":
                return _json(explorer.stories(msgspec.convert(query, Choice, strict=False)))
            case "api/story":
                return _json(explorer.story(lookup.id, lookup.search))
            case "api/remarks":
                return _json(explorer.remarks(lookup.id))
            case "api/copy":
                return _json(explorer.copy_of(lookup.id, lookup.position))
            case "report.html":
                return _Reply(explorer.report().encode(), "text/html")
            case "theme.css":
                return _Reply(read_asset(name).encode(), "text/css")
            case _ if name in _STATIC:
                return _Reply(_STATIC[name].read_bytes(), _TYPES[PurePath(name).suffix])
        return _error(HTTPStatus.NOT_FOUND, "no such page")

    def _post(self) -> _Reply:
        if self.path != "/api/summary":
            return _error(HTTPStatus.NOT_FOUND, "no such page")
        size = self.headers.get("Content-Length", "")
        if not size.isdecimal() or int(size) > _MOST_REQUEST_BYTES:
            return _error(
                HTTPStatus.BAD_REQUEST, f"a request states its length, of at most {_MOST_REQUEST_BYTES:,} bytes"
            )
        request = msgspec.json.decode(self.rfile.read(int(size)), type=SummaryRequest)
        return _json(self.server.explorer.summarize(request))

    def _respond(self, route: Callable[[], _Reply]) -> None:
        try:
            reply = route() if self._is_own_page() else _error(HTTPStatus.FORBIDDEN, f"open {self.server.url}")
        except (UsageError, msgspec.DecodeError) as error:
            reply = _error(HTTPStatus.BAD_REQUEST, str(error))
        except Exception as error:
            reply = _error(HTTPStatus.INTERNAL_SERVER_ERROR, f"{type(error).__name__}: {error}")
        # The page cancels a request that a newer one has replaced.
        with contextlib.suppress(ConnectionError):
            self.send_response(reply.status)
            self.send_header("Content-Type", f"{reply.content_type}; charset=utf-8")
            self.send_header("Content-Length", str(len(reply.body)))
            for header in _HEADERS.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.body)

    def _is_own_page(self) -> bool:
        """Another site could point its own name at loopback, or post to it. Any port will do, for SSH tunnels."""
        host = self.headers.get("Host", "")
        own_origin = f"http://{host}"
        return host.rsplit(":", 1)[0] in _LOOPBACK_NAMES and self.headers.get("Origin", own_origin) == own_origin


def _json(content: Any) -> _Reply:
    return _Reply(msgspec.json.encode(content))


def _error(status: HTTPStatus, message: str) -> _Reply:
    return _json({"error": message})._replace(status=status)
