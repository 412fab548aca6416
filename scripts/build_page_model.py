"""Builds the page model that ships in the wheel. docs/web-pages.md describes the folder of data.

python scripts/build_page_model.py DATA
"""

import argparse
import gzip
from pathlib import Path

import msgspec

from mdsum_udfs.pages.model import MODEL_FILE
from page_training.fitting import examples_in, fit

TARGET = Path(__file__).resolve().parents[1] / "udfs" / "mdsum_udfs" / "data" / MODEL_FILE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    model = fit(examples_in(parser.parse_args().data))
    TARGET.write_bytes(gzip.compress(msgspec.json.encode(model), mtime=0))


if __name__ == "__main__":
    main()
