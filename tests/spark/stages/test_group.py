import json
import random

import pytest
from sklearn.metrics import adjusted_rand_score

from mdsum_spark import cli
from mdsum_spark.runs.folder import RunFolder
from mdsum_spark.runs.kept_tables import FolderStore
from mdsum_spark.runs.progress import Progress
from mdsum_spark.stages.group import group
from mdsum_spark.stages.schemas import ARTICLES, CLUSTERS
from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.core.storage import Location
from mdsum_udfs.grouping.stories import group_articles
from mdsum_udfs.settings import Settings

FAST = Settings(preset="fast", story_articles=6)


def told(story, teller):
    """Sixty words of one story's forty, among words that only this teller uses."""
    names, draw = random.Random(story), random.Random(f"{story} {teller}")
    vocabulary = ["".join(names.choices("bcdfghklmnprstvz", k=6)) for _ in range(40)]
    words = draw.choices(vocabulary, k=60) + ["".join(draw.choices("aeiouwxy", k=6)) for _ in range(20)]
    draw.shuffle(words)
    return " ".join(words) + "."


ROWS = [
    *({"doc_id": f"{story}-{n}", "text": told(story, n)} for story in ("flood", "strike", "vote") for n in range(4)),
    {"doc_id": "fair-a", "text": told("fair", 0), "date": "2020-05-02T09:00:00Z", "language": "de"},
    {"doc_id": "fair-b", "text": told("fair", 1), "date": "2020-05-01T09:00:00Z", "language": "de"},
    {"doc_id": "again-a", "text": told("fair", 0), "date": "2021-05-01T09:00:00Z"},
    {"doc_id": "wire-a", "text": told("wire", 0), "source": "Herald"},
    {"doc_id": "wire-b", "text": told("wire", 0), "source": "herald "},
    {"doc_id": "wire-c", "text": told("wire", 0) + " Thanks for reading.", "url": "https://www.post.example/a"},
    {"doc_id": "wire-d", "text": told("wire", 0), "url": "http://post.example/b"},
    {"doc_id": "wire-e", "text": told("wire", 1), "source": "Courier"},
    *({"doc_id": f"error-{n}", "text": "The page that you asked for was not found."} for n in range(8)),
    {"doc_id": "blank-a", "text": ""},
]


def frame_of(spark, rows):
    return spark.createDataFrame([tuple(map(row.get, ARTICLES.names)) for row in rows], ARTICLES)


def by_id(stories):
    return {story.cluster_id: [document.doc_id for document in story.documents] for story in stories}


@pytest.fixture(scope="module")
def stories(spark):
    grouped = group(frame_of(spark, ROWS), FAST)
    assert grouped.schema.simpleString() == CLUSTERS.simpleString()
    return grouped.collect()


def test_each_article_is_in_the_one_story_that_it_tells(stories):
    found = sorted((sorted({name.split("-")[0] for name in ids}), len(ids)) for ids in by_id(stories).values())
    sizes = [("again", 1), ("blank", 1), ("error", 8), ("fair", 2), ("flood", 4), ("strike", 4)]
    assert found == [([name], size) for name, size in [*sizes, ("vote", 4), ("wire", 5)]]


def test_grouping_in_process_gives_the_same_stories(stories):
    in_process = group_articles([Document(**row) for row in ROWS], FAST)
    assert set(in_process) == {Cluster.from_row(story.asDict(recursive=True)) for story in stories}


def test_a_story_lists_its_articles_by_date_and_keeps_their_language(stories):
    assert [by_id([story])[story.cluster_id] for story in stories if story.language == "de"] == [["fair-b", "fair-a"]]


def test_outlets_count_the_different_carriers_of_a_text(stories):
    outlets = {document.doc_id: document.outlets for story in stories for document in story.documents}
    assert [outlets[f"wire-{letter}"] for letter in "abcde"] == [2, 2, 2, 2, 1]
    assert (outlets["error-0"], outlets["flood-0"]) == (8, 1)


def test_neighbours_give_the_same_stories_and_ids_on_other_partitions_and_with_a_later_article(
    spark, stories, tmp_path
):
    later = {"doc_id": "fair-0", "text": told("fair", 2), "date": "2020-05-04T09:00:00Z"}
    store = FolderStore(Location.of(tmp_path), Progress(lambda: (0, 0)))
    again = group(frame_of(spark, [later, *reversed(ROWS)]).repartition(3), FAST, store, one_block=0).collect()
    expected = {key: ids + ["fair-0"] * ("fair-a" in ids) for key, ids in by_id(stories).items()}
    assert by_id(again) == expected


@pytest.mark.slow
def test_the_command_finds_basils_events(spark, shared, tmp_path):
    articles = shared / "basil-articles.jsonl"
    assert cli.main(["group", str(articles), "-o", str(tmp_path / "out")]) == 0
    true = {row["doc_id"]: row["true_event"] for row in map(json.loads, articles.read_text().splitlines())}
    rows = RunFolder(tmp_path / "out").rows("clusters")
    found = {document["doc_id"]: row["cluster_id"] for row in rows for document in row["documents"]}
    assert adjusted_rand_score(list(true.values()), [found[name] for name in true]) > 0.93


def test_the_command_refuses_input_that_is_already_grouped(spark, example, tmp_path, capsys):
    assert cli.main(["group", str(example), "-o", str(tmp_path / "out"), "--preset", "fast"]) == 2
    assert "nothing to group" in capsys.readouterr().err
