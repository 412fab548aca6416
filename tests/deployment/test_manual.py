"""Runs the manual as a reader would: every page's commands in turn, in one folder."""

import os
import re
import subprocess
import sys

import pytest

from conftest import ROOT

pytestmark = pytest.mark.slow

# Data that readers bring has a name in capitals. The other lines run these tests, or need a bucket.
NOT_RUN = re.compile(r" (?:[A-Z]{3,}|s3a://)|scripts/test")
STOP_BACKGROUND_JOBS = "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n"


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)).replace("\\\n", "")


def script_of(page):
    lines = [line.partition(" # ")[0] for line in blocks(page, "sh").splitlines()]
    script = "\n".join(line for line in lines if not NOT_RUN.search(re.sub(r"\".*?\"|'.*?'", "", line)))
    # The explorer serves until it is stopped.
    return re.sub(r"scripts/mdsum serve .*", r"(timeout 30 \g<0> || true) | grep http://127.0.0.1", script)


def program_of(page):
    """A block that imports nothing is part of a module."""
    program = blocks(page, "python")
    return program if "import " in program else ""


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if script_of(page) or program_of(page)]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("conf", "examples", "jobs", "scripts"):
        (folder / name).symlink_to(ROOT / name)
    (folder / ".venv").symlink_to(sys.prefix)
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_run(page, checkout):
    environment = os.environ | {"MDSUM_VENV": sys.prefix}
    activated = environment | {"PATH": f"{sys.prefix}/bin{os.pathsep}{os.environ['PATH']}"}
    commands = ["bash", "-exc", STOP_BACKGROUND_JOBS + script_of(page)]
    assert subprocess.run(commands, cwd=checkout, env=environment).returncode == 0
    assert subprocess.run([sys.executable, "-c", program_of(page)], cwd=checkout, env=activated).returncode == 0
