"""`mdsum serve`: a run in the browser, with no JVM."""

import contextlib
import os
import sys
from argparse import ArgumentParser, Namespace

from mdsum_spark.explorer.explorer import Explorer
from mdsum_spark.explorer.server import ExplorerServer
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.settings import Settings

SECTIONS = ()


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="OUT", help="a finished run")
    parser.add_argument("--port", type=int, default=0, help="on 127.0.0.1 (default: a free one)")


def main(arguments: Namespace, settings: Settings) -> None:
    # A click in the page must never start a download.
    os.environ["HF_HUB_OFFLINE"] = "1"
    run = RunFolder(arguments.run)
    print(f"Reading {run.folder}", file=sys.stderr)
    with ExplorerServer(Explorer(run), arguments.port) as server, contextlib.suppress(KeyboardInterrupt):
        server.explorer.warm_up()
        print(f"Open {server.url} (Ctrl-C stops)", flush=True)
        server.serve_forever()
