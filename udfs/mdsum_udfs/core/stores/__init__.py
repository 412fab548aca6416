"""How Python reaches each kind of remote store, given the options with which Spark reaches it."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

from mdsum_udfs.core.errors import UsageError


@dataclass(frozen=True)
class Store:
    """How to open a file system. It is small to pickle, and each process opens it once."""

    opener: Callable[..., Any]
    keywords: tuple[tuple[str, Any], ...] = field(default=(), repr=False)  # they may hold keys

    @classmethod
    def of(cls, opener: Callable[..., Any], **keywords: Any) -> Self:
        return cls(opener, tuple((name, value) for name, value in keywords.items() if value))

    @property
    def filesystem(self) -> Any:
        return _opened(self)


@functools.cache
def _opened(store: Store) -> Any:
    return store.opener(**dict(store.keywords))


class Writer(Protocol):
    """Changes a store as Spark does, and so with its encryption, permissions and storage class."""

    def upload(self, local_path: str, uri: str) -> None: ...

    def move(self, uri: str, target: str, *, replaces: bool) -> None: ...

    def delete(self, uri: str) -> None: ...


class HadoopOptions:
    """Hadoop's configuration. Where there is a JVM, the driver's subclass also opens keystores, and writes."""

    def __init__(self, values: Mapping[str, str] | None = None) -> None:
        self._values = values or {}

    def under(self, prefix: str) -> dict[str, str]:
        """The options that are set and whose names start with `prefix`, by the rest of their names."""
        found = ((name, value.strip()) for name, value in self._values.items() if name.startswith(prefix))
        return {name.removeprefix(prefix): value for name, value in found if value}

    def secret(self, name: str, keystores: str = "") -> str:
        """`keystores` are searched before those of the configuration itself."""
        return self._values.get(name, "").strip()

    def writer(self, root: str) -> Writer | None:
        return None


def unsupported(root: str, what: str, advice: str = "") -> UsageError:
    advice = advice or "load the files with Spark, and give them to mdsum's DataFrame functions"
    return UsageError(f"mdsum reads {root} from Python, which cannot use {what}: {advice}")


def short_name(java_class: str) -> str:
    return java_class.strip().rpartition(".")[2]
