"""A user's own function, given itself or named as MODULE:FUNCTION: finding it, and telling of its failures."""

import abc
import contextlib
import importlib
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, TypeAlias

from mdsum_udfs.core.errors import UsageError


class Packed(abc.ABC):
    """A function on its way to another process."""

    @abc.abstractmethod
    def open(self) -> Callable[..., Any]: ...

    def __call__(self, argument: Any) -> Any:
        return self.open()(argument)


UserCode: TypeAlias = str | Callable[..., Any]

# What user code may raise and cost only a story. Scripts often give up with `sys.exit`.
FAILURES = (Exception, SystemExit)

# The reason for which a story's articles are removed when a user's rule raises on one of them.
RULE_FAILED = "rule_failed"
HOW_TO_NAME = "MODULE:FUNCTION, such as mine:first_words for a function in mine.py"

_NAME = re.compile(r"(?!.*\.py:)\w+(\.\w+)*:\w+(\.\w+)*")
# A message can hold a whole article.
_LONGEST_MESSAGE = 500


class UserCodeError(UsageError):
    """A user's function cannot be loaded. That is no story's fault, so it stops the job."""


def is_user_code(value: object) -> bool:
    """Judged by its form alone. Settings are also read from run folders, and must import nothing."""
    return callable(value) or (isinstance(value, str) and _NAME.fullmatch(value) is not None)


def name_of(code: UserCode) -> str:
    return code if isinstance(code, str) else getattr(code, "__name__", type(code).__name__)


def load(code: UserCode) -> Callable[..., Any]:
    """The function itself. Its module is looked for in the working directory, and then in the environment."""
    if callable(code):
        return code.open() if isinstance(code, Packed) else code
    module, _, attributes = code.partition(":")
    if module not in sys.modules:
        importlib.invalidate_caches()
        if os.getcwd() not in sys.path and PathFinder.find_spec(module.partition(".")[0], [os.getcwd()]):
            sys.path.insert(0, os.getcwd())
    with loading(code):
        found = importlib.import_module(module)
    function: Any = found
    for attribute in attributes.split("."):
        function = getattr(function, attribute, None)
    if not callable(function):
        raise UserCodeError(f"{code} cannot be imported: {found.__file__ or module} has no function {attributes!r}")
    return function


@contextlib.contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        if isinstance(error, ModuleNotFoundError) and name.startswith((f"{error.name}:", f"{error.name}.")):
            cause = f"there is no module {error.name!r} in {os.getcwd()} or in the environment"
        else:
            cause = _explain(error, name.partition(":")[0])
        raise UserCodeError(f"{name} cannot be imported: {cause}") from error


def failure_of(function: Callable[..., Any], error: BaseException) -> str:
    """What `function` raised, for a `note`."""
    return _explain(error, getattr(function, "__module__", None) or "")


def _explain(error: BaseException, module: str) -> str:
    """One line: the error, and the last line of the user's `module` that led to it."""
    message = " ".join(f"{type(error).__name__}: {error}".split())[:_LONGEST_MESSAGE].removesuffix(":")
    packages = [
        frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in traceback.walk_tb(error.__traceback__)
    ]
    frames = list(zip(packages, traceback.extract_tb(error.__traceback__), strict=True))
    own = [frame for package, frame in frames if package == module.partition(".")[0]]
    # A wrapper, such as a partial, hides the module. The first call that leaves this product is the user's then.
    foreign = [frame for package, frame in frames if not package.startswith(("mdsum_", "importlib", "contextlib"))]
    for frame in own[-1:] or foreign[:1]:
        place = f"{Path(frame.filename).name}, line {frame.lineno}, in {frame.name}"
        return f"{message} ({place}: {frame.line})" if frame.line else f"{message} ({place})"
    return message
