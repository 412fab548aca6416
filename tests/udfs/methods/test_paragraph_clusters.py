import json
import re
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.methods import paragraph_clusters
from mdsum_udfs.methods.paragraph_clusters.clustering import cluster_paragraphs, number_paragraphs
from mdsum_udfs.methods.paragraph_clusters.conjunctions import leading_conjunction
from mdsum_udfs.methods.paragraph_clusters.terms import count_terms
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.selection import Budget
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.papers.ntcir.experiments import run_systems
from mdsum_udfs.settings import Settings
from mdsum_udfs.text import japanese
from mdsum_udfs.text.language import get_language

FLOOD = [
    "The river flooded the valley and the river farms.",
    "River water covered the valley farms overnight.",
    "Farms in the river valley lost crops.",
]
SCHOOL = ["The school sent pupils and teachers home.", "Teachers met pupils at the school gym."]
BRIDGE = ["Engineers closed the bridge for an inspection.", "An inspection of the bridge worried engineers."]
TOPICS = {
    sentence: name for name, topic in {"flood": FLOOD, "school": SCHOOL, "bridge": BRIDGE}.items() for sentence in topic
}
STORY = Cluster.from_texts(["\n\n".join(TOPICS)])


def chosen(source, budget, **options):
    settings = Settings(method="paragraph-clusters", filters=False, **options)
    cluster = prepare(source, settings)
    return [cluster.sentences[index].text for index in paragraph_clusters.select(cluster, budget, settings).scores]


def test_each_topic_gives_one_sentence_and_the_largest_comes_first():
    topics = [TOPICS[text] for text in chosen(STORY, Budget(sentences=3), cluster_factor=1)]
    assert topics[0] == "flood"
    assert sorted(topics) == ["bridge", "flood", "school"]


def test_without_clustering_the_largest_topic_repeats():
    assert set(chosen(STORY, Budget(sentences=3), paragraph_linkage="none")) == set(FLOOD)


def test_two_sentences_a_cluster():
    picks = chosen(STORY, Budget(sentences=3), cluster_factor=1, sentences_per_cluster=2)
    assert [TOPICS[text] == "flood" for text in picks] == [True, True, False]


def test_questions_rank_the_clusters_and_choose_within_them():
    query = "Who met at the gym?\nWhat worried engineers?"
    assert set(chosen(STORY, Budget(sentences=2), query=query)) == {SCHOOL[1], BRIDGE[1]}


def test_a_question_about_nothing_in_the_story_changes_nothing():
    assert chosen(STORY, Budget(sentences=3), query="Any zebras?") == chosen(STORY, Budget(sentences=3))


def test_heading_and_position_clues_choose_within_a_cluster():
    story = Cluster("c", (Document("d", " ".join(FLOOD), title="Crops lost"),))
    assert chosen(story, Budget(sentences=1), clues=("heading",)) == [FLOOD[2]]
    assert chosen(story, Budget(sentences=1), clues=("position",)) == [FLOOD[0]]
    assert chosen(story, Budget(sentences=1), clues=("frequency",)) == [FLOOD[1]]


def test_only_nouns_and_unknown_words_describe_a_paragraph():
    cluster = prepare(Cluster.from_texts(["Zorblax quickly destroyed the beautiful bridge."]), Settings())
    counted = set(count_terms(cluster).nouns.indices)
    assert {word for word, stem in zip(cluster.words, cluster.stems, strict=True) if stem in counted} == {
        "zorblax",
        "bridge",
    }


@pytest.mark.parametrize(
    ("rest", "is_taken"),
    [
        (["The river valley will reopen next week."], True),
        (["The river valley flooded.", "Critics said the river was a disgrace."], True),
        (["The river valley flooded.", "The river rose.", "Crews will return."], False),
    ],
)
def test_the_type_filter_adds_a_second_or_third_sentence_only_if_it_is_an_opinion_or_a_prospect(rest, is_taken):
    story = Cluster.from_texts([" ".join([FLOOD[0], *rest]), SCHOOL[0]])
    picks = chosen(story, Budget(sentences=2), type_filter=True)
    assert picks == [FLOOD[0], rest[-1] if is_taken else SCHOOL[0]]


