"""Which files a user's function needs: its own module, and those of the user's modules that it imports."""

import ast
import importlib.util
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mdsum_udfs.core import user_code

# Every executor has these.
_EVERYWHERE = sys.stdlib_module_names | {"__main__", "mdsum_spark", "mdsum_udfs", "pyspark", "py4j"}
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


class Module(NamedTuple):
    """A top-level module or package."""

    name: str
    root: Path  # the folder from which it is imported
    files: list[Path]


def modules_named_by(name: str) -> list[Module]:
    """For MODULE:FUNCTION. The named module counts even where it is installed, as executors may lack it."""
    user_code.load(name)
    return _with_imports(_find(_top_level(name.partition(":")[0]), may_be_installed=True))


def own_modules(names: Iterable[str]) -> list[Module]:
    """Those of `names` that are no installed library."""
    return _with_imports(module for name in sorted(set(map(_top_level, names))) for module in _find(name))


def _with_imports(first: Iterable[Module]) -> list[Module]:
    modules = list(first)
    seen = {module.name for module in modules}
    for module in modules:  # grows as it is read
        imported = {name for file in module.files if file.suffix == ".py" for name in _imports(file)}
        modules += [found for name in sorted(imported - seen) for found in _find(name)]
        seen |= imported
    return modules


def _find(name: str, may_be_installed: bool = False) -> Iterator[Module]:
    """A namespace package may lie in several places. A module in an archive, as from `--py-files`, lies in none."""
    try:
        spec = None if name in _EVERYWHERE else importlib.util.find_spec(name)
    except ValueError:  # made in memory
        return
    for place in map(Path, spec.submodule_search_locations or filter(None, [spec.origin]) if spec else ()):
        if place.exists() and (may_be_installed or _LIBRARY_FOLDERS.isdisjoint(place.parts)):
            yield Module(name, place.absolute().parent, _files(place.absolute()))


def _files(place: Path) -> list[Path]:
    if place.is_file():
        return [place]
    # A folder with no __init__.py is no package of data, and may hold a whole corpus.
    found = place.rglob("*" if (place / "__init__.py").exists() else "*.py")
    shown = (
        file
        for file in found
        if not any(part.startswith((".", "__pycache__")) for part in file.relative_to(place).parts)
    )
    return sorted(filter(Path.is_file, shown))


def _imports(file: Path) -> Iterator[str]:
    """Read from the source, so that an import inside a function counts too."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # a file that cannot be imported needs nothing
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (_top_level(alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield _top_level(node.module)


def _top_level(name: str) -> str:
    return name.partition(".")[0]
