"""The summaries that the explorer makes on request."""

import pytest

from mdsum_spark.explorer.catalogue import Choice
from mdsum_spark.explorer.explorer import SummaryRequest


def test_the_same_choices_give_the_runs_own_summary(explorer):
    for story in explorer.stories(Choice(status="ok"))["stories"]:
        opened = explorer.story(story["cluster_id"])
        request = SummaryRequest(story["cluster_id"], query=opened["query"] or "", **explorer.overview()["choices"])
        assert explorer.summarize(request) == opened["summary"] | explorer.remarks(story["cluster_id"])


@pytest.mark.parametrize(
    ("story", "question", "notice"),
    [
        ("ferry", "How many people died?", None),
        ("ferry", "Who is the harbour master?\nWhat do penguins eat?", "No sentence answers “What do penguins eat?”"),
        ("ferry", "Were survivors given blankets and medicine?", "No sentence has “medicine”"),
        ("ferry", "What happened?", None),
        ("tei", "住民は何人避難した？", None),
        ("tei", "野球の試合の結果は？", "No sentence answers"),
    ],
)
def test_a_question_that_no_sentence_answers_gets_a_notice(explorer, story, question, notice):
    notices = explorer.summarize(SummaryRequest(story, "coverage", question))["notices"]
    assert [each[: len(notice or "")] for each in notices] == [notice] * bool(notice)
