"""Shows which stage runs and how long it has left: one live line on a terminal, occasional lines in a log."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import TypeVar

Step = TypeVar("Step")
_BAR_WIDTH = 24


class Progress:
    def __init__(self, tasks: Callable[[], tuple[int, int]]) -> None:
        self._tasks = tasks
        self._is_live = sys.stderr.isatty()
        self._steps = (0, 1)
        self._since = time.monotonic()
        self.timings: dict[str, float] = {}

    @contextlib.contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = self._since = time.monotonic()
        finished = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(name, started, finished), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()
            if self._is_live:
                self._show("", end="")
        seconds = time.monotonic() - started
        self.timings[name] = round(self.timings.get(name, 0) + seconds, 3)
        self._show(f"{name:<10} done in {seconds:.1f} s", end="\n")

    def steps(self, steps: Sequence[Step]) -> Iterator[Step]:
        """Go through steps of about equal cost, and estimate the time left for all of them."""
        self._since = time.monotonic()
        for done, step in enumerate(steps):
            self._steps = (done, len(steps))
            yield step
        self._steps, self._since = (0, 1), time.monotonic()

    def _watch(self, name: str, started: float, finished: threading.Event) -> None:
        last_done = 0
        while not finished.wait(0.5 if self._is_live else 30):
            try:
                done, total = self._tasks()
            except Exception:
                return  # Spark has died, and the job's own error will say why.
            step, steps = self._steps
            if steps == 1 and done < last_done:
                self._since = time.monotonic()  # a new Spark job, with its own pace
            last_done = done
            share = (step + done / max(total, 1)) / steps
            line = describe(name, share, time.monotonic() - started, time.monotonic() - self._since)
            self._show(line, end="" if self._is_live else "\n")

    def _show(self, line: str, end: str) -> None:
        print(("\r\x1b[K" if self._is_live else "") + line, end=end, file=sys.stderr, flush=True)


def describe(name: str, share: float, elapsed: float, spent_on_share: float) -> str:
    bar = ("#" * round(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, ".")
    left = f", about {timedelta(seconds=round(spent_on_share * (1 - share) / share))} left" if share else ""
    return f"{name:<10} [{bar}] {share:4.0%}  {timedelta(seconds=round(elapsed))}{left}"
