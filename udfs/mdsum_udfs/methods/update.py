"""What a story's new articles add to its earlier ones, in their own sentences."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

import msgspec
import pyarrow as pa

from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import LimitError
from mdsum_udfs.dedup.statements import Statement, changes_between, is_respelling
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.summarizer import SummarySentence
from mdsum_udfs.settings import Settings
from mdsum_udfs.text import word_set
from mdsum_udfs.text.filters import read_candidates
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.prepared import PreparedCluster

_MOST_WORDS = 80
# A retelling brings a few words of its own. News brings this many, and this share of the sentence's content.
_LEAST_NEW_WORDS = 2
_LEAST_NEW_SHARE = 0.4
# A sentence this like an earlier one, by Dice's coefficient, is that sentence revised: then a single word is news.
_REVISED = 0.7
_CORRECTION_BONUS = 10
# A sentence's claim halves over this many places from the top of its article.
_LEAD_SENTENCES = 4
# Only so many earlier sentences are looked up under a word, so that a large story costs linear time.
_HOLDERS = 50
# The stop lists hold words that are news: "called", "ended", "five".
_LONG_WORD = 6
_NUMBER_WORDS = word_set("three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred")
_NEGATIONS = word_set("not no never")


class _Told:
    """All that has been said of a story."""

    def __init__(self, language: str) -> None:
        self._language = get_language(language)
        self._keys: set[bytes] = set()
        self._words: set[str] = set()
        self._stems: set[str] = set()
        self._holders: defaultdict[str, list[Statement]] = defaultdict(list)

    def add(self, statement: Statement) -> None:
        if statement.key not in self._keys:
            self._keys.add(statement.key)
            self._words.update(statement.tokens)
            self._stems.update(self._language.stems(statement.tokens))
            for word in statement.outline - self._language.stop_words:
                self._holders[word].append(statement)

    def has(self, statement: Statement) -> bool:
        return statement.key in self._keys

    def news_in(self, statement: Statement) -> tuple[set[str], bool] | None:
        """Its new stems, and whether it corrects an earlier sentence. None if it adds nothing."""
        if self.has(statement):
            return None
        stems = self._language.stems(statement.tokens)
        content = {
            stem: "number" if token in _NUMBER_WORDS else kind
            for stem, token, kind in zip(stems, statement.tokens, statement.kinds, strict=True)
            if kind != "time"
            and (token in _NUMBER_WORDS or len(token) >= _LONG_WORD or token not in self._language.stop_words)
        }
        new = content.keys() - self._stems
        if self._corrects(statement):
            return new, True
        is_rich = len(new) >= max(_LEAST_NEW_WORDS, _LEAST_NEW_SHARE * len(content))
        has_fact = any(content[stem] == "number" or (content[stem] == "name" and len(new) > 1) for stem in new)
        # "On Wednesday", where all so far was of Monday, with something that was not said before.
        days = {stem for stem, kind in zip(stems, statement.kinds, strict=True) if kind == "time"}
        is_later = len(new) >= _LEAST_NEW_WORDS and not days <= self._stems
        return (new, False) if is_rich or has_fact or is_later else None

    def _corrects(self, statement: Statement) -> bool:
        words = statement.outline
        others = {other for word in words for other in self._holders.get(word, ())[-_HOLDERS:]}
        alike = [
            each for each in others if 2 * len(words & each.outline) >= _REVISED * (len(words) + len(each.outline))
        ]

        return bool(alike) and all(self._differs(other, statement) for other in alike)

    def _differs(self, earlier: Statement, later: Statement) -> bool:
        """In a fact, or in one place alone. A sentence that is reworded in several places is a retelling."""
        changes = [
            change
            for change in changes_between(earlier, later, self._words, set(later.tokens))
            if change.kind != "time" and not change.only_names_more and not is_respelling(change)
        ]
        has_new_fact = any(change.kind != "word" and set(change.second) - set(earlier.tokens) for change in changes)
        is_denied = _NEGATIONS.isdisjoint(earlier.tokens) != _NEGATIONS.isdisjoint(later.tokens)
        # Words that only moved are no change.
        is_replaced = (
            len(changes) == 1 and bool(changes[0].second) and not earlier.outline.issuperset(changes[0].second)
        )
        return is_replaced or has_new_fact or is_denied


def update_of(
    story: Cluster, new_ids: Collection[str], earlier_texts: Sequence[str], settings: Settings
) -> list[SummarySentence]:
    """Sentences of the articles `new_ids` that say what `earlier_texts` do not."""
    try:
        cluster = prepare(story, settings)
    except LimitError:
        return []  # The story's summary says why.
    told = _Told(cluster.language)
    for text in dict.fromkeys(earlier_texts):
        for candidate in read_candidates(text, 0, cluster.language, settings.filters):
            told.add(Statement(candidate, cluster.language))
    statements = {
        index: Statement(candidate, cluster.language)
        for index, sentence in enumerate(cluster.sentences)
        if story.documents[sentence.document].doc_id in new_ids
        for candidate in read_candidates(sentence.text, 0, cluster.language, filters=False)[:1]
    }
    scores = _choose(cluster, statements, told, min(settings.words or _MOST_WORDS, _MOST_WORDS))
    return [
        SummarySentence(sentence.text, source.doc_id, sentence.start, sentence.end, score, source.day)
        for index, score in sorted(scores.items())
        for sentence in [cluster.sentences[index]]
        for source in [story.documents[sentence.document]]
    ]


def add_updates(batches: Iterator[pa.RecordBatch], settings: Settings, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    """Clusters with `new_ids` and `earlier_texts` in; `cluster_id` and `update` out."""
    for batch in batches:
        updates = [
            update_of(Cluster.from_row(row), set(row["new_ids"]), row["earlier_texts"], settings)
            for row in batch.to_pylist()
        ]
        yield pa.RecordBatch.from_pydict(
            {"cluster_id": batch["cluster_id"], "update": msgspec.to_builtins(updates)}, schema
        )


def _choose(cluster: PreparedCluster, statements: dict[int, Statement], told: _Told, room: int) -> dict[int, float]:
    """First the corrections, and then what most of the new articles report near their tops."""
    news = {index: found for index, statement in statements.items() if (found := told.news_in(statement))}
    reported = {(cluster.sentences[index].document, stem) for index, (stems, _) in news.items() for stem in stems}
    reports = Counter(stem for _, stem in reported)
    scores = {
        index: (_CORRECTION_BONUS * corrects + sum(reports[stem] for stem in stems) / (1 + len(stems)) ** 0.5)
        / (1 + cluster.sentences[index].position / _LEAD_SENTENCES)
        for index, (stems, corrects) in news.items()
    }
    ranking = sorted(scores, key=lambda index: -scores[index])
    chosen: dict[int, float] = {}
    for best in ranking:
        unit = [best]
        while (needed := cluster.sentences[unit[-1]].needs) is not None and needed not in chosen:
            unit.append(needed)
        length = int(cluster.lengths[unit].sum())
        fits = length <= room or not chosen
        if (
            fits
            and told.news_in(statements[best])
            and all(each in statements and not told.has(statements[each]) for each in unit)
        ):
            room -= length
            for index in unit:
                chosen[index] = scores.get(index, 0.0)
                told.add(statements[index])
    # A sentence that leans on one already told may stand only alone, where no other can be taken for that one.
    return chosen or {index: scores[index] for index in ranking[:1]}
