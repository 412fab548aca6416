"""The argument parser, and its help: the everyday options on one screen, or all of them by section."""

import argparse
import textwrap
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NoReturn

from mdsum_spark.cli.commands import COMMANDS
from mdsum_spark.cli.terminal import page_width, table
from mdsum_udfs.core.errors import UsageError

_PURPOSE = "Clean corpora and sourced summaries from news archives, on Spark."


class Parser(argparse.ArgumentParser):
    """`everyday` are the options that `--help` shows, besides the required ones. With None it shows all."""

    def __init__(self, *, everyday: Collection[str] | None = None, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self.everyday = everyday
        self.add_argument("--help-all", action=_HelpAll, nargs=0, default=argparse.SUPPRESS, help=argparse.SUPPRESS)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")

    def format_help(self) -> str:
        sections = self._sections()
        actions = [action for section in sections.values() for action in section]
        needed = [action for action in actions if action.required or not action.option_strings]
        usage = " ".join([f"usage: {self.prog}", *map(_usage, needed), "[options]"])
        parts = [f"{usage}\n{textwrap.fill(self.description or '', page_width())}".rstrip()]
        if self.everyday is None:
            parts += [
                table(_rows(section), title=title, is_help=True) for title, section in sections.items() if section
            ]
        else:
            by_flag = {flag: action for action in actions for flag in action.option_strings}
            shown = [*needed, *(by_flag[flag] for flag in self.everyday if flag in by_flag)]
            rest = ("--help-all", f"{len(actions) - len(shown)} more options")
            parts.append(table([*_rows(shown), rest], is_help=True))
        return "\n\n".join(parts) + "\n"

    def _sections(self) -> dict[str, list[argparse.Action]]:
        collector, usual = _Collector(self.prog), self.formatter_class
        self.formatter_class = lambda prog, **_: collector
        super().format_help()
        self.formatter_class = usual
        return collector.sections


def overview() -> str:
    """What `mdsum --help` prints."""
    kinds = dict.fromkeys(command.kind for command in COMMANDS.values())
    width = max(map(len, COMMANDS))
    rows = {kind: [(name.ljust(width), c.purpose) for name, c in COMMANDS.items() if c.kind == kind] for kind in kinds}
    tables = (table(rows[kind], title=kind, is_help=True) for kind in kinds)
    ending = "mdsum COMMAND --help shows a command's options, and mdsum --version the version."
    return "\n\n".join([f"usage: mdsum COMMAND [options]\n{_PURPOSE}", *tables, ending])


class _HelpAll(argparse.Action):
    def __call__(self, parser: Any, *_: Any) -> None:
        parser.everyday = None
        parser.print_help()
        parser.exit()


class _Collector(argparse.HelpFormatter):
    """A parser hands its arguments to nothing but a formatter."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog)
        self.sections: dict[str, list[argparse.Action]] = {}

    def start_section(self, heading: str | None) -> None:
        super().start_section(heading)
        heading = heading or ""
        self._current = self.sections.setdefault(heading[:1].upper() + heading[1:], [])

    def add_arguments(self, actions: Iterable[argparse.Action]) -> None:
        self._current += [each for each in actions if each.help != argparse.SUPPRESS and each.dest != "help"]


def _rows(actions: Iterable[argparse.Action]) -> Iterator[tuple[str, str]]:
    for action in actions:
        if action.nargs == argparse.PARSER and isinstance(action.choices, dict):
            yield from ((name, parser.description) for name, parser in action.choices.items())
            continue
        is_switch = isinstance(action, argparse.BooleanOptionalAction)
        flags = f"--[no-]{action.option_strings[0][2:]}" if is_switch else ", ".join(action.option_strings)
        choices = " | ".join(map(str, action.choices or ()))
        description = (action.help or "").replace("%%", "%")
        yield f"{flags} {_value(action)}".strip(), ": ".join(filter(None, (description, choices)))


def _usage(action: argparse.Action) -> str:
    shown = " ".join([*action.option_strings[:1], _value(action)])
    return shown if action.required else f"[{shown}]"


def _value(action: argparse.Action) -> str:
    return "" if action.nargs == 0 else f"{action.metavar or action.dest.upper()}{'...' * (action.nargs == '+')}"
