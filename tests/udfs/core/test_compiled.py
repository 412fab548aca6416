import os
import subprocess
import sys

PROGRAM = "from mdsum_udfs.text.scan import scan; print(len(scan('Two words').hashes))"


def test_code_runs_where_no_cache_can_be_written():
    # Root may write anywhere, so Numba is left only a folder that cannot exist.
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": f"{os.devnull}/cache"}
    done = subprocess.run([sys.executable, "-c", PROGRAM], env=os.environ | nowhere, capture_output=True, text=True)
    assert done.stdout == "2\n", done.stderr
