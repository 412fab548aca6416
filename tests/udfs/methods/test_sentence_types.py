import pytest

from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.sentence_types import classify
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.settings import Settings

ENGLISH = {
    "main": "The Orley dam burst on Tuesday and flooded three villages in the valley, officials said.",
    "elaboration": "Police moved 400 people from the valley to a school gym before dawn.",
    "background": "The Orley dam was built in 1931 to supply the mills of the valley.",
    "prospective": "Repairs to the Orley dam are expected to begin next month.",
    "opinion": '"I think the neglect of the dam is a disgrace," Mayor Ines Vogt said.',
}
JAPANESE = {
    "main": "県は14日、大雨で北川の堤防が決壊し、三つの集落が浸水したと発表した。",
    "elaboration": "警察によると、住民400人が学校に避難した。",
    "background": "堤防は30年前に造られた。",
    "prospective": "復旧工事は来月始まる見通しだ。",
    "opinion": "住民は「県は謝るべきだ」と批判した。",
}


def types_of(text, **fields):
    return classify(prepare(Cluster("c", (Document("d", text, **fields),)), Settings(filters=False)))


@pytest.mark.parametrize("article", [ENGLISH, JAPANESE])
def test_each_type_is_told_from_its_clues(article):
    assert types_of("\n".join(article.values())) == list(article)


def test_lower_cased_text_has_the_same_types():
    assert types_of("\n".join(ENGLISH.values()).lower()) == list(ENGLISH)


@pytest.mark.parametrize(("year", "kind"), [(2010, "prospective"), (2020, "elaboration"), (2030, "background")])
def test_a_year_is_past_or_future_by_the_articles_date(year, kind):
    assert types_of(f"{ENGLISH['main']} Crews work on it in 2020.", date=f"{year}-05-01")[1] == kind


def test_repeating_the_heading_makes_a_second_sentence_main():
    text = "It was a quiet night. The Orley dam burst and flooded three villages down in the green valley."
    assert types_of(text)[1] == "elaboration"
    assert types_of(text, title="Orley dam bursts")[1] == "main"


def test_a_language_without_clues_still_has_its_lead():
    text = "Le barrage a cédé et les eaux ont inondé trois villages de la vallée. Les habitants sont partis."
    assert types_of(text) == ["main", "elaboration"]


@pytest.mark.parametrize("method", ["coverage", "paragraph-clusters"])
@pytest.mark.parametrize("kind", ENGLISH)
def test_summary_type_asks_for_a_kind_of_sentence(method, kind):
    settings = Settings(preset="fast", method=method, summary_type=kind, sentences=1)
    [summary] = summarize_clusters([Cluster.from_texts(["\n\n".join(ENGLISH.values())])], settings)
    assert summary.summary == ENGLISH[kind]


def test_a_method_that_would_ignore_the_summary_type_refuses_it():
    with pytest.raises(UsageError, match="not with lead"):
        Settings(method="lead", summary_type="opinion")
