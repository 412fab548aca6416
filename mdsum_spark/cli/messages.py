"""Shows what a job logs on standard error. Progress is a live bar on a terminal, and an occasional line in a file."""

import contextlib
import logging
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from mdsum_spark.cli.terminal import printable

if TYPE_CHECKING:
    from mdsum_spark.runs.progress import Status

_BAR_WIDTH = 24
# Often enough to show that a job lives, and seldom enough to keep a day's log short.
_SECONDS_BETWEEN_LINES = 30


@contextlib.contextmanager
def showing_messages() -> Iterator["Messages"]:
    logger, handler = logging.getLogger("mdsum_spark"), Messages()
    before = logger.level, logger.propagate
    logger.setLevel(logging.DEBUG)
    logger.propagate = False
    logger.addHandler(handler)
    try:
        yield handler
    finally:
        handler.show(None)
        logger.removeHandler(handler)
        logger.setLevel(before[0])
        logger.propagate = before[1]


class Messages(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._console = Console(stderr=True, force_terminal=sys.stderr.isatty(), force_jupyter=False)
        self.has_errors = False
        self._live: Live | None = None
        self._line_due: float = _SECONDS_BETWEEN_LINES

    def emit(self, record: logging.LogRecord) -> None:
        if hasattr(record, "status"):
            self.show(record.status)
        elif record.levelno >= logging.ERROR:
            self.has_errors = True
            self._say(f"mdsum: {record.getMessage()}")
        else:
            self._say(record.getMessage())

    def show(self, status: "Status | None") -> None:
        if status is None:
            if self._live:
                self._live.stop()
            self._live, self._line_due = None, _SECONDS_BETWEEN_LINES
        elif self._console.is_interactive:
            self._draw(status)
        elif status.elapsed >= self._line_due:
            self._line_due = status.elapsed + _SECONDS_BETWEEN_LINES
            self._say(str(status))

    def _draw(self, status: "Status") -> None:
        line = Table.grid(padding=(0, 1))
        bar = ProgressBar(total=1, completed=status.share, width=_BAR_WIDTH)
        line.add_row(Text(f"{status.stage:<10}"), bar, Text(f"{status.share:4.0%}  {status.times}"))
        if self._live is None:
            self._live = Live(console=self._console, auto_refresh=False, transient=True, redirect_stdout=False)
            self._live.start()
        self._live.update(line, refresh=True)

    def _say(self, message: str) -> None:
        self._console.print(Text(printable(message)), soft_wrap=True)
