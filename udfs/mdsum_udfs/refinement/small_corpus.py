"""Refinement of a corpus that fits in memory: the steps of the Spark stage, with its counts made in place."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.core.batching import run_together
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.models import embedder
from mdsum_udfs.refinement.boilerplate import SUBJECT_BITS, Boilerplate, Entry, is_boilerplate
from mdsum_udfs.refinement.evidence import find_marks
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.lists import read_lists
from mdsum_udfs.refinement.rules import judge
from mdsum_udfs.refinement.story import Repeat, Story
from mdsum_udfs.settings import Settings
from mdsum_udfs.vectors.tfidf import TermWeights


def refine_stories(clusters: Sequence[Cluster], settings: Settings) -> list[Story]:
    """Unlike a job, this knows a text in several clusters only by its exact copies."""
    lists = read_lists(settings)
    weights = TermWeights.of([" ".join(document.text for document in cluster.documents) for cluster in clusters])
    stories = [Story.of(cluster, settings, weights) for cluster in clusters]
    _mark_repeats(stories)
    knowledge = Knowledge(_find_boilerplate(stories, lists.table), lists.scraping_errors)
    return run_together([judge(story, knowledge, settings) for story in stories], embedder(settings))


def _mark_repeats(stories: list[Story]) -> None:
    holders: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for number, story in enumerate(stories):
        for text in story.texts:
            holders[text.text_hash].setdefault(number, text.document.doc_id)
    for number, story in enumerate(stories):
        for text in story.texts:
            if other := next((doc_id for each, doc_id in holders[text.text_hash].items() if each != number), None):
                text.repeat = Repeat(len(holders[text.text_hash]), other)


def _find_boilerplate(stories: list[Story], table: Sequence[Entry]) -> Boilerplate:
    marks = [each for story in stories for each in find_marks(story)]
    sizes = [len(each.keys) for each in marks]
    none = np.empty(0, np.int64)
    keys, mark = np.unique(np.concatenate([none, *(each.keys for each in marks)]), return_inverse=True)
    is_stray = np.concatenate([none, *(np.arange(len(each.keys)) < each.stray for each in marks)])
    subject = np.repeat(np.array([each.subject % SUBJECT_BITS for each in marks], np.int64), sizes)
    clusters = np.bincount(mark)
    subjects = np.bincount(distinct(mark * SUBJECT_BITS + subject) // SUBJECT_BITS)
    found = is_boilerplate(clusters, np.bincount(mark, is_stray))
    return Boilerplate.of(keys[found], clusters[found], subjects[found], len(stories), table)
