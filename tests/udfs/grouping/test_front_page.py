import pytest

from invented_stories import article
from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.grouping.front_page import best_first, describe_story
from mdsum_udfs.grouping.headlines import headline_of, without_outlet
from mdsum_udfs.settings import Settings


@pytest.mark.parametrize(
    ("title", "source", "url", "expected"),
    [
        ("Bridge closes - Harbour Gazette", "Harbour Gazette", None, "Bridge closes"),
        ("Bridge closes | Local | The Harbour Gazette", None, "https://www.harbourgazette.example/a", "Bridge closes"),
        ("Harbour Gazette: Bridge closes", "The Harbour Gazette", None, "Bridge closes"),
        ("Bridge closes for weeks - wave3.com-Ansel News, Weather", None, None, "Bridge closes for weeks"),
        ("Bridge closes for six weeks — Valley Courier", None, None, "Bridge closes for six weeks"),
        ("Bridge closes - WXYZ Channel 4", None, None, "Bridge closes"),
        ("Bridge closes - WHO warns", None, None, "Bridge closes - WHO warns"),
        ("Bridge closes - for good", "Harbour Gazette", None, "Bridge closes - for good"),
        ("Police: Bridge closes", "Harbour Gazette", None, "Police: Bridge closes"),
        ("Veldoria–Karsland talks end", "Harbour Gazette", None, "Veldoria–Karsland talks end"),
        ("Harbour Gazette", "Harbour Gazette", None, ""),
    ],
)
def test_a_title_loses_only_the_outlets_name(title, source, url, expected):
    assert without_outlet(Document("a", "", title, source=source, url=url)) == expected


def test_the_headline_is_the_title_that_the_others_agree_with():
    titles = [
        "You will not believe this",
        "Crack closes Kestrel Bridge",
        "Kestrel Bridge shut",
        "Crack found in bridge",
    ]
    documents = [Document(str(number), "", title) for number, title in enumerate(titles)]
    assert headline_of(documents, "en") == "Crack closes Kestrel Bridge"


def test_with_no_title_the_headline_is_an_opening_sentence():
    text = "Sign up for our newsletter.\n\nThe county closed the Kestrel Bridge on Monday. Repairs will take weeks."
    assert headline_of([Document("a", text)], "en") == "The county closed the Kestrel Bridge on Monday."


def row(name, texts, sources, junk=()):
    documents = (
        Document(str(at), text, source=source) for at, (text, source) in enumerate(zip(texts, sources, strict=True))
    )
    return describe_story(Cluster(name, tuple(documents)), Settings(), junk)


def test_stories_rank_by_the_outlets_that_reported_for_themselves():
    papers = [f"Paper {number}" for number in range(50)]
    rows = [
        row("wire", [f"{article('rates')} Read more in {paper}." for paper in papers], papers),
        row("one outlet", [article("fair", version) for version in range(9)], ["Paper 0"] * 9),
        row("original", [article("flood", version) for version in range(5)], papers[:5]),
        row("junk", [article("wall", version) for version in range(7)], papers[:7], junk=set("0123456")),
    ]
    ranked = [(each["rank"], each["cluster_id"], each["articles"], each["outlets"]) for each in best_first(rows, 9)]
    assert ranked == [(1, "original", 5, 5), (2, "wire", 50, 1), (3, "one outlet", 9, 1), (4, "junk", 7, 0)]
