"""Starts Spark's Python workers from the installed pyspark, in a local session that mdsum started from the same one.

Spark puts its zipped copy first, from which each worker compiles it anew and reads the archives' indexes for each task.
"""

import runpy
import sys
from pathlib import Path

_ARCHIVES = ("pyspark/jars/*.jar", "pyspark/python/lib/*.zip")

if __name__ == "__main__":
    sys.path[:] = [entry for entry in sys.path if not any(map(Path(entry).match, _ARCHIVES))]
    runpy.run_module("pyspark.daemon", run_name="__main__")
