"""`mdsum summarize` with no `-o`, and its twin in Python."""

import json
import subprocess
import sys

import pytest

import mdsum_spark
from conftest import ROOT
from mdsum_spark.api import small_archive
from running import mdsum, table

ARTICLES = ROOT / "examples" / "articles.csv"
FAST = "--preset", "fast"


def printed(capsys, *arguments):
    assert mdsum("summarize", *arguments, *FAST) == 0
    return capsys.readouterr().out


def test_it_prints_the_stories_that_a_run_writes(spark, capsys, tmp_path):
    rows = list(map(json.loads, printed(capsys, ARTICLES, "--format", "jsonl").splitlines()))
    assert mdsum("run", ARTICLES, "-o", tmp_path, *FAST) == 0
    summaries = {row["cluster_id"]: row["summary"] for row in table(tmp_path)}
    stories = sorted(table(tmp_path, "stories"), key=lambda row: row["rank"])
    assert [(row["cluster_id"], row["headline"], row["summary"]) for row in rows] == [
        (row["cluster_id"], row["headline"], summaries[row["cluster_id"]]) for row in stories
    ]


def test_each_sentence_has_the_number_of_its_source(capsys, tmp_path):
    rows = [
        {
            "text": "The Alder Bay Bridge closed on Monday after a pier cracked.",
            "source": "Courier",
            "date": "2027-01-04",
        },
        {
            "text": "Repairs to the cracked Alder Bay Bridge will take six weeks.\x1b[2J",
            "source": "Post",
            "date": "2027-01-05",
        },
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps(row | {"cluster_id": "bridge"}) for row in rows))
    text = printed(capsys, tmp_path / "a.jsonl", "--method", "lead", "--no-filters")
    assert "2027-01-04: The Alder Bay Bridge closed on Monday after a pier cracked. [1]\n   2027-01-05: Repairs" in text
    assert text.endswith("[1] Courier\n   [2] Post\n\n")
    assert "\x1b" not in text


@pytest.mark.parametrize("piped", [ARTICLES.read_bytes(), b'{"text": "Skerry lighthouse road closed on Monday."}'])
def test_standard_input_needs_no_spark(piped):
    program = "import sys; from mdsum_spark.cli import main; main(sys.argv[1:]); assert 'pyspark' not in sys.modules"
    output = subprocess.check_output([sys.executable, "-c", program, "summarize", *FAST], input=piped)
    assert b"Skerry lighthouse" in output
    assert b"title" not in output


def test_a_large_input_is_sent_to_a_job(capsys, monkeypatch):
    monkeypatch.setattr(small_archive, "MOST_CHARACTERS", 500)
    assert mdsum("summarize", ARTICLES, *FAST) == 2
    assert "-o FOLDER" in capsys.readouterr().err


def test_a_rule_is_never_ignored(capsys, tmp_path):
    assert mdsum("summarize", ARTICLES, "-o", tmp_path, "--rule", "os.path:basename") == 2
    assert "mdsum run" in capsys.readouterr().err
    for function in (mdsum_spark.group, mdsum_spark.summarize_clusters):
        with pytest.raises(mdsum_spark.UsageError, match="refine"):
            function(None, rule=len)


def test_loose_articles_in_and_stories_out():
    ferry = "The Skerry Island ferry sank off Port Merrin on Monday. All forty passengers were saved by fishing boats."
    articles = [
        {"id": 1, "text": "Astronomers have found water vapour around a distant planet, the Orrin observatory said."},
        {"id": 1, "text": ferry, "source": "Courier"},
        {"id": 2, "text": ferry, "source": "Courier"},
        "Fishing boats saved forty passengers on Monday when the Skerry Island ferry sank. Port Merrin is shut.",
    ]
    first, second = mdsum_spark.summarize_articles(articles, preset="fast")
    assert (first.rank, first.articles, second.articles) == (1, 3, 1)
    assert [each.reason for each in first.removed] == ["duplicate"]
    assert second.summary.summary == articles[0]["text"]
    assert mdsum_spark.summarize_articles([], preset="fast") == []
