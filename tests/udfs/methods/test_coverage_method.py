import json
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import poisson

from invented_stories import article
from mdsum_spark import rouge, summarize
from mdsum_udfs.methods.coverage.cover import cover
from mdsum_udfs.methods.coverage.search import poisson_gains

LEAD = "The Skerry Island ferry sank off Port Merrin on Monday with a cracked hull, and forty passengers were saved."
STORY = [
    f"""{LEAD}

Ada Lund, the captain, ordered everyone on deck at noon. She was the last person to leave the wheelhouse.

Insurers put the loss at nine million dollars and expect several lawsuits. Schools on the island closed for two days.

"The water came in faster than any pump could take it," Lund said.""",
    """Gulls circled over an empty berth in the evening.

All forty passengers were saved on Monday when the Skerry Island ferry sank near Port Merrin.

Divers will inspect the cracked hull when the weather improves. But storms are forecast for the whole week.

The transport ministry has opened an inquiry into the ferry company.""",
]


def lines(documents=STORY, **options):
    return summarize(documents, order="position", **options).summary.splitlines()


def test_gains_are_the_poisson_tail():
    gains = poisson_gains(np.array([0.3, 900.0]), np.array([1.0, 2.0]), np.array([0, 4, 1004]))
    assert gains == pytest.approx([*poisson.sf(range(4), 0.3), *(2 * poisson.sf(range(1000), 900))], abs=1e-8)


def test_the_shortest_summary_tells_the_story():
    (only,) = lines(sentences=1)
    assert "ferry sank" in only


def test_the_opening_names_its_subject_in_full():
    full = "Ada Lund, the captain of the Skerry Island ferry, has resigned."
    bare = "Friends tell the Courier, Lund has resigned as captain of the Skerry Island ferry."
    assert lines([bare, full], sentences=1) == [full]


def test_a_teaser_for_another_story_is_not_picked():
    teaser = "Astronomers have spotted water vapour around a distant planet."
    story = [article("harbour", version) for version in range(2)]
    documents = [f"{story[0]}\n\n{teaser}", story[1]]
    assert teaser in lines(documents, words=1000, method="lead")  # No filter takes it, and there is room.
    assert teaser not in lines(documents, words=1000)


def test_a_reworded_lead_is_not_repeated():
    assert sum("ferry sank" in line for line in lines()) == 1


def test_a_brief_tells_a_loosely_reworded_lead_once():
    leads = [
        "The bishops of the Merrin coast on Tuesday elected Ada Lund as their first woman president after a debate.",
        "A church conference in the capital has elected its first woman leader Tuesday, to applause from the pews.",
    ]
    assert len(lines(leads, words=80)) == 1


@pytest.mark.parametrize(
    "later",
    [
        "Repairs to the cracked pier of the Kestrel Bridge will take eight weeks, the county said on Tuesday.",
        "The county reopened the Kestrel Bridge river crossing on Friday after crews braced its cracked pier.",
    ],
)
def test_the_next_days_lead_is_no_repeat_for_its_names(later):
    lead = "The county shut the Kestrel Bridge on Monday over a cracked pier, and a town lost its only river crossing."
    assert sorted(lines([lead, later])) == sorted([lead, later])


def test_what_sums_up_comes_with_what_it_sums_up():
    said = "Mayor Ines Roth called the company reckless on the radio."
    story = [f"{LEAD} {said} The remarks came after the last passengers reached dry land at Port Merrin harbour."]
    summaries = [" ".join(lines(story, words=words)) for words in range(20, 50)]
    assert {said in summary for summary in summaries if "remarks" in summary} == {True}


def test_jumps_are_priced(monkeypatch):
    def depth():
        stories = ([article(topic, version, 20) for version in range(3)] for topic in range(10))
        return np.mean([each.start for story in stories for each in summarize(story, words=100).sentences])

    priced = depth()
    monkeypatch.setitem(cover.__globals__, "JUMP_PRICE", 0.0)
    assert priced < depth()


