"""Help, tables and progress."""

import io
import logging
import re
import sys
import time

import pytest

from mdsum_spark.cli import main, messages
from mdsum_spark.cli.commands import COMMANDS
from mdsum_spark.cli.terminal import table
from mdsum_spark.runs import progress
from mdsum_udfs.settings import Settings, flag, options_of

ODD = "[bold]:smile:[/oops]\x1b[2J|"


def help_of(capsys, *arguments):
    with pytest.raises(SystemExit, match="0"):
        main(arguments)
    return capsys.readouterr().out


def flags_in(text):
    return {f"--{name}" for name in re.findall(r"(?m)^  (?:-o, )?--(?:\[no-\])?([\w-]+)", text)}


@pytest.mark.parametrize("name", COMMANDS)
def test_help_fits_a_screen_and_shows_each_everyday_option(name, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = help_of(capsys, name, "--help")
    assert len(text.splitlines()) <= 24
    assert max(map(len, text.splitlines())) <= 80
    assert set((COMMANDS[name].everyday or "").split()) <= flags_in(text)


def test_every_option_is_in_the_full_help_of_some_command(capsys):
    shown = set().union(*(flags_in(help_of(capsys, name, "--help-all")) for name in COMMANDS))
    assert set(map(flag, options_of(Settings))) <= shown


def test_commands_stand_in_groups_and_a_misspelt_one_is_guessed(capsys):
    assert main([]) == 0
    assert re.search(
        r"(?s)Everyday\n  run .*Training\n  train-salience .*papers.*\n  reproduce ", capsys.readouterr().out
    )
    assert main(["sumarize"]) == 2
    assert "did you mean summarize?" in capsys.readouterr().err


def test_a_table_aligns_figures_and_wide_characters_and_leaves_text_as_text():
    assert table([("東京", 1200, "a"), ("x", 0.5)]).split("\n") == ["東京  1,200  a", "x      0.50"]
    assert table([[ODD]], title=ODD).split("\n") == [ODD.replace("\x1b", " ")] * 2
    assert table([["word " * 100]]) == ("word " * 100).strip()


def test_a_markdown_table_escapes_what_would_be_markup():
    lines = table([["a|b *c*\nd", 2]], ["Name", "N"], title="One", is_markdown=True).split("\n")
    assert lines == ["## One", "", "| Name         | N |", "|--------------|---|", r"| a\|b \*c\* d | 2 |"]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("stream", [io.StringIO, Terminal])
def test_progress_counts_finished_steps_and_tasks(stream, monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LOOKS", 0.01)
    monkeypatch.setattr(messages, "_SECONDS_BETWEEN_LINES", 0)
    job, deadline = progress.Progress(lambda: (1, 2)), time.monotonic() + 10
    with messages.showing_messages(), job.stage("refine"):
        logging.getLogger("mdsum_spark.runs").warning(ODD)
        for step in job.steps(range(5)):
            while step == 3 and "70%" not in sys.stderr.getvalue() and time.monotonic() < deadline:
                time.sleep(0.01)
    shown = sys.stderr.getvalue()
    assert ODD.replace("\x1b", " ") in shown
    assert re.search(r"(?s)refine .*70%.*refine +done in", shown)
    assert ("\x1b[" in shown) == (stream is Terminal)


def test_progress_estimates_the_time_left():
    assert str(progress.Status("refine", 0.25, 70, 60)).endswith("25%  0:01:10, about 0:03:00 left")
