"""The explorer's HTTP server. It listens on loopback, and answers only pages that it served itself."""

import contextlib
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Annotated, Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import msgspec

from mdsum_spark.explorer.explorer import Explorer, SummaryRequest
from mdsum_spark.report import read_asset, render_report
from mdsum_udfs.core.errors import UsageError

_LOOPBACK_NAMES = ("127.0.0.1", "localhost")
_MOST_REQUEST_BYTES = 64 << 10
_STATIC = {
    "index.html": "text/html",
    "explorer.css": "text/css",
    "explorer.js": "text/javascript",
    "view.js": "text/javascript",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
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
    page: Annotated[int, msgspec.Meta(ge=0, le=1 << 31)] = 0


class ExplorerServer(ThreadingHTTPServer):
    def __init__(self, explorer: Explorer, port: int = 0) -> None:
        self.explorer = explorer
        try:
            super().__init__((_LOOPBACK_NAMES[0], port), _Handler)
        except (OSError, OverflowError) as error:
            raise UsageError(f"cannot listen on port {port}: {error}") from None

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
        lookup = msgspec.convert(dict(parse_qsl(url.query)), _Lookup, strict=False)
        match name:
            case "api/run":
                return _json(explorer.overview())
            case "api/stories":
                return _json(explorer.index.search(lookup.search, lookup.page))
            case "api/story":
                return _json(explorer.story(lookup.id))
            case "report.html":
                return _Reply(render_report(explorer.run).encode(), "text/html")
            case "theme.css":
                return _Reply(read_asset(name).encode(), "text/css")
            case _ if name in _STATIC:
                return _Reply((files("mdsum_spark.explorer") / "static" / name).read_bytes(), _STATIC[name])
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
