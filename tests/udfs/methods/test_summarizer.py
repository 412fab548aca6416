import numpy as np
import pytest

import mdsum_spark
from mdsum_udfs.core.batching import run_together
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.methods import METHODS, lead, prepare
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.settings import Settings

STORY = [
    "A storm closed the harbour of Port Merrin on Monday.\n\nAnd  the ferries will stay in port until the wind drops.",
    "Forecasters expect the storm over Port Merrin to ease on Wednesday. Two fishing boats sank at their moorings.",
]


def test_tasks_share_each_model_call():
    def task(*rounds):
        replies = []
        for inputs in rounds:
            replies += list((yield inputs))
        return replies

    calls = []
    results = run_together(
        [task([1], [2]), "plain", task([3, 4])], lambda batch: calls.append(batch) or -np.array(batch)
    )
    assert results == [[-1, -2], "plain", [-3, -4]]
    assert calls == [[1, 3, 4], [2]]


@pytest.mark.parametrize("method", METHODS)
def test_every_sentence_cites_its_place_in_a_document(method):
    summary = mdsum_spark.summarize(STORY, method=method, references="A storm closed the harbour and two boats sank.")
    assert summary.sentences
    for sentence in summary.sentences:
        source = STORY[int(sentence.doc_id.removeprefix("story/"))]
        assert source[sentence.start : sentence.end].split() == sentence.text.split()


def test_a_cluster_that_fails_or_is_too_large_leaves_the_others_alone(monkeypatch):
    select = lead.select
    monkeypatch.setattr(lead, "select", lambda cluster, *rest: select(cluster, *rest) if cluster.query else 1 / 0)
    monkeypatch.setattr(prepare, "MOST_SENTENCES", 10)
    clusters = [Cluster.from_texts(texts) for texts in (STORY, STORY * 4, [], [""])]
    summaries = summarize_clusters([*clusters, Cluster.from_texts(STORY, query="storm")], Settings(method="lead"))
    assert [summary.status for summary in summaries] == ["failed", "refused", "empty", "empty", "ok"]
    assert summaries[0].note == "ZeroDivisionError: division by zero"


def test_in_process_documents_may_be_records_or_one_text():
    assert mdsum_spark.summarize([{"id": 7, "text": STORY[0]}], preset="fast").sentences[0].doc_id == "7"
    assert str(mdsum_spark.summarize(STORY[1], preset="fast")).startswith("Forecasters")
    with pytest.raises(mdsum_spark.UsageError, match="must be text"):
        mdsum_spark.summarize([5])
