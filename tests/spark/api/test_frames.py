import json

import pytest

import mdsum_spark
from running import write_stories


def test_articles_with_a_cluster_id_become_clusters_and_every_id_is_made_unique(spark, tmp_path):
    (tmp_path / "a.csv").write_text(
        "cluster_id,id,text,summary\n1,z,First.,\n2,z,Other.,\n1,a,Second.,Gist.\n1,z,Again.,\n,q,Loose.,\n3,q,Late.,\n1,z,First.,\n"
    )
    rows = [{"id": 3, "documents": ["Whole."]}, {"id": "3", "documents": ["Whole again."]}, {"id": 4, "documents": []}]
    (tmp_path / "b.jsonl").write_text("\n".join(map(json.dumps, rows)))
    corpus = mdsum_spark.read(spark, tmp_path)
    clusters = {
        row.cluster_id: ([item.text for item in row.documents], row.summaries) for row in corpus.clusters.collect()
    }
    assert clusters == {
        "1": (["First.", "Second.", "Again."], ["Gist."]),
        "2": (["Other."], []),
        "3": (["Whole."], []),
        "3@b.jsonl:2": (["Whole again."], []),
        "3@articles": (["Late."], []),
        "4": ([], []),
    }
    assert [row.text for row in corpus.articles.collect()] == ["Loose."]
    assert sorted((row.file, row.row, row.reason) for row in corpus.rejected.collect()) == [
        ("a.csv", 7, "repeated id: 1 / z")
    ]
    ids = {item.doc_id for row in corpus.clusters.collect() for item in row.documents}
    assert ids == {"z", "a", "z@a.csv:4", "q", "3/0", "3@b.jsonl:2/0"}
    assert corpus.counts == {"clusters": 6, "loose_articles": 1, "documents": 8, "rejected": 1, "renamed_ids": 3}


def test_a_users_own_frame_is_summarized_and_scored(spark):
    text = "A storm closed the harbour of Port Merrin on Monday."
    frame = spark.createDataFrame([(7, [text], text)], "ID long, Documents array<string>, summary string")
    summaries = mdsum_spark.summarize_clusters(frame, preset="fast")
    assert [(row.cluster_id, row.summary) for row in summaries.collect()] == [("7", text)]
    assert mdsum_spark.aggregate(mdsum_spark.evaluate(summaries))["means"]["rouge1_f"] == 1


@pytest.mark.parametrize(
    ("schema", "cause"), [("name string", "no documents or text column"), ("text string", "call mdsum_spark.group")]
)
def test_a_frame_that_holds_no_clusters_is_refused(spark, schema, cause):
    with pytest.raises(mdsum_spark.UsageError, match=cause):
        mdsum_spark.summarize_clusters(spark.createDataFrame([("Text.",)], schema))


def test_summaries_are_the_same_on_any_number_of_partitions(spark, tmp_path, monkeypatch):
    clusters = mdsum_spark.read(spark, write_stories(tmp_path / "in.jsonl", 20)).clusters
    results = []
    for partitions in (1, 7):
        monkeypatch.setattr("mdsum_spark.stages.store.spread", lambda frame, count=partitions: frame.repartition(count))
        summaries = mdsum_spark.summarize_clusters(
            clusters, method="synonym-graph", clustering="kmeans", order="random"
        )
        results.append(sorted(summaries.collect()))
    assert results[0] == results[1]
