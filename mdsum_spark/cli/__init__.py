"""The `mdsum` command. `spark-submit jobs/NAME.py` comes through here too."""

import difflib
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from mdsum_spark import __version__
from mdsum_spark.cli.commands import COMMANDS
from mdsum_spark.cli.parser import Parser, overview
from mdsum_spark.cli.terminal import printable
from mdsum_udfs.core.errors import UsageError

# Each of the product's own errors is a UsageError. This is how one from an executor reads, once Spark has wrapped it.
_REMOTE_USAGE_ERROR = re.compile(r"^mdsum_udfs\.[\w.]+Error: (.+)$", re.MULTILINE)
_ANY_CAUSE = re.compile(r"^(?:Caused by: |: )?([\w.]*(?:Error|Exception)\b.*)$", re.MULTILINE)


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
        print(f"mdsum: {printable(cause)}", file=sys.stderr)
        return status


def _run(argv: list[str]) -> int:
    name, *rest = argv or ["--help"]
    if name in ("-h", "--help", "--help-all", "--version"):
        print(__version__ if name == "--version" else overview())
        return 0
    if name not in COMMANDS:
        hint = "".join(f"; did you mean {close}?" for close in difflib.get_close_matches(name, COMMANDS, n=1))
        raise UsageError(f"there is no command {name!r}{hint} (see mdsum --help)")
    # Only the chosen command is imported, which keeps `mdsum --help` quick.
    from mdsum_spark.cli.flags import add_setting_flags, settings_from
    from mdsum_spark.cli.messages import showing_messages

    command = import_module(f"mdsum_spark.cli.commands.{name.replace('-', '_')}")
    _, purpose, everyday = COMMANDS[name]
    parser = Parser(prog=f"mdsum {name}", description=purpose, everyday=everyday.split() if everyday else None)
    parser.set_defaults(command=name)
    command.add_arguments(parser)
    add_setting_flags(parser, command.SECTIONS)
    arguments = parser.parse_args(rest)
    with showing_messages() as messages:
        status = command.main(arguments, settings_from(arguments))
    # A job that lost something writes what it has, and logs an error.
    return status or int(messages.has_errors)


def _explain(error: Exception) -> tuple[int, str]:
    text = str(error)
    if isinstance(error, UsageError):
        return 2, text
    if remote := _REMOTE_USAGE_ERROR.search(text):
        return 2, remote[1]
    deepest = _ANY_CAUSE.findall(text)[-1:] or [f"{type(error).__name__}: {text.strip()}".splitlines()[0]]
    return 1, ". ".join([deepest[0][:500], *getattr(error, "__notes__", ()), "MDSUM_TRACEBACK=1 shows more"])
