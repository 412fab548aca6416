"""Searching, the index and its cache, with no Spark and no browser."""

import os
import shutil
import stat
import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import ROOT
from mdsum_spark.explorer import cache, library
from mdsum_spark.explorer.catalogue import Choice
from mdsum_spark.explorer.differences import differences
from mdsum_spark.explorer.explorer import Explorer
from mdsum_spark.explorer.matching import Search
from mdsum_spark.explorer.story import shown_summary
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.cluster import Cluster
from synthetic_runs import changed_run, word_of, write_run

STORED = ROOT / "tests" / "data"
TEXTS = {
    "french": "Odile Lefèvre a quitté Łódź.",
    "decomposed": "Rene\u0301 left the Großer Hafen in Tromsø.",
    "japanese": "北川の堤防が決壊し、ｶﾞｽが止まった。",
    "korean": "서울에서 회의가 열렸다.",
    "arabic": "زار مُحَمَّد المدينة.",
    "hindi": "दिल्ली में बारिश हुई।",
    "ended": "The nurses’ strikes ended. It cost $2.4 million, said Acme™.",
    "swapped": "A strike of nurses. Nurses say that the strike goes on.",
}


def indexed(folder, cache_folder):
    explorer = Explorer(RunFolder(folder), cache_folder)
    explorer.library.build_index()
    assert explorer.library.progress is None
    return explorer


def ids(explorer, **choice):
    return [story["cluster_id"] for story in explorer.stories(Choice(**choice))["stories"]]


@pytest.fixture(scope="module")
def languages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    rows = [{"cluster_id": name, "documents": [{"doc_id": name, "title": "-", "text": TEXTS[name]}]} for name in TEXTS]
    return indexed(changed_run(folder / "run", {"refined": rows}, listed=["refined"]), folder / "cache")


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("lefevre LODZ", {"french": ["Lefèvre", "Łódź"]}),
        ("rené grosser tromso", {"decomposed": ["Rene\u0301", "Großer", "Tromsø"]}),
        ("堤防 ガス", {"japanese": ["堤防", "ｶﾞｽ"]}),
        ("防堤", {}),
        ("서울", {"korean": ["서울"]}),
        ("محمد", {"arabic": ["مُحَمَّد"]}),
        ("दिल्ली", {"hindi": ["दिल्ली"]}),
        ("“nurses' strikes” 2.4 acme", {"ended": ["nurses’ strikes", "2.4", "Acme"]}),
        ('"strike"', {"swapped": ["strike", "strike"]}),
        ("strike", {"swapped": ["strike", "strike"], "ended": ["strikes"]}),
        ("trikes", {}),
        ("?!", {}),
    ],
)
def test_what_a_search_finds_and_marks(languages, search, found):
    matches = {row["cluster_id"]: row["match"] for row in languages.stories(Choice(search))["stories"]}
    marked = {name: [match["text"][start:end] for start, end in match["spans"]] for name, match in matches.items()}
    assert list(marked.items()) == list(found.items())


@given(st.text(max_size=30), st.text(max_size=400))
def test_any_search_is_answered_and_its_marks_lie_in_the_snippet(languages, search, text):
    languages.stories(Choice(search))
    passage, spans = Search(search).snippet(f"{text} {search}")
    assert all(0 <= start < end <= len(passage) for start, end in spans)


def test_filters_and_searches_agree_with_a_plain_scan(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "PAGE_SIZE", 1000)
    monkeypatch.setattr(library, "MOST_SCORED", 20)
    explorer = indexed(write_run(tmp_path / "run", 600), tmp_path / "cache")
    articles = [(row["cluster_id"], each) for row in explorer.run.rows("refined") for each in row["documents"]]
    word, outlet = word_of(150), articles[0][1]["source"]
    having = {story for story, each in articles if word in f"{each['title']} {each['text']}".lower()}
    in_may = {story for story, each in articles if each["date"].startswith("2026-05")}
    may = {"since": date(2026, 5, 1), "until": date(2026, 5, 31)}
    assert len(having) > 20
    assert sorted(ids(explorer, search=word)) == sorted(having)
    assert set(ids(explorer, search=word, **may)) == having & in_may != set()
    assert set(ids(explorer, outlet=outlet)) == {story for story, each in articles if each["source"] == outlet}
    assert sum(bar["articles"] for bar in explorer.stories(Choice())["bars"]) == len(articles)
    days = [row["first_day"] for row in explorer.stories(Choice(sort="oldest"))["stories"]]
    assert days == sorted(days) == [row["last_day"] for row in explorer.stories(Choice(sort="newest"))["stories"]][::-1]


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_run_opens_whole_before_and_after_it_is_indexed(version, tmp_path):
    run = RunFolder(STORED / f"run-format-{version}")
    before, after = Explorer(run, tmp_path), indexed(run.folder, tmp_path)
    assert set(ids(before)) == set(ids(after)) == {row["cluster_id"] for row in run.rows("summaries")}
    stories = [after.story(story) for story in ids(after)]
    assert sum(story["articles"] for story in stories) == run.record["counts"]["documents"]
    assert sum(story["removed"] for story in stories) == sum(run.record["counts"]["removed"].values())
    for story in stories:
        early = before.story(story["cluster_id"])
        assert all(early[name] == story[name] for name in ("documents", "removals", "summary"))
    assert ids(after, search='"gannet sands"') == ["whale-rescue"]


