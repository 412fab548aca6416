"""Batches model work across clusters, while each cluster's algorithm reads as straight-line code.

An algorithm that needs a model is a generator: it yields the inputs it wants and is sent one output row for each.
"""

from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeAlias, TypeVar

from numpy.typing import NDArray

Input = TypeVar("Input")
Result = TypeVar("Result")
Asking: TypeAlias = Generator[list[Input], NDArray[Any], Result]


def run_together(
    tasks: Sequence[Asking[Input, Result] | Result], model: Callable[[list[Input]], NDArray[Any]]
) -> list[Result]:
    """Advance all tasks in step, with one model call a round. A task that is no generator is its own result."""
    results: list[Any] = list(tasks)
    replies: dict[int, Any] = {index: None for index, task in enumerate(tasks) if isinstance(task, Generator)}
    while replies:
        inputs: list[Input] = []
        spans = {}
        for index, reply in replies.items():
            try:
                wanted = results[index].send(reply)
            except StopIteration as finished:
                results[index] = finished.value
            else:
                spans[index] = slice(len(inputs), len(inputs) + len(wanted))
                inputs += wanted
        if not spans:
            break
        outputs = model(inputs)
        replies = {index: outputs[span] for index, span in spans.items()}
    return results


def finished(task: Any) -> Asking[Any, Any]:
    """For `yield from`, where a step may or may not need a model."""
    return (yield from task) if isinstance(task, Generator) else task
