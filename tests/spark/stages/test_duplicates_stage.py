import pytest

from invented_stories import article
from mdsum_spark.stages.duplicates import find_duplicates

TOPICS = range(30)
QUOTED = article("quoted", sentences=4)
DOCUMENTS = {
    **{f"original{n}": article(n) for n in TOPICS},
    **{f"wrapped{n}": f"From our desk\n{article(n)}\nMore on this tomorrow, as always." for n in TOPICS},
    **{f"truncated{n}": article(n, sentences=7) for n in TOPICS},
    **{f"changed{n}": article(n).replace(" the ", " a ", 3) for n in TOPICS},
    **{f"other{n}": article(n, 1) for n in TOPICS},
    **{f"error{n:04}": "Page not found" for n in range(3000)},
    **{f"filled{n:03}": f"{article('form')} Number {n}" for n in range(300)},
    **{f"quoting{n}": f"{QUOTED} {article(f'q{n}')}" for n in range(5)},
    "quoted": QUOTED,
    "long": article("long", sentences=60),
    "teaser": article("long", sentences=8),
    "yes": "Yes",
    "no": "No",
}


@pytest.fixture(scope="module")
def found(spark):
    documents = spark.createDataFrame(list(DOCUMENTS.items()), "doc_id string, text string")
    return {row.doc_id: (row.best_copy, row.copies) for row in find_duplicates(documents).collect()}


def test_planted_copies_join_their_article_under_the_longest(found):
    for n in TOPICS:
        assert {found[f"{kind}{n}"] for kind in ("original", "wrapped", "truncated", "changed")} == {(f"wrapped{n}", 4)}


def test_different_texts_stay_alone_however_short(found):
    assert found.keys() == DOCUMENTS.keys()
    for doc_id in ["yes", "no", *(f"other{n}" for n in TOPICS)]:
        assert found[doc_id] == (doc_id, 1)


def test_a_page_repeated_exactly_or_nearly_is_one_group_under_its_least_id(found):
    assert found["error2999"] == ("error0000", 3000)
    assert found["filled299"] == ("filled000", 300)


def test_a_teaser_is_found_inside_its_article(found):
    assert found["teaser"] == ("long", 2)


def test_a_text_that_several_articles_quote_does_not_chain_them(found):
    assert len({found[f"quoting{n}"][0] for n in range(5)}) == 5