@settings(max_examples=40)
@given(st.integers(1, 130))
def test_words_are_a_hard_limit_and_leaning_sentences_bring_what_they_need(words):
    summary = " ".join(lines(words=words))
    assert len(summary.split()) <= words
    assert summary or words < 8
    assert "She was the last" not in summary or "Ada Lund" in summary
    assert "Lund said" not in summary or "Ada Lund" in summary
    assert "But storms" not in summary or "Divers will" in summary


@pytest.mark.parametrize("count", range(1, 14))
def test_sentences_are_an_exact_count_where_there_are_enough(count):
    assert len(lines(sentences=count)) == min(count, 11)


@pytest.mark.parametrize("characters", [60, 108, 300])
def test_characters_are_a_hard_limit(characters):
    assert 0 < len(summarize(STORY, characters=characters).summary) <= characters


def test_a_limit_beyond_any_cluster_changes_nothing():
    assert lines(words=10**30) == lines(words=1000)


def test_each_question_gets_its_answer():
    summary = " ".join(lines(sentences=2, query="What do insurers expect?\nDid schools close?"))
    assert "lawsuits" in summary
    assert "Schools" in summary


def test_a_query_that_matches_nothing_changes_nothing():
    assert lines(words=60, query="volcano") == lines(words=60)


@pytest.mark.parametrize("change", [str.lower, str.upper])
def test_letter_case_does_not_empty_a_summary(change):
    (only,) = lines([change(text) for text in STORY], sentences=1)
    assert change("ferry sank") in only


@pytest.mark.parametrize(
    "text",
    [
        "Ferry sinks.",
        "ferry sinks off the coast",
        "He said it was so.",
        "It is what it is.",
        "the ferry sank and then the boats came and " * 200,
        "Паром затонул в понедельник у берега. Все пассажиры были спасены рыбаками.",
        "渡轮周一在港口外沉没。所有乘客都被渔民救起。",
        "เรือข้ามฟากจมเมื่อวันจันทร์ ผู้โดยสารทุกคนได้รับการช่วยเหลือ " * 20,
    ],
    ids=lambda text: ascii(text[:12]),
)
@pytest.mark.parametrize("language", [None, "en"])
def test_short_unpunctuated_and_foreign_text_gets_a_summary(text, language):
    summary = summarize([text], language=language)
    assert summary.status == "ok"
    assert all(sentence.text == text[sentence.start : sentence.end] for sentence in summary.sentences)


def test_exchanges_raise_the_expected_overlap():
    def overlap(exchanges):
        stories = ([article(topic, version, 20) for version in range(3)] for topic in range(10))
        summaries = (summarize(story, exchanges=exchanges, words=100, filters=False) for story in stories)
        return sum(sentence.score for summary in summaries for sentence in summary.sentences)

    assert overlap(100) > overlap(0)


def test_a_chain_of_thousands_of_leaning_sentences_gives_an_exact_count():
    text = "Ada Lund counted the boats in the harbour. " + " ".join(
        f"She then saw boat {n} go out." for n in range(3000)
    )
    assert len(lines([text], sentences=7)) == 7


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_rouge_on_real_news(dev, preset):
    summaries = [summarize(row["documents"], preset=preset, order="position").summary for row in dev]
    scores = rouge(summaries, [row["summary"] for row in dev], metrics=("rouge1", "rouge2"))
    assert scores["rouge1_f"].mean() >= 0.484
    assert scores["rouge2_f"].mean() >= 0.184
    assert scores["length"].mean() <= 270


def test_it_beats_lead_and_lexrank_in_five_languages(shared):
    by_language = defaultdict(list)
    for line in (shared / "multiling2011" / "clusters.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        by_language[row["language"]].append(row)

    def score(language, method):
        rows = by_language[language]
        texts = [summarize(row["documents"], language=language, method=method, words=250).summary for row in rows]
        return rouge(texts, [row["summaries"] for row in rows], metrics=("rouge1",), language=language)[
            "rouge1_f"
        ].mean()

    assert len(by_language) == 5
    for baseline in ("lead", "lexrank"):
        gains = [score(language, "coverage") - score(language, baseline) for language in by_language]
        assert np.mean(gains) > 0.005
        assert sum(gain > 0 for gain in gains) >= 4  # one pick in a language's ten stories moves it by 0.01
