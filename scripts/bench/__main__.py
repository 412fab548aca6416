"""Reproduces the published figures, as tables of Markdown: python scripts/bench DATA [NAME...] [--full]

With no names, all benchmarks run in turn, in under an hour on two cores. For that, some run on a sample and a few are
left out. `--full` runs them at the published sizes, as does naming one that has no smaller size.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from entries import ENTRIES, LAYOUT, Entry, Size
from harness import MDSUM, ROOT

OUT = ROOT / "out" / "bench"


def listing() -> str:
    def row(name: str, entry: Entry) -> str:
        minutes = (f"{size.minutes:g}" if size else "" for size in (entry.usual, entry.full))
        return "{:<20}{:>7}{:>8}  {}".format(name, *minutes, entry.page)

    usual = sum(entry.usual.minutes for entry in ENTRIES.values() if entry.usual)
    full = sum((entry.full or entry.usual).minutes for entry in ENTRIES.values())
    rows = (row(name, entry) for name, entry in ENTRIES.items())
    return "\n".join([f"{'NAME':<20}Minutes  --full  Figures in docs/", *rows, f"{'all':<20}{usual:>7.0f}{full:>8.0f}"])


def chosen_sizes(names: list[str], is_full: bool) -> dict[str, Size]:
    names = names or [name for name, entry in ENTRIES.items() if is_full or entry.usual]
    return {name: (is_full and ENTRIES[name].full) or ENTRIES[name].usual or ENTRIES[name].full for name in names}


def command_of(line: str, data: Path) -> list[str]:
    paths = {name: data / path for name, path in LAYOUT.items()} | {"data": data, "out": OUT}
    program, *arguments = (word.format_map(paths) for word in line.split())
    return [*(MDSUM if program == "mdsum" else [sys.executable, str(Path(__file__).with_name(program))]), *arguments]


def run(name: str, size: Size, data: Path) -> bool:
    print(f"## {name}\n\n{size.note}".rstrip(), end="\n\n", flush=True)
    started = time.perf_counter()
    *preparations, last = size.commands
    steps = [*((line, sys.stderr) for line in preparations), (last, sys.stdout)]
    has_ended = not any(subprocess.run(command_of(line, data), stdout=output).returncode for line, output in steps)
    minutes = (time.perf_counter() - started) / 60
    print(f"\n{'Took' if has_ended else 'Failed after'} {minutes:.1f} minutes.\n", flush=True)
    return has_ended


def main() -> None:
    parser = argparse.ArgumentParser(
        "scripts/bench", description=__doc__, epilog=listing(), formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", metavar="DATA", type=Path, help="the folder that docs/benchmarks.md describes")
    parser.add_argument("names", metavar="NAME", nargs="*", default=[], help="see below")
    parser.add_argument("--full", action="store_true")
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.names if name not in ENTRIES]:
        parser.error(f"no benchmark is named {unknown[0]}: choose from {', '.join(ENTRIES)}")
    sizes = chosen_sizes(arguments.names, arguments.full)
    lines = " ".join(line for size in sizes.values() for line in size.commands)
    needed = [arguments.data, *(arguments.data / path for name, path in LAYOUT.items() if f"{{{name}}}" in lines)]
    if missing := [path for path in needed if not path.exists()]:
        parser.error(f"{missing[0]} is missing")
    OUT.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        if (archive := arguments.data / LAYOUT["nltk"]).exists() and "NLTK_DATA" not in os.environ:
            shutil.unpack_archive(archive, folder, filter="data")
            os.environ["NLTK_DATA"] = str(Path(folder, "nltk_data"))
        # One that fails, say for want of its peer, does not stop the others.
        failed = [name for name, size in sizes.items() if not run(name, size, arguments.data)]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else None)


if __name__ == "__main__":
    main()
