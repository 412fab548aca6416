"""Tables, for the terminal and for Markdown. Users' text is never read as markup, nor as a command to the terminal."""

import re
import shutil
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_MARKUP = re.compile(r"[\\|<\[*_`]")
_FIGURE = re.compile(r"[-+]?[\d,.]+%?|-|")
_WIDEST_PAGE = 120
# Results keep a row on one line, for grep and for pasting.
_UNLIMITED = 100_000


def printable(text: str) -> str:
    """Scraped text can hold control characters, which a terminal would obey."""
    return _CONTROL.sub(" ", text)


def page_width() -> int:
    return min(shutil.get_terminal_size().columns, _WIDEST_PAGE)


def table(
    rows: Iterable[Sequence[object]],
    header: Sequence[str] = (),
    *,
    title: str = "",
    is_help: bool = False,
    is_markdown: bool = False,
) -> str:
    """Figures stand to the right. Help is indented, and wrapped to the terminal."""
    cells = [[_cell(value, is_markdown) for value in row] for row in rows]
    grid = Table(
        box=box.MARKDOWN if is_markdown else None,
        show_header=bool(header),
        padding=(0, 0, 0, 2) if is_help else (0, 1),
        pad_edge=is_markdown or is_help,
    )
    for place in range(max(map(len, [header, *cells]))):
        are_figures = all(_FIGURE.fullmatch(cell) for row in cells for cell in row[place : place + 1])
        grid.add_column(
            Text(_cell(header[place], is_markdown) if header else ""),
            justify="right" if are_figures else "left",
            style="cyan" if is_help and not place else "",
            no_wrap=not place,
            overflow="fold",
        )
    for row in cells:
        grid.add_row(*map(Text, row))
    is_styled = sys.stdout.isatty() and not is_markdown
    width = page_width() if is_help else _UNLIMITED
    console = Console(width=width, color_system="auto" if is_styled else None, legacy_windows=False)
    with console.capture() as captured:
        if title:
            console.print(Text(f"## {_cell(title, True)}" if is_markdown else printable(title), "bold"))
        console.print(grid)
    return "\n".join(line.rstrip() for line in captured.get().rstrip().split("\n"))


def _cell(value: object, is_markdown: bool) -> str:
    if isinstance(value, float | int):
        return f"{value:.2f}" if isinstance(value, float) else f"{value:,}"
    text = printable(str(value))
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split())) if is_markdown else text
