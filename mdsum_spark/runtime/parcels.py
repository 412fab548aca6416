"""Takes users' own functions to the executors, with their files."""

import functools
import hashlib
import importlib
import io
import pickle
import shutil
import sys
import types
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from pyspark import cloudpickle
from pyspark.sql import SparkSession

from mdsum_spark.runtime import context
from mdsum_spark.runtime.user_files import Module, modules_named_by, own_modules
from mdsum_udfs.core import user_code
from mdsum_udfs.core.user_code import UserCode, UserCodeError
from mdsum_udfs.settings import Settings

# On a worker, the version of the files from which each of the users' modules was imported.
_imported: dict[str, str] = {}


@dataclass(frozen=True)
class Parcel(user_code.Packed):
    """Stands for a user's function. A worker opens it once, and only in a stage that loads the function."""

    name: str
    pickled: bytes | None  # None where `name` is MODULE:FUNCTION
    folders: tuple[str, ...]
    versions: tuple[tuple[str, str], ...]  # of each module

    def open(self) -> Callable[..., Any]:
        return _open(self)


def with_parcels(spark: SparkSession, settings: Settings) -> Settings:
    """The same settings, in a form that any executor can unpickle and call."""
    if not settings.user_functions:
        return settings
    method = _pack(spark, settings.method) if user_code.is_user_code(settings.method) else settings.method
    return replace(settings, method=method, rule=tuple(_pack(spark, rule) for rule in settings.rule))


def _pack(spark: SparkSession, code: UserCode) -> Parcel:
    if isinstance(code, Parcel):
        return code
    pickled, modules = (None, modules_named_by(code)) if isinstance(code, str) else _pickle(code)
    versions = tuple((module.name, _version(module)) for module in modules)
    folders = tuple(_ship(spark, module) for module in modules)
    return Parcel(user_code.name_of(code), pickled, folders, versions)


def _version(module: Module) -> str:
    stamps = [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in module.files]
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()[:16]


def _ship(spark: SparkSession, module: Module) -> str:
    if context.is_local(spark):
        return str(module.root)
    folder = context.outbox() / f"code-{_version(module)}"
    if not folder.exists():
        for file in module.files:
            copy = folder / file.relative_to(module.root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    return context.ship_folder(spark, folder)


def _pickle(function: Callable[..., Any]) -> tuple[bytes, list[Module]]:
    pickler = _Pickler(stream := io.BytesIO())
    try:
        pickler.dump(function)
    except (pickle.PicklingError, TypeError) as error:
        raise UserCodeError(
            f"{user_code.name_of(function)} cannot be sent to the executors: {error}. "
            "Make such an object inside the function, or name the function as MODULE:FUNCTION"
        ) from error
    return stream.getvalue(), own_modules(pickler.modules)


class _Pickler(cloudpickle.Pickler):
    """Notes the modules that a function refers to."""

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.modules: set[str] = set()

    def reducer_override(self, part: Any) -> Any:
        if isinstance(part, types.ModuleType):
            self.modules.add(part.__name__)
        elif callable(part) and isinstance(module := getattr(part, "__module__", None), str):
            self.modules.add(module)
            # A cached function, the usual way to load a model once, is pickled by a name that no executor has.
            if hasattr(part, "cache_parameters") and (module == "__main__" or "<locals>" in part.__qualname__):
                return _cached, (part.__wrapped__, part.cache_parameters())
        return super().reducer_override(part)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)


@functools.lru_cache(maxsize=32)  # a notebook makes a new parcel with every edit, and each may hold a model
def _open(parcel: Parcel) -> Callable[..., Any]:
    for folder in map(context.shipped_folder, parcel.folders):
        if folder not in sys.path:
            sys.path.insert(0, folder)
    # A worker outlives a call, and the user may have edited a file since. The modules that import it are stale too.
    if any(_imported.get(name, version) != version for name, version in parcel.versions):
        stale = dict(parcel.versions)
        for name in [name for name in sys.modules if name.partition(".")[0] in stale]:
            del sys.modules[name]
    _imported.update(parcel.versions)
    importlib.invalidate_caches()
    if parcel.pickled is None:
        return user_code.load(parcel.name)
    with user_code.loading(parcel.name):
        return pickle.loads(parcel.pickled)
