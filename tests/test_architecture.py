import ast
import re
import subprocess
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from conftest import ROOT
from mdsum_spark.cli.commands import COMMANDS


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (node.module or "").partition(".")[0]


def test_every_imported_library_is_a_declared_dependency():
    """The packed environment follows the declarations, so a library that comes along with another may be absent."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    required = [*project["dependencies"], *extras["japanese"], *extras["nltk"]]
    declared = {canonicalize_name(Requirement(requirement).name) for requirement in required}
    sources = [*(ROOT / "udfs").rglob("*.py"), *(ROOT / "mdsum_spark").rglob("*.py")]
    imported = {name for path in sources for name in imports_of(path)} - {"mdsum_spark", "mdsum_udfs"}
    providers = metadata.packages_distributions()
    libraries = imported - sys.stdlib_module_names
    assert [name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers[name]))] == []


def test_only_the_runtime_touches_the_spark_context():
    def touches(path):
        names = {getattr(node, "attr", getattr(node, "id", None)) for node in ast.walk(ast.parse(path.read_text()))}
        return names & {"sparkContext", "SparkContext", "rdd", "_jvm", "_jsc", "_jdf"}

    assert {path.name for path in (ROOT / "mdsum_spark").rglob("*.py") if touches(path)} == {"context.py", "hadoop.py"}


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, matches `(...)*+` wrongly. `(?>(...)*)` means the same, and works."""
    files = [
        path for kind in ("py", "toml") for top in ("udfs", "mdsum_spark") for path in (ROOT / top).rglob(f"*.{kind}")
    ]
    assert [path.name for path in files if re.search(r"(?<!\\)\)([*+?]|\{+[\d,]+\}+)\+", path.read_text())] == []


def test_every_job_is_a_command():
    assert {path.stem.replace("_", "-") for path in (ROOT / "jobs").glob("*.py")} <= COMMANDS.keys()


@pytest.mark.parametrize(
    ("program", "absent"),
    [
        ("import mdsum_spark.cli", {"numpy", "pyspark", "pyarrow"}),
        (
            "import mdsum_spark; mdsum_spark.summarize(['Rain fell all day on the town.'], preset='fast')",
            {"pyspark", "torch"},
        ),
        ("import mdsum_spark.cli.commands.run", {"torch", "sklearn", "matplotlib", "nltk"}),
    ],
)
def test_nothing_heavy_is_imported_before_it_is_needed(program, absent):
    loaded = subprocess.check_output([sys.executable, "-c", f"{program}; import sys; print(*sys.modules)"], text=True)
    assert not absent.intersection(loaded.split())
