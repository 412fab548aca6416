"""Packs mdsum-spark and the libraries that it needs, as installed here, into one archive for spark-submit.

The archive holds `bin/python`, which starts the executor's own Python on the packed libraries and on no others.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

LAUNCHER = f"""#!/bin/sh
environment=$(cd "$(dirname "$0")/.." && pwd)
libraries=$environment/lib
# Numba reads a cache only where it could write one, and YARN unpacks archives read-only.
if [ ! -w "$libraries/mdsum_udfs" ] && copy=$(mktemp -d "$PWD/mdsum-XXXXXX" 2>/dev/null); then
    cp -Rp "$libraries/mdsum_udfs" "$copy" && chmod -R u+w "$copy" && libraries=$copy:$libraries
fi
# Numba keeps a cache for each model of CPU, so all the models of one generation go by one name.
if [ "$(uname -m)" != x86_64 ]; then
    export NUMBA_CPU_NAME=generic
elif grep -qsw 'avx2.*bmi2' /proc/cpuinfo; then
    export NUMBA_CPU_NAME=x86-64-v3 NUMBA_CPU_FEATURES=+avx2
fi
unset NUMBA_CACHE_DIR
export PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}$libraries"
exec python{sys.version_info.major}.{sys.version_info.minor} -S "$@"
"""
# Spark gives its workers its own copy of these.
FROM_SPARK = {"pyspark", "py4j"}
# Most of the size. Executors need them only for GPUs, bfloat16, float32, and architectures with no int8 form.
TORCH = {"torch", "transformers", "sentence-transformers"}


def distributions(left_out: set[str]) -> list[metadata.Distribution]:
    """What mdsum-spark requires, directly or not, with those of its optional extras that are installed."""
    seen: set[tuple[str, str]] = set()
    waiting = [("mdsum-spark", extra) for extra in ("", "japanese", "nltk")]
    found = {}
    while waiting:
        name, extra = waiting.pop()
        installed = next(iter(metadata.distributions(name=name)), None)
        if installed is None or name in left_out or (name, extra) in seen:
            continue
        seen.add((name, extra))
        found[name] = installed
        for requirement in map(Requirement, installed.requires or ()):
            if requirement.marker is None or requirement.marker.evaluate({"extra": extra}):
                waiting += [(canonicalize_name(requirement.name), wanted) for wanted in ("", *requirement.extras)]
    return [installed for name, installed in found.items() if name != "mdsum-spark"]


def library_files(left_out: set[str]) -> Iterator[tuple[Path, str]]:
    """Each file, with its place in `lib`."""
    for installed in distributions(left_out):
        for file in installed.files or ():
            # YARN sets each file's permissions in turn, and a quarter are tests. NumPy imports some of its own.
            is_test = "tests" in file.parts[:-1] and file.parts[0] != "numpy"
            if file.parts[0] != ".." and not is_test and Path(file.locate()).is_file():
                yield Path(file.locate()), str(file)
                # Spark 3.5 imports distutils. From Python 3.12 on it comes from a .pth hook, which -S does not run.
                if file.parts[:2] == ("setuptools", "_distutils") and "distutils" not in sys.stdlib_module_names:
                    yield Path(file.locate()), "/".join(("distutils", *file.parts[2:]))


def stage_own_code(folder: Path) -> None:
    (folder / "bin").mkdir()
    (folder / "bin/python").write_text(LAUNCHER)
    (folder / "bin/python").chmod(0o755)
    for package in ("mdsum_spark", "mdsum_udfs"):
        source = Path(import_module(package).__file__).parent
        shutil.copytree(source, folder / "lib" / package, ignore=shutil.ignore_patterns("__pycache__"))
    # Older Numbas know a source by its time of change, of which some unpackers keep only whole seconds.
    for path in folder.rglob("*.py"):
        os.utime(path, (int(path.stat().st_mtime),) * 2)


def compile_ahead(folder: Path) -> None:
    """Through the launcher, so that the cache is the one that executors will look for."""
    search_path = os.pathsep.join([str(folder / "lib"), *filter(None, sys.path)])
    programs = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PYTHONPATH": search_path, "PATH": programs}
    command = [folder / "bin/python", "-m", "mdsum_spark.api.warm_up"]
    subprocess.run(command, cwd=folder, env=environment, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", type=Path, default=Path("dist/mdsum-environment.tar.gz"))
    parser.add_argument("--without-torch", action="store_true", help="for executors that run models in int8 on CPUs")
    parser.add_argument("--no-compile", action="store_true", help="leave Numba's compiling to each executor")
    arguments = parser.parse_args()
    if not arguments.archive.name.endswith(".tar.gz"):
        parser.error("the archive's name must end in .tar.gz: from any other, Spark drops the right to execute")
    arguments.archive.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        stage_own_code(Path(scratch))
        if not arguments.no_compile:
            compile_ahead(Path(scratch))
        with tarfile.open(arguments.archive, "w:gz", compresslevel=1, dereference=True) as archive:
            for folder in Path(scratch).iterdir():
                archive.add(folder, folder.name)
            for file, place in library_files(FROM_SPARK | (TORCH if arguments.without_torch else set())):
                archive.add(file, f"lib/{place}")
    print(f"--archives {arguments.archive}#environment --conf spark.pyspark.python=./environment/bin/python")


if __name__ == "__main__":
    main()
