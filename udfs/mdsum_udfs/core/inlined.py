"""For a function that allocates nothing, and that only compiled code calls.

It gets no way in from Python, which would take longer to compile than it does. Nor does it count references to its
arrays, which in a short function is most of the work. `register_jitable` documents that option.
"""

from collections.abc import Callable
from typing import Any

from numba.extending import register_jitable

inlined: Callable[[Callable[..., Any]], Any] = register_jitable(_nrt=False, error_model="numpy", forceinline=True)
