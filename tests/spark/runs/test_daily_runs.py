"""The example's three days, run one after the other."""

import json
import shutil

import pytest

from conftest import ROOT
from invented_stories import FOOTER, article
from mdsum_spark.runs.folder import RunFolder
from running import mdsum, table

DAYS = ROOT / "examples" / "days"
FAST = "--preset", "fast"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def by_word(run):
    """Each story's row with its summary, under a word of its headline."""
    summaries = {row["cluster_id"]: row for row in table(run)}
    stories = [row | summaries[row["cluster_id"]] for row in table(run, "stories")]
    words = "Bridge", "nurses", "bank", "whale", "library"
    found = {word: row for word in words for row in stories if word in row["headline"]}
    assert len(found) == len(stories)
    return found


def write(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def runs(spark, tmp_path_factory):
    """The last gets the whole folder, with the two days that it has seen."""
    first, second, third = (tmp_path_factory.mktemp("daily") / "run" for _ in range(3))
    assert mdsum("run", DAYS / "2027-03-01.jsonl", "-o", first, *FAST, "--format", "csv") == 0
    before = contents(first)
    assert mdsum("run", DAYS / "2027-03-02.jsonl", "--previous", first, "-o", second, *FAST) == 0
    assert mdsum("run", DAYS, "--previous", second, "-o", third, *FAST) == 0
    assert contents(first) == before
    return first, second, third


def test_stories_keep_their_ids_and_say_what_changed(runs):
    days = list(map(by_word, runs))
    assert [{word: row["change"] for word, row in day.items()} for day in days] == [
        {"Bridge": "new", "nurses": "new", "bank": "new"},
        {"Bridge": "updated", "nurses": "updated", "bank": "unchanged", "whale": "new"},
        {"Bridge": "updated", "nurses": "updated", "bank": "unchanged", "whale": "unchanged", "library": "new"},
    ]
    assert len({(word, row["cluster_id"]) for day in days for word, row in day.items()}) == 5


def test_a_wire_story_counts_as_one_outlet(runs):
    stories = by_word(runs[0])
    assert [stories["Bridge"][name] for name in ("rank", "articles", "outlets")] == [1, 2, 2]
    assert [stories["bank"][name] for name in ("rank", "articles", "outlets")] == [2, 3, 1]


def test_an_unchanged_story_keeps_its_summary_and_its_accounts(runs):
    first, _, third = (by_word(run)["bank"] for run in runs)
    assert (third["sentences"], third["update"]) == (first["sentences"], [])
    counts = RunFolder(runs[2]).record["counts"]
    kept = sum(len(row["documents"]) for row in table(runs[2], "refined"))
    assert (counts["kept"], counts["documents"]) == (kept, kept + len(table(runs[2], "removed")))
    assert (counts["seen_before"], counts["new_articles"], counts["documents"]) == (9, 3, 11)


def test_an_update_cites_what_is_new_and_only_that(runs):
    texts = {each["doc_id"]: each["text"] for row in table(runs[1], "refined") for each in row["documents"]}
    update = by_word(runs[1])["Bridge"]["update"]
    assert [texts[each["doc_id"]][each["start"] : each["end"]] for each in update] == [each["text"] for each in update]
    assert [each["text"].split()[:2] for each in update] == [["Repairs", "to"], ["A", "free"]]


def test_a_changed_article_replaces_its_earlier_version(runs):
    bridge = by_word(runs[2])["Bridge"]
    [sentence], [replaced] = bridge["update"], table(runs[2], "replaced")
    assert "eight weeks" in sentence["text"]
    assert "six weeks" in replaced["text"]
    assert "six weeks" not in bridge["summary"]
    assert (bridge["articles"], replaced["replaced_by"]) == (3, sentence["doc_id"])


def test_the_earlier_run_is_never_the_output(runs, capsys):
    before = contents(runs[1])
    for output in (runs[1], runs[1] / "inside", runs[1].parent):
        assert mdsum("run", DAYS, "--previous", runs[1], "-o", output, "--overwrite", *FAST) == 2
        assert "never changed" in capsys.readouterr().err
    assert contents(runs[1]) == before


def test_show_prints_the_top_stories(runs, capsys):
    assert mdsum("show", runs[2], "--top", 1) == 0
    shown = capsys.readouterr().out
    assert shown.startswith(f"1. {min(by_word(runs[2]).values(), key=lambda row: row['rank'])['headline']}\n")
    assert "New: " in shown
    assert "whale" not in shown


@pytest.mark.slow
def test_the_same_files_again_change_nothing(runs, tmp_path):
    assert mdsum("run", DAYS, "--previous", runs[2], "-o", tmp_path / "again", *FAST) == 0
    assert by_word(tmp_path / "again") == {
        word: row | {"change": "unchanged", "update": []} for word, row in by_word(runs[2]).items()
    }


@pytest.mark.slow
def test_closed_stories_are_dropped_and_their_articles_stay_seen(runs, tmp_path):
    later = write(tmp_path / "later.jsonl", {"text": article("fair"), "date": "2027-03-10"})
    assert mdsum("group", later, "--previous", runs[2], "-o", tmp_path / "later", *FAST) == 0
    assert mdsum("group", DAYS, "--previous", tmp_path / "later", "-o", tmp_path / "again", *FAST) == 0
    closed = {by_word(runs[2])[word]["cluster_id"] for word in ("bank", "whale")}
    stories = table(tmp_path / "again", "stories")
    assert [row["change"] for row in stories] == ["unchanged"] * 4
    assert closed.isdisjoint(row["cluster_id"] for row in stories)


@pytest.mark.slow
def test_merged_ids_are_recorded_and_boilerplate_is_remembered(spark, tmp_path):
    def rows(day, *topics):
        return ({"id": at, "date": day, "text": f"{article(*topic)}\n\n{FOOTER}"} for at, topic in enumerate(topics))

    first = write(
        tmp_path / "1.jsonl",
        *rows("2027-03-01", ("flood", 0), ("fair",), ("vote",)),
        {"id": 9, "date": "2027-03-09", "text": article("flood", 1)},
    )
    second = write(tmp_path / "2.jsonl", *rows("2027-03-05", ("flood", 2)))
    assert mdsum("run", first, "-o", tmp_path / "first", *FAST) == 0
    assert mdsum("run", second, "--previous", tmp_path / "first", "-o", tmp_path / "second", *FAST) == 0
    ids = {row["documents"][0]["doc_id"]: row["cluster_id"] for row in table(tmp_path / "first", "clusters")}
    assert table(tmp_path / "second", "merged") == [{"cluster_id": ids["9"], "merged_into": ids["0"]}]
    [flood] = [row for row in table(tmp_path / "second", "refined") if row["cluster_id"] == ids["0"]]
    assert len({each["doc_id"] for each in flood["documents"]}) == 3
    assert FOOTER in (tmp_path / "second" / "boilerplate.csv").read_text()


@pytest.mark.slow
def test_a_run_of_the_first_format_is_continued(spark, example, tmp_path):
    earlier = shutil.copytree(ROOT / "tests" / "data" / "run-format-1", tmp_path / "earlier")
    preset = RunFolder(earlier).record["settings"]["preset"]
    inputs = example, write(tmp_path / "undated.jsonl", {"text": article("fair")})
    assert (
        mdsum("run", *inputs, "--previous", earlier, "-o", tmp_path / "next", "--preset", preset, "--no-sbert-grouping")
        == 0
    )
    changes = {row["cluster_id"]: row["change"] for row in table(tmp_path / "next", "stories")}
    before, after = ({row["cluster_id"]: row["summary"] for row in table(run)} for run in (earlier, tmp_path / "next"))
    assert after.items() >= before.items()
    assert {changes[cluster_id] for cluster_id in before} == {"unchanged"}
    assert len(after) == len(before) + 1


@pytest.mark.slow
def test_a_new_story_never_takes_the_id_of_one_in_the_input(spark, tmp_path):
    first, second = (
        write(tmp_path / f"{topic}.jsonl", {"id": 1, "text": article(topic)}) for topic in ("fair", "vote")
    )
    assert mdsum("group", first, "-o", tmp_path / "first", *FAST) == 0
    assert mdsum("group", tmp_path / "first", second, "-o", tmp_path / "both", *FAST) == 0
    assert len({row["cluster_id"] for row in table(tmp_path / "both", "clusters")}) == 2
