"""Builds the page model that ships in the wheel. docs/web-pages.md describes the folder of data.

python scripts/build_page_model.py DATA
"""

import argparse
import gzip
import sys
from pathlib import Path

import msgspec

from mdsum_udfs.pages.model import MODEL_FILE

SCRIPTS = Path(__file__).resolve().parent
TARGET = SCRIPTS.parent / "udfs" / "mdsum_udfs" / "data" / MODEL_FILE


def main() -> None:
    # The benchmark of quality trains in the same way, so the code stands beside it.
    sys.path.append(str(SCRIPTS / "bench"))
    from page_training.fitting import examples_in, fit

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    model = fit(examples_in(parser.parse_args().data))
    TARGET.write_bytes(gzip.compress(msgspec.json.encode(model), mtime=0))


if __name__ == "__main__":
    main()
