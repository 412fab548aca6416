"""Runs the manual as a reader would: every page's commands in turn, in one folder."""

import os
import re
import subprocess
import sys

import pytest

from conftest import ROOT

pytestmark = pytest.mark.slow

PAGES = [page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))) if "```" in page.read_text()]
# Data that readers bring has a name in capitals. The other lines run these tests, or need a bucket.
NOT_RUN = re.compile(r" (?:[A-Z]{3,}|s3a://)|scripts/test")


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("conf", "examples", "jobs", "scripts"):
        (folder / name).symlink_to(ROOT / name)
    (folder / ".venv").symlink_to(sys.prefix)
    return folder


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)).replace("\\\n", "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_run(page, checkout):
    lines = [line.partition(" # ")[0] for line in blocks(page, "sh").splitlines()]
    script = "\n".join(line for line in lines if not NOT_RUN.search(re.sub(r"\".*?\"|'.*?'", "", line)))
    # The explorer serves until it is stopped.
    script = re.sub(r"scripts/mdsum serve .*", r"(timeout 30 \g<0> || true) | grep http://127.0.0.1", script)
    ending = "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n"
    subprocess.run(
        ["bash", "-exc", ending + script], cwd=checkout, env=os.environ | {"MDSUM_VENV": sys.prefix}, check=True
    )
    # The architecture page's Python is part of a module.
    if page.name != "architecture.md" and (program := blocks(page, "python")):
        subprocess.run([sys.executable, "-c", program], cwd=checkout, check=True)
