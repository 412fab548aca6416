"""Numba's compiler, with its cache on disk wherever there is a disk to write to."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`options` are those of `njit`."""

    def compile_lazily(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:  # neither the install nor the home folder can be written, as in a container
            return njit(**options)(function)

    return compile_lazily