def test_what_a_format_1_note_calls_off_topic_is_listed_as_left_out():
    summary = {"status": "ok", "note": "a short list; left out as off topic: s/1, s/10"}
    shown = shown_summary(summary, Cluster.from_texts(["Some text."] * 12, "s"))
    assert ([row["doc_id"] for row in shown["left_out"]], shown["note"]) == (["s/1", "s/10"], "a short list")


def test_differences_are_words_and_whole_figures():
    first, second = "It cost $2.4 million. 住民400人が避難した。", "By AP. It cost $2.5 million. 住民400人が帰宅した。"
    ours, theirs = differences(first, second)
    assert [first[start:end] for start, end in ours] == ["2.4", "避難"]
    assert [second[start:end] for start, end in theirs] == ["By AP.", "2.5", "帰宅"]


def test_an_index_is_private_kept_for_the_next_start_and_renewed_with_its_run(tmp_path):
    run, kept = write_run(tmp_path / "run", 5), tmp_path / "cache"
    files = sorted(run.rglob("*"))
    indexed(run, kept)
    [entry] = kept.iterdir()
    assert [stat.S_IMODE(folder.stat().st_mode) for folder in (kept, entry)] == [0o700, 0o700]
    assert sorted(run.rglob("*")) == files
    assert Explorer(RunFolder(run), kept).library.progress is None
    (entry / "parts.sqlite").write_bytes(b"damaged" * 1000)
    assert len(ids(indexed(run, kept), search="the")) == 5
    assert len(ids(indexed(write_run(run, 7), kept))) == 7
    assert len(list(kept.iterdir())) == 1


def test_the_cache_drops_the_indexes_of_deleted_idle_and_least_recent_runs(tmp_path, monkeypatch):
    kept = tmp_path / "cache"

    def open_run(name):
        indexed(write_run(tmp_path / name, 5), kept)
        return {(entry / "source").read_text().rpartition("/")[2]: entry for entry in kept.iterdir()}

    entries = [open_run(name) for name in "abc"][-1]
    shutil.rmtree(tmp_path / "a")
    os.utime(entries["b"], (0, 0))
    assert set(open_run("d")) == {"c", "d"}
    monkeypatch.setattr(cache, "MOST_BYTES", 1.5 * sum(file.stat().st_size for file in entries["c"].iterdir()))
    assert set(open_run("e")) == {"d", "e"}


def test_with_no_index_stories_still_open_and_nothing_is_left_behind(tmp_path):
    run = RunFolder(write_run(tmp_path / "run", 5))
    stopped = Explorer(run, tmp_path / "cache")
    stopped.library.stop_indexing()
    stopped.library.build_index()
    assert list((tmp_path / "cache").iterdir()) == []
    (tmp_path / "file").touch()
    failed = Explorer(run, tmp_path / "file" / "cache")
    failed.library.build_index()
    assert "No index could be written" in failed.stories(Choice())["indexing"]["fault"]
    assert len(failed.story("story-3")["documents"]) == 3


def test_the_first_page_needs_no_heavy_import(tmp_path):
    program = (
        "import sys, pathlib, mdsum_spark.cli.commands.serve as serve, mdsum_spark.explorer.catalogue as catalogue;"
        "serve.Explorer(serve.RunFolder(sys.argv[1]), pathlib.Path(sys.argv[2])).stories(catalogue.Choice());"
        "print(*{'numba', 'scipy', 'pyspark', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, STORED / "run-format-2", tmp_path]).split() == []
