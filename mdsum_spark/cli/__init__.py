"""The `mdsum` command. `spark-submit jobs/NAME.py` comes through here too."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from mdsum_spark import __version__
from mdsum_spark.cli.commands import COMMANDS
from mdsum_udfs.core.errors import UsageError

# Each of the product's own errors is a UsageError. This is how one from an executor reads, once Spark has wrapped it.
_REMOTE_USAGE_ERROR = re.compile(r"^mdsum_udfs\.[\w.]+Error: (.+)$", re.MULTILINE)
_ANY_CAUSE = re.compile(r"^(?:Caused by: |: )?([\w.]*(?:Error|Exception)\b.*)$", re.MULTILINE)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 2 is a mistake in the command or its input, and 1 is any other failure."""
    try:
        return _run(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except Exception as error:
        if os.environ.get("MDSUM_TRACEBACK"):
            raise
        status, cause = _explain(error)
        print(f"mdsum: {cause}", file=sys.stderr)
        return status


def _run(argv: list[str]) -> int:
    parser = _Parser(prog="mdsum", description="Clean corpora and sourced summaries from news archives, on Spark.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    parsers = {
        name: commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        for name, purpose in COMMANDS.items()
    }
    if not argv or argv[0] not in COMMANDS:
        parser.parse_args(argv or ["--help"])
    # Only the chosen command is imported, which keeps `mdsum --help` quick.
    from mdsum_spark.cli.flags import add_setting_flags, settings_from

    command = import_module(f"mdsum_spark.cli.commands.{argv[0].replace('-', '_')}")
    command.add_arguments(parsers[argv[0]])
    add_setting_flags(parsers[argv[0]], command.SECTIONS)
    arguments = parser.parse_args(argv)
    return command.main(arguments, settings_from(arguments)) or 0


def _explain(error: Exception) -> tuple[int, str]:
    text = str(error)
    if isinstance(error, UsageError):
        return 2, text
    if remote := _REMOTE_USAGE_ERROR.search(text):
        return 2, remote[1]
    deepest = _ANY_CAUSE.findall(text)[-1:] or [f"{type(error).__name__}: {text.strip()}".splitlines()[0]]
    return 1, ". ".join([deepest[0][:500], *getattr(error, "__notes__", ()), "MDSUM_TRACEBACK=1 shows more"])
