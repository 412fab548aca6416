import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.evaluation.extract_measures import answer_scores, extract_scores, fewest_edits
from mdsum_udfs.evaluation.extracts import read_answers, read_extracts
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.papers.ntcir.topics import derive_topic
from mdsum_udfs.settings import Settings

BURST, FAILED = "The dam burst on Tuesday.", "The old dam failed this week."
MOVED, GYM = "But police moved 400 people.", "They slept in a gym."
FACTS = [[[BURST], [FAILED]], [[MOVED, GYM]]]


@pytest.mark.parametrize(
    ("lines", "coverage", "precision"),
    [
        ([BURST, MOVED, GYM], 1, 1),
        ([BURST, FAILED], 0.5, 1),
        ([FAILED, GYM, "Rain fell."], 0.75, 2 / 3),
        ([f"{FAILED} {GYM} Rain fell."], 0.75, 2 / 3),
        (["Police moved 400 people."], 0.25, 1),
        (["the dam burst on tuesday ."], 0.5, 1),
        (["The dam."], 0, 0),
        ([], 0, 0),
    ],
)
def test_coverage_counts_a_fact_once_and_precision_every_correct_sentence(lines, coverage, precision):
    expected = {"coverage": coverage, "precision": precision, "extract_redundancy": precision - coverage}
    assert extract_scores("\n".join(lines), FACTS) == pytest.approx(expected)


def test_an_extract_sentence_that_the_summary_splits_in_two_still_counts():
    assert extract_scores(f"{BURST}\n{GYM}", [[[f"{BURST} {GYM}"]]])["precision"] == 1


@pytest.mark.parametrize(
    ("summary", "answers", "exact", "edit"),
    [
        ("Mayor Ines Vogt spoke.", ["ines vogt"], 1, 1),
        ("Mayor Ines Voigt spoke.", ["Ines Vogt"], 0, 7 / 8),
        ("Some 4000 left Orley.", ["400", "Orley"], 0.5, 1),
        ("震源は日向灘だった。", ["日向灘"], 1, 1),
        ("震源は日向沖だった。", ["日向灘"], 0, 2 / 3),
        ("", ["Ines Vogt"], 0, 0),
    ],
)
def test_responsiveness(summary, answers, exact, edit):
    assert list(answer_scores(summary, answers).values()) == pytest.approx([exact, edit])


@given(st.text("abc語", max_size=6), st.text("abc語", max_size=12))
def test_fewest_edits_equals_a_search_of_every_stretch(pattern, text):
    stretches = (text[start:end] for end in range(len(text) + 1) for start in range(end + 1))
    assert fewest_edits(pattern, text) == min(Levenshtein.distance(pattern, stretch) for stretch in stretches)


def test_extracts_read_alike_from_json_lines_and_a_spreadsheet(tmp_path):
    rows = [(1, "", BURST), (1, "", FAILED), (2, "a", MOVED), (2, "a", GYM)]
    lines = [json.dumps({"id": 7, "fact": fact, "set": group, "sentence": text}) for fact, group, text in rows]
    (tmp_path / "e.jsonl").write_text("\n".join(lines))
    cells = [f"7;{fact};{group};{text}" for fact, group, text in rows]
    (tmp_path / "e.csv").write_text("\r\n".join(["\ufeffOur extracts", "", "Cluster ID;Fact;Set;Sentence", *cells]))
    assert read_extracts(str(tmp_path / "e.jsonl")) == read_extracts(str(tmp_path / "e.csv")) == {"7": FACTS}


def test_a_list_gives_a_fact_or_an_answer_an_item(tmp_path):
    path = tmp_path / "topics.jsonl"
    path.write_text(json.dumps({"id": "a", "extracts": [BURST, GYM], "answers": ["Tuesday", 400]}))
    assert read_extracts(str(path)) == {"a": [[[BURST]], [[GYM]]]}
    assert read_answers(str(path)) == {"a": ["Tuesday", "400"]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "a", "reply": "x"}', "row 1: there is no column answer"),
        ('{"id": "", "answer": "x"}', "the id is empty"),
        ('{"id": "a", "answer": " "}', "has no words"),
        ('{"id": "a", ', "row 1"),
    ],
)
def test_a_row_that_cannot_be_read_is_named(tmp_path, line, cause):
    (tmp_path / "answers.jsonl").write_text(line)
    with pytest.raises(UsageError, match=cause):
        read_answers(str(tmp_path / "answers.jsonl"))


def test_a_topic_aligns_the_reference_and_asks_without_giving_answers_away():
    sources = ["Heavy rain burst the dam at Orley.", "Police moved 400 people from Orley to a gym.", "Cats purr."]
    reference = "Heavy rain has burst a dam near Orley. Police moved 400 people out of Orley."
    cluster = Cluster.from_texts(sources, references=(reference,))
    topic = derive_topic(prepare(cluster, Settings(filters=False)))
    assert topic.facts == [[[sources[0]]], [[sources[1]]]]
    assert topic.answers == ["Orley", "400"]
    assert topic.questions == ["rain has burst a dam near what?", "police moved what people out of?"]
