from dataclasses import replace

import pyarrow as pa
import pytest

from invented_stories import article
from mdsum_udfs.core.cluster import Document
from mdsum_udfs.grouping.blocks import story_ids
from mdsum_udfs.grouping.neighbours import find_links, list_keys
from mdsum_udfs.grouping.stories import group_articles, nodes_of
from mdsum_udfs.grouping.versions import is_version
from mdsum_udfs.settings import Settings

FAST = Settings(preset="fast")


def dated(name, text, day):
    return Document(name, text, date=f"2027-03-{day:02}T09:00:00Z")


def ids_of(articles, stories, settings=FAST):
    """The story of each article, where `stories` has those of the earlier ones."""
    nodes = [node | {"story": stories.get(node["doc_id"])} for node in nodes_of(articles, settings)]
    ids = story_ids(nodes, len(nodes), settings)
    return {node["doc_id"]: ids[node["node"]] for node in nodes}


def sizes(articles, settings=FAST):
    return sorted(len(story.documents) for story in group_articles(articles, settings))


def test_a_story_lasts_while_articles_keep_coming():
    assert sizes([dated(str(day), article("flood", day), day) for day in (1, 6, 11, 19)]) == [1, 3]


def test_copies_do_not_count_against_the_limit_of_a_story():
    copies = [dated(f"c{number}", f"{article('flood')} Page {number}.", 1 + number % 3) for number in range(30)]
    others = [dated(f"o{number}", article("flood", number, 3), 4) for number in range(1, 5)]
    assert sizes(copies + others, replace(FAST, story_articles=3)) == [2, 32]


def test_a_story_keeps_its_id_when_an_older_article_arrives():
    articles = [dated("late", article("flood", 0), 1), dated("first", article("flood", 1), 3)]
    assert ids_of(articles, {"first": "kept"}) == {"late": "kept", "first": "kept"}


def test_two_stories_become_one_only_through_a_new_article_and_the_older_id_stays():
    earlier = [dated("a", article("flood", 0), 1), dated("b", article("flood", 1), 2)]
    stories = {"a": "older", "b": "younger"}
    assert ids_of([*earlier, dated("c", article("vote"), 3)], stories).items() >= stories.items()
    assert set(ids_of([*earlier, dated("c", article("flood", 2), 3)], stories).values()) == {"older"}


def test_a_full_story_takes_no_more():
    articles = [dated(name, article("flood", name, 3), 1) for name in "abc"]
    ids = ids_of(articles, {"a": "full", "b": "full"}, replace(FAST, story_articles=2))
    assert ids["a"] == ids["b"] == "full" != ids["c"]


@pytest.mark.parametrize("batch_size", [7, 100, 5000])
def test_articles_are_linked_to_their_own_story_wherever_batches_end(batch_size):
    articles = [Document(f"{topic}-{version}", article(topic, version)) for topic in range(40) for version in range(3)]
    nodes = nodes_of(articles, FAST)
    schema = pa.schema({"node": pa.int64(), "day": pa.int32(), "terms": pa.binary()})
    keyed = pa.Table.from_batches(list_keys([pa.RecordBatch.from_pylist(nodes, schema)], FAST))
    keyed = keyed.sort_by([("key", "ascending"), ("node", "ascending")])
    links, whole = (pa.Table.from_batches(find_links(keyed.to_batches(size), FAST)) for size in (batch_size, None))
    assert links.equals(whole)
    strongest = {link["src"]: link["dst"] for link in links.sort_by("strength").to_pylist()}
    topics = [node["doc_id"].split("-")[0] for node in nodes]
    assert sum(topics[node] == topics[other] for node, other in strongest.items()) > 0.9 * len(nodes)


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("At least 14 people died when a ferry capsized.", "At least 9 people died when a ferry capsized.", True),
        ("At least 14 people died when a ferry capsized.", "The council passed its budget for schools.", False),
        ("The winning numbers were 4, 11, 19, 27 and 33.", "The winning numbers were 2, 8, 21, 30 and 38.", False),
    ],
)
def test_not_every_text_at_a_known_address_is_a_version(earlier, later, expected):
    first, second = (Document("a", text, url="https://post.example/latest") for text in (earlier, later))
    assert is_version(first, second, FAST) == expected
