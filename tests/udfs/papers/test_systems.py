import pytest

from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.models import embedder
from mdsum_udfs.papers.huang.systems import METRICS, run_systems
from mdsum_udfs.settings import Settings

SOURCE = " ".join(f"Crews closed bridge number {number} today." for number in range(12))


@pytest.mark.parametrize(("reference_words", "is_whole"), [(90, True), (72, True), (68, True), (60, False)])
def test_an_unrefined_story_no_longer_than_its_reference_is_its_own_summary(reference_words, is_whole):
    cluster = Cluster("story", (Document("0", SOURCE),), references=("bridge " * reference_words,))
    settings = Settings(preset="paper", order="position", rouge="multi-news", metrics=METRICS)
    (result,) = run_systems([cluster], [cluster], settings, embedder(settings))
    for row in result["scores"]:
        assert (row["length"] == len(SOURCE.split())) == (is_whole and row["data"] == "original"), row
