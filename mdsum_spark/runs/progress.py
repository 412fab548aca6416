"""Times a job's stages, and logs how far the running one has come. The command line draws that."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple, TypeVar

Step = TypeVar("Step")
_log = logging.getLogger(__name__)
# Each look is several calls to the JVM.
_SECONDS_BETWEEN_LOOKS = 1


class Status(NamedTuple):
    stage: str
    share: float
    elapsed: float
    spent_on_share: float
    remark: str = ""

    @property
    def times(self) -> str:
        times = str(timedelta(seconds=round(self.elapsed)))
        if self.share:
            times += f", about {timedelta(seconds=round(self.spent_on_share * (1 - self.share) / self.share))} left"
        return "; ".join(filter(None, (times, self.remark)))

    def __str__(self) -> str:
        return f"{self.stage:<10} {self.share:4.0%}  {self.times}"


def report(status: Status | None) -> None:
    """None says that no stage runs any more."""
    _log.debug("%s", status, extra={"status": status})


class Progress:
    def __init__(self, tasks: Callable[[], tuple[int, int]]) -> None:
        self._tasks = tasks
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
            report(None)
        seconds = time.monotonic() - started
        self.timings[name] = round(self.timings.get(name, 0) + seconds, 3)
        _log.info("%-10s done in %.1f s", name, seconds)

    def steps(self, steps: Sequence[Step]) -> Iterator[Step]:
        """Go through steps of about equal cost, and estimate the time left for all of them."""
        self._since = time.monotonic()
        for done, step in enumerate(steps):
            self._steps = (done, len(steps))
            yield step
        self._steps, self._since = (0, 1), time.monotonic()

    def _watch(self, name: str, started: float, finished: threading.Event) -> None:
        last_done = 0
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            try:
                done, total = self._tasks()
            except Exception:
                return  # Spark has died, and the job's own error will say why.
            step, steps = self._steps
            if steps == 1 and done < last_done:
                self._since = time.monotonic()  # a new Spark job, with its own pace
            last_done = done
            share = (step + done / max(total, 1)) / steps
            report(Status(name, share, time.monotonic() - started, time.monotonic() - self._since))