def test_the_type_filter_skips_a_type_that_the_cluster_already_gave():
    best = "The river valley and the river farms will flood next week."
    story = Cluster.from_texts([f"{best} The river will rise again tomorrow.", SCHOOL[0]])
    assert chosen(story, Budget(sentences=2), type_filter=True) == [best, SCHOOL[0]]


@pytest.mark.parametrize(
    ("options", "oracle", "is_unit"),
    [
        ({}, {"linkage": "ward"}, False),
        ({"paragraph_distance": "cosine"}, {"linkage": "ward"}, True),
        ({"paragraph_linkage": "complete"}, {"linkage": "complete"}, False),
        ({"paragraph_linkage": "complete", "paragraph_vectors": "normalized"}, {"linkage": "complete"}, True),
        (
            {"paragraph_linkage": "average", "paragraph_distance": "cosine"},
            {"linkage": "average", "metric": "cosine"},
            False,
        ),
    ],
)
def test_clusters_equal_scikit_learns(options, oracle, is_unit):
    vectors = np.random.default_rng(0).exponential(2, (60, 12))
    expected = AgglomerativeClustering(7, **oracle).fit_predict(normalize(vectors) if is_unit else vectors)
    assert adjusted_rand_score(expected, cluster_paragraphs(csr_array(vectors), 7, Settings(**options))) == 1


def test_tied_distances_still_give_the_number_of_clusters_asked_for():
    assert set(cluster_paragraphs(csr_array(np.eye(9)), 4, Settings())) == {0, 1, 2, 3}


def test_text_without_paragraphs_is_cut_into_runs():
    flat = Cluster.from_texts([" ".join(TOPICS)])
    assert number_paragraphs(prepare(flat, Settings(filters=False))).tolist() == [0, 0, 1, 1, 2, 2, 3]
    assert len(chosen(flat, Budget(sentences=3))) == 3


@given(
    st.lists(st.lists(st.sampled_from([*TOPICS, "Yes.", "It is.", "\n\n", "..."]), max_size=9), min_size=1, max_size=3),
    st.integers(1, 30),
    st.sampled_from(["ward", "complete", "average", "none"]),
    st.sampled_from(["euclidean", "cosine"]),
)
def test_limits_hold_on_any_text(documents, limit, linkage, distance):
    story = Cluster.from_texts([" ".join(parts) for parts in documents])
    options = {"paragraph_linkage": linkage, "paragraph_distance": distance}
    available = len(prepare(story, Settings(filters=False)).sentences)
    assert len(chosen(story, Budget(sentences=limit), **options)) == min(limit, available)
    assert len(" ".join(chosen(story, Budget(words=limit), **options)).split()) <= limit
    assert len("\n".join(chosen(story, Budget(characters=5 * limit), **options))) <= 5 * limit


def test_a_long_story_is_cut_to_its_most_relevant_paragraphs_and_says_so(monkeypatch):
    monkeypatch.setattr(paragraph_clusters, "MOST_PARAGRAPHS", 2)
    settings = Settings(filters=False, query="school")
    cluster = prepare(STORY, settings)
    selection = paragraph_clusters.select(cluster, Budget(), settings)
    assert {cluster.sentences[index].text for index in selection.scores} == set(SCHOOL)
    assert selection.note == "clustered the 2 most relevant of 7 paragraphs"


@pytest.mark.parametrize(
    ("text", "language", "kept"),
    [
        ("But the dam held.", "en", "the dam held."),
        ("However, the dam held.", "en", "the dam held."),
        ("meanwhile , the dam held .", "en", "the dam held ."),
        ("However hard it rained, the dam held.", "en", None),
        ("But for the dam, the town had flooded.", "en", None),
        ("Yet another dam held.", "en", None),
        ("Butter prices rose.", "en", None),
        ("So far the dam has held.", "en", None),
        ("しかし、堤防は持ちこたえた。", "ja", "堤防は持ちこたえた。"),
        ("ただちに避難した。", "ja", None),
    ],
)
def test_leading_conjunctions(text, language, kept):
    assert text[leading_conjunction(text, language) :] == (kept or text)


