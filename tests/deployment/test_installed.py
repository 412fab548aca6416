"""The product as users install it, away from the checkout."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from conftest import ROOT
from running import finish, start, table

pytestmark = pytest.mark.slow
UV = Path(sys.executable).with_name("uv")


@pytest.fixture
def environment(tmp_path):
    if not UV.exists():
        pytest.skip("needs uv, which scripts/test installs")
    finish(start(UV, "venv", "--python", sys.executable, tmp_path / "venv"))
    yield tmp_path / "venv"
    shutil.rmtree(tmp_path / "venv")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack")
    archive = folder / "environment.tar.gz"
    finish(start(sys.executable, ROOT / "scripts/pack.py", archive, "--without-torch"))
    finish(start("tar", "-xzf", archive, "-C", folder))
    yield folder
    finish(start("chmod", "-R", "u+w", folder))
    shutil.rmtree(folder)


@pytest.mark.parametrize(("origin", "spark_version"), [("wheel", "4"), ("git", "3.5")])
def test_the_installed_product_does_its_main_job(environment, example, tmp_path, origin, spark_version):
    if origin == "wheel":
        finish(start(UV, "build", "--wheel", "--out-dir", tmp_path, ROOT))
    package = next(tmp_path.glob("*.whl")) if origin == "wheel" else f"git+{ROOT.as_uri()}"
    finish(start(UV, "pip", "install", "--python", environment, package, f"pyspark=={spark_version}.*"))
    shutil.copy(example, tmp_path)
    plain = {name: value for name, value in os.environ.items() if not name.startswith(("PYSPARK", "PYTHON", "SPARK"))}
    output = finish(start(environment / "bin/mdsum", "run", "news.jsonl", "-o", "out", cwd=tmp_path, env=plain))
    assert "rouge1 F1" in output
    assert [row["status"] for row in table(tmp_path / "out")] == ["ok"] * 6
    assert f'"spark": "{spark_version}.' in (tmp_path / "out/run.json").read_text()


@pytest.mark.parametrize("is_read_only", [False, True])
def test_the_pack_compiles_nothing_and_has_what_spark_imports(unpacked, example, tmp_path, is_read_only):
    program = f"""
import json, distutils.version, mdsum_spark
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    for line in open({str(example)!r}).readlines()[:-1]:  # the last is broken on purpose
        summary = mdsum_spark.summarize(json.loads(line)["documents"], preset="fast").summary
        mdsum_spark.rouge(summary, summary)
print("compiled:", sorted({{each.data["dispatcher"].py_func.__name__ for _, each in compiled.buffer}}))
"""
    finish(start("chmod", "-R", "a-w" if is_read_only else "u+w", unpacked))
    # Root may write anywhere, unless it gives up that right.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    bare = {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"}
    assert "compiled: []" in finish(start(*as_user, unpacked / "bin/python", "-c", program, cwd=tmp_path, env=bare))
    assert any(tmp_path.iterdir()) == is_read_only
