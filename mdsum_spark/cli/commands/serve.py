"""`mdsum serve`: a run in the browser, with no JVM."""

import contextlib
import os
from argparse import ArgumentParser, Namespace

from mdsum_spark.explorer.explorer import Explorer
from mdsum_spark.explorer.server import DEFAULT_PORT, ExplorerServer
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.settings import Settings

SECTIONS = ()


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="OUT", help="a finished run")
    parser.add_argument("--port", type=int, help=f"on 127.0.0.1 (default: {DEFAULT_PORT}, or the next free one)")


def main(arguments: Namespace, settings: Settings) -> None:
    # A click in the page must never start a download.
    os.environ["HF_HUB_OFFLINE"] = "1"
    explorer = Explorer(RunFolder(arguments.run))
    with (
        ExplorerServer(explorer, arguments.port) as server,
        explorer.preparing(),
        contextlib.suppress(KeyboardInterrupt),
    ):
        print(f"Open {server.url} (Ctrl-C stops)", flush=True)
        server.serve_forever()