@pytest.fixture(scope="module")
def basil_stories(shared):
    events = defaultdict(list)
    for row in map(json.loads, (shared / "basil-articles.jsonl").read_bytes().splitlines()):
        events[row["true_event"]].append(Document(row["doc_id"], row["text"], row["title"], row["date"]))
    return [Cluster(event, tuple(documents)) for event, documents in events.items()]


def test_the_heading_clue_brings_real_summaries_closer_to_their_titles(basil_stories):
    stems = get_language("en").content_stems

    def heading_words(**options):
        return sum(
            len(set(stems(" ".join(document.title for document in story.documents))) & set(stems(" ".join(picks))))
            for story in basil_stories[:30]
            for picks in [chosen(story, Budget(sentences=4), **options)]
        )

    assert heading_words() > 1.05 * heading_words(clues=("frequency",))


def test_real_summaries_are_in_date_order_with_no_leading_conjunction(basil_stories):
    settings = Settings(preset="fast", method="paragraph-clusters")
    reordered = trimmed = 0
    for story, summary in zip(basil_stories, summarize_clusters(basil_stories[:40], settings), strict=False):
        documents = {document.doc_id: document for document in story.documents}
        cited = [documents[sentence.doc_id] for sentence in summary.sentences]
        assert [document.date for document in cited] == sorted(document.date for document in cited)
        assert not re.search(r"^(But|And|However,) ", summary.summary, re.MULTILINE)
        reordered += cited != sorted(cited, key=story.documents.index)
        for document, sentence in zip(cited, summary.sentences, strict=True):
            trimmed += document.text.endswith("But ", 0, sentence.start)
    assert reordered
    assert trimmed


@pytest.mark.slow
def test_on_real_stories_it_beats_lead_and_questions_raise_responsiveness(dev):
    clusters = (Cluster.from_texts(row["documents"], row["id"], references=(row["summary"],)) for row in dev[-100:])
    scores = pd.DataFrame(row for cluster in clusters for row in run_systems(cluster)["scores"])
    means = scores.groupby("system").mean(numeric_only=True)
    assert means["rouge1"]["paragraph-clusters"] > means["rouge1"]["lead"]
    for method in ("paragraph-clusters", "coverage"):
        exact = means["responsiveness_exact"]
        assert exact[f"{method}, with questions"] >= exact[method] + 0.07


@pytest.fixture
def analyzer():
    if not japanese.is_installed():
        pytest.skip("needs the japanese extra")


def test_japanese_is_analyzed_into_nouns_and_other_content_words(analyzer):
    found = japanese.content_words("津波が来ると聞いて、ｽﾞｫﾙﾌﾞの住民は逃げた。")
    assert found == [("津波", True), ("聞く", False), ("ズォルブ", True), ("住民", True), ("逃げる", False)]


def test_a_japanese_question_finds_its_answer_in_real_pages(analyzer, shared):
    documents = []
    for path in sorted((shared / "pages" / "ja").glob("*.json")):
        page = json.loads(path.read_bytes())["V1"]
        paragraphs = [paragraph for section in page["body"]["sections"] for paragraph in section["paragraphs"]]
        if path.stem != "TheJapanNews":  # It writes in English.
            documents.append(Document(path.stem, "\n".join(paragraphs), page["title"]))
    story = Cluster("ja", tuple(documents))
    for question, answer in {"津波注意報はどこに出たか": "宮崎", "イオン銀社長の後任は誰か": "木坂"}.items():
        assert answer in "".join(chosen(story, Budget(sentences=2), query=question))
    for document in documents:
        assert 100 < len("\n".join(chosen(Cluster("ja", (document,)), Budget(characters=250)))) <= 250


def test_japanese_without_its_extra_is_read_by_character_and_says_so(monkeypatch):
    monkeypatch.setattr(japanese, "is_installed", lambda: False)
    cluster = prepare(Cluster.from_texts(["川があふれて、町の学校は休みになった。"]), Settings())
    selection = paragraph_clusters.select(cluster, Budget(), Settings())
    assert list(selection.scores) == [0]
    assert "`japanese` extra" in selection.note
