import pytest

from invented_stories import FOOTER, PLAIN_FOOTER, article, paywall, story
from mdsum_spark.stages import schemas
from mdsum_spark.stages.refine import refine
from mdsum_udfs.settings import Settings

SHARED = article("shared")
WIRE = article("wire")
MISSING = "Error 404. Sorry, the page you requested is unavailable. Please visit our homepage or search the site."


def wire_copy(outlet):
    name = article(f"outlet {outlet}").split()[1]
    return f"From the {name} desk\n\n{WIRE}\n\nNobody else would say anything more about it last night."


CORPUS = [
    *(story(f"footer{n}", f"{article(n)}\n\n{FOOTER}\n\n{PLAIN_FOOTER}", article(n, 1)) for n in range(6)),
    *(story(f"paywall{n}", article(f"p{n}"), paywall(n)) for n in range(8)),
    *(story(f"wire{n}", wire_copy(n), article("wire", n + 1)) for n in range(50)),
    story("wire in one story", *map(wire_copy, range(50))),
    *(story(f"brief{n}", f"{article('brief', sentences=4)}\n\n{FOOTER}") for n in range(6)),
    story("thrice", *["The bridge is shut. Ferries still run."] * 3),
    story("error pages", *[MISSING] * 30),
    story("train", SHARED, article("shared", 1), split="train"),
    story("test", SHARED + " One more line.", article("shared", 2), split="test"),
    story("copies", article("c"), article("c").upper(), article("c", sentences=7), "", article("c", 1)),
    story("stray", article("s"), article("s", 1), article("elsewhere")),
    story("odd pair", article("left"), article("right")),
    story("no documents"),
]


def tables(spark, settings, rows=CORPUS, partitions=2):
    result = refine(spark.createDataFrame(rows, schemas.CLUSTERS).repartition(partitions), settings)
    names = "refined", "removed", "cuts", "boilerplate", "shared_between_splits", "repeated"
    return {name: [row.asDict(recursive=True) for row in getattr(result, name).collect()] for name in names}


@pytest.fixture(scope="module")
def safe(spark):
    return tables(spark, Settings(preset="fast"))


def reasons(found, prefix):
    return {row["doc_id"]: row["reason"] for row in found["removed"] if row["cluster_id"].startswith(prefix)}


def kept(found):
    return {document["doc_id"]: document["text"] for row in found["refined"] for document in row["documents"]}


def test_every_document_is_refined_or_removed(safe):
    everything = [document["doc_id"] for row in CORPUS for document in row["documents"]]
    assert sorted([*kept(safe), *(row["doc_id"] for row in safe["removed"])]) == sorted(everything)
    assert all(row["summaries"] == [f"About {row['cluster_id']}."] for row in safe["refined"])


def test_footers_are_cut_and_recorded_and_their_articles_kept(safe):
    assert [kept(safe)[f"footer{n}/0"] for n in range(6)] == [article(n) for n in range(6)]
    assert sorted(row["text"] for row in safe["cuts"]) == [FOOTER] * 12 + [PLAIN_FOOTER] * 6
    read = {row["cluster_id"]: row["documents"] for row in CORPUS}
    for cut in safe["cuts"]:
        assert read[cut["cluster_id"]][cut["position"]]["text"][cut["start"] : cut["end"]] == cut["text"]
    assert {"action": "auto", "kind": "paragraph", "text": FOOTER, "documents": 12} in safe["boilerplate"]


def test_a_template_is_found_whatever_fills_it(safe):
    assert reasons(safe, "paywall") == {f"paywall{n}/1": "template" for n in range(8)}


def test_an_error_page_is_found_when_all_its_copies_are_in_one_cluster(safe):
    assert list(reasons(safe, "error pages").values()) == ["template"] * 30


def test_a_wire_story_is_news_however_many_outlets_carry_it(safe):
    assert [kept(safe)[f"wire{n}/0"] for n in range(50)] == [wire_copy(n) for n in range(50)]
    assert list(reasons(safe, "wire in one").values()) == ["near_duplicate"] * 49
    assert (safe["repeated"][0]["copies"], safe["repeated"][0]["clusters"]) == (100, 51)


def test_a_repeated_brief_with_nothing_beside_it_is_not_lost(safe):
    assert [kept(safe)[f"brief{n}/0"] for n in range(6)] == [article("brief", sentences=4)] * 6
    assert reasons(safe, "thrice") == {"thrice/1": "duplicate", "thrice/2": "duplicate"}


def test_an_article_that_two_stories_share_is_kept_and_reported_between_splits(safe):
    assert {"train/0", "test/0"} <= kept(safe).keys()
    shared = {row["doc_id"]: (row["splits"], row["best_copy"]) for row in safe["shared_between_splits"]}
    assert shared == dict.fromkeys(["train/0", "test/0"], (["test", "train"], "test/0"))


def test_copies_within_a_cluster_name_the_one_that_stays(safe):
    removed = {
        row["position"]: (row["reason"], row["duplicate_of"])
        for row in safe["removed"]
        if row["cluster_id"] == "copies"
    }
    assert removed == {1: ("duplicate", "copies/0"), 2: ("near_duplicate", "copies/0"), 3: ("empty", None)}


def test_a_stray_article_goes_only_when_the_others_agree(safe):
    assert reasons(safe, "stray") == {"stray/2": "off_topic"}
    assert reasons(safe, "odd pair") == {}


@pytest.mark.slow
def test_the_result_does_not_depend_on_order_or_partitions(spark, safe):
    other = tables(spark, Settings(preset="fast"), CORPUS[::-1], partitions=5)
    assert {name: sorted(map(str, rows)) for name, rows in other.items()} == {
        name: sorted(map(str, rows)) for name, rows in safe.items()
    }


def test_the_papers_rules_remove_every_shared_text_and_every_lone_survivor(spark):
    rows = [
        story("a", SHARED, article("a"), article("a", 1)),
        story("b", SHARED, article("b")),
        story("c", article("c"), article("c"), "One sentence only.", article("c", sentences=7)),
    ]
    found = tables(spark, Settings(preset="paper", sbert_filter=False), rows)
    assert {row["doc_id"]: (row["reason"], row["duplicate_of"]) for row in found["removed"]} == {
        "a/0": ("duplicate_across_clusters", "b/0"),
        "b/0": ("duplicate_across_clusters", "a/0"),
        "b/1": ("too_few_documents", None),
        "c/1": ("duplicate", "c/0"),
        "c/2": ("single_sentence", None),
    }


@pytest.mark.slow
def test_no_clusters_give_empty_tables(spark):
    assert not any(tables(spark, Settings(preset="fast"), []).values())
