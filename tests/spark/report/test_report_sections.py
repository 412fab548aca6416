"""What the report says of each kind of result, with no Spark and no browser."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from conftest import ROOT
from mdsum_spark.report import render_report
from mdsum_spark.report.days import MOST_BARS, bars_of
from mdsum_spark.report.direction import direction_of
from mdsum_spark.runs.folder import RunFolder
from synthetic_runs import changed_run, comparison_run

STORED = ROOT / "tests" / "data"


def section(folder, selector):
    nodes = LexborHTMLParser(render_report(RunFolder(folder))).css(selector)
    return " ".join(" ".join(node.text(separator=" ") for node in nodes).split())


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_run_opens_with_plain_sentences_and_its_top_stories(version):
    folder = STORED / f"run-format-{version}"
    assert section(folder, "#opening").startswith("21 articles came in, already in stories. There were 6 stories.")
    assert "1 record in 1 file could not be read." in section(folder, "#opening")
    assert section(folder, "#leading").count("independent outlet") == 6


def test_a_lost_file_is_named_behind_any_number_of_bad_records(tmp_path):
    bad = [
        {"file": f"{row % 2}.jsonl", "row": row, "reason": f"invalid JSON: 'x{row}' at byte {row}", "raw": "{"}
        for row in range(1, 3001)
    ]
    gone = [{"file": "web.warc", "row": 1, "reason": f"HTTP status {status}", "raw": ""} for status in (404, 404, 503)]
    lost = {"file": "in/march.xlsx", "row": None, "reason": "not a readable workbook", "raw": ""}
    folder = changed_run(tmp_path / "run", {"rejected": [*bad, *gone, lost]})
    assert "march.xlsx" in section(folder, "#opening")
    assert section(folder, "#lost-files") == "in/march.xlsx not a readable workbook"
    assert (
        section(folder, "#by-cause :is(b, .loss)")
        == "3,000 invalid JSON: … at byte … 2 HTTP status 404 1 HTTP status 503"
    )
    assert section(folder, "#by-file") == "1,500 1.jsonl 1,500 0.jsonl 3 web.warc"


def test_cuts_are_totalled_and_the_commonest_come_first(tmp_path):
    cuts = [("a", 0, "Rare."), ("a", 0, "Follow us."), ("a", 1, "Follow us."), ("b", 1, "Follow us.")]
    rows = [dict(zip(("cluster_id", "position", "text"), cut, strict=True)) for cut in cuts]
    assert section(changed_run(tmp_path / "run", {"cuts": rows}), "#cuts").endswith(
        "4 passages of 35 characters in all, from 3 articles. The commonest: 3 × Follow us. 1 × Rare."
    )


def test_a_comparison_has_no_p_of_zero_and_names_the_widest_gaps(tmp_path):
    folder = comparison_run(tmp_path / "run", {"level": (0.5, 0.5), "won": (0.2, 0.6), "lost": (0.4, 0.3)})
    assert "+10.00, p < 0.001" in section(folder, "#scores")
    assert section(folder, ".gaps tbody") == "won 60.0 20.0 +40.0 lost 30.0 40.0 -10.0"


@pytest.mark.parametrize(
    ("name", "content", "finding", "cells"),
    [
        (
            "coherence.json",
            [
                {"task": "shuffled", "measure": "tau", "orderer": orderer, "model": None, "count": 6, "mean": mean}
                | {"low": 0.1, "high": 0.9, "over_position": {"difference": mean - 0.25, "p_value": 0.02}}
                for orderer, mean in (("position", 0.25), ("topic", 0.5))
            ],
            "“topic” leads, with a tau of 0.500",
            "topic 0.500 0.100 to 0.900 +0.250, p = 0.020",
        ),
        (
            "tables.json",
            [{"title": "Table 1", "header": ["Set", "Stories", "R-1"], "rows": [["raw", 12345, 40.126]]}],
            "tables.md",
            "raw 12,345 40.13",
        ),
        (
            "thresholds.json",
            {"threshold": 0.8, "curve": [{"threshold": 0.8, "silhouette": 0.31, "davies_bouldin": 0.7}]},
            "The best threshold is 0.8.",
            "0.8 (best) 0.310 0.700",
        ),
        (
            "training.json",
            {"recipe": {"epochs": 2}, "device": "cpu", "precision": "float32", "steps": 40, "seconds": 3}
            | {"validation_pairs": 200, "validation_accuracy": {"mean": 0.7, "low": 0.6, "high": 0.8}},
            "the true order of 70.0% (60.0% to 80.0%) of 200 held-out pairs",
            "steps 40",
        ),
    ],
)
def test_every_command_has_its_result(tmp_path, name, content, finding, cells):
    folder = changed_run(tmp_path / "run", files={name: content})
    assert finding in section(folder, "#opening")
    assert cells in section(folder, ".result")


@given(st.dictionaries(st.dates() | st.dates(date(2026, 1, 1), date(2027, 1, 1)), st.integers(1, 9), min_size=1))
def test_each_article_is_in_the_bar_of_its_day(by_day):
    bars = bars_of({str(day): count for day, count in by_day.items()})
    assert len(bars) <= MOST_BARS
    assert sum(bar.articles for bar in bars) == sum(by_day.values())
    for bar in bars:
        assert bar.articles == sum(count for day, count in by_day.items() if bar.first <= str(day) <= bar.last)


def test_weeks_start_on_monday_and_a_chosen_week_opens_into_days():
    by_day = {"2026-01-01": 1, "2026-03-11": 2, "2026-06-01": 1}
    assert bars_of(by_day)[0] == ("2025-12-29", "2026-01-04", "week", 1)
    assert ("2026-03-11", "2026-03-11", "day", 2) in bars_of(by_day, date(2026, 3, 9), date(2026, 3, 15))


@pytest.mark.parametrize(
    ("text", "language", "direction"),
    [
        ("Apple تطلق iPhone 15 Pro Max", "ar", "rtl"),
        ("NASA שיגרה חללית חדשה", None, "rtl"),
        ("The sign said שלום and nothing else.", "en", "ltr"),
        ("An English article in an Arabic story.", "ar", "ltr"),
    ],
)
def test_direction(text, language, direction):
    assert direction_of(text, language) == direction
