"""Users' own methods and rules, with no Spark."""

import functools
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdsum_spark
from mdsum_udfs.core import user_code
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.settings import Settings

FLOOD = "The river rose on Monday.  Some 1,204 people left\ntheir homes. Nobody was hurt."
MATCH = {"text": "Oxley Town won the cup on Saturday.", "url": "https://example.org/sport/cup"}


def stories(count):
    return [Cluster.from_texts([f"Story {n} is here."], str(n), references=("Secret.",)) for n in range(count)]


def saying(text):
    return lambda stories: [text] * len(stories)


def test_sentences_of_a_source_get_its_offsets_and_new_ones_get_none():
    text = "Some 1,204 people left their homes. A flood came. 204 people left their homes.\nNobody was hu"
    summary = mdsum_spark.summarize(["Rain fell.", FLOOD], method=saying(text))
    assert summary.summary.split("\n") == [sentence.text for sentence in summary.sentences]
    assert [(each.doc_id, each.start, each.end) for each in summary.sentences] == [
        ("story/1", FLOOD.index("Some"), FLOOD.index(" Nobody")),
        *[(None, None, None)] * 3,
    ]


@given(
    st.lists(st.sampled_from(["The river", "rose.", "(a+b)*", "\\", "1,204", "\n", " ", "東京。", "Mr."]), max_size=12)
)
def test_every_word_that_a_method_writes_is_kept_and_offsets_show_the_same_words(pieces):
    source = " ".join(pieces)
    summary = mdsum_spark.summarize([source + " End."], method=saying(source))
    assert "".join(summary.summary.split()) == "".join(source.split())
    for sentence in summary.sentences:
        assert sentence.doc_id is None or source[sentence.start : sentence.end].split() == sentence.text.split()


@pytest.mark.parametrize(
    ("limit", "lines"),
    [
        ({"words": 11}, 2),
        ({"words": 10}, 1),
        ({"words": 4}, 0),
        ({"sentences": 2}, 2),
        ({"characters": 61}, 2),
        ({"characters": 60}, 1),
    ],
)
def test_a_length_limit_holds_for_a_users_method_too(limit, lines):
    summary = mdsum_spark.summarize([FLOOD], method=saying(" ".join(FLOOD.split())), **limit)
    assert (len(summary.sentences), summary.status) == (lines, "ok" if lines else "empty")
    assert "length limit" in summary.note


def test_a_method_gets_batches_with_the_query_and_without_the_references():
    batches = []

    def method(batch):
        batches.append(batch)
        return (f"{story.id}: {story.query}" for story in batch)

    summaries = summarize_clusters([*stories(40), Cluster("bare", ())], Settings(method=method, query="Why?"))
    assert [len(batch) for batch in batches] == [32, 8]
    assert [summary.summary for summary in summaries] == [*(f"{number}: Why?" for number in range(40)), ""]
    assert "Secret" not in repr(batches)


def fussy(batch, error=KeyError):
    for story in batch:
        if story.id == "1":
            raise error("not this one")
    return [story.id for story in batch]


@pytest.mark.parametrize("error", [KeyError, OSError, ImportError, SystemExit, UsageError])
def test_an_exception_fails_only_its_story_and_names_the_users_line(error):
    summaries = summarize_clusters(stories(3), Settings(method=functools.partial(fussy, error=error)))
    assert [summary.status for summary in summaries] == ["ok", "failed", "ok"]
    assert summaries[1].note.startswith(error.__name__)
    line = fussy.__code__.co_firstlineno + 3
    assert summaries[1].note.endswith(f'(test_user_code.py, line {line}, in fussy: raise error("not this one"))')


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (None, "returned NoneType"),
        ("A", "returned str"),
        ([], "0 texts for a batch of 1"),
        ([{"text": "A."}], "returned dict"),
    ],
)
def test_a_wrong_result_is_named(result, cause):
    (summary,) = summarize_clusters(stories(1), Settings(method=lambda batch: result))
    assert summary.status == "failed"
    assert cause in summary.note


def test_rules_apply_in_process():
    def no_sport(document):
        return "sport" if "/sport/" in (document.url or "") else None

    assert "Oxley" in mdsum_spark.summarize([MATCH], rule=lambda document: None).summary
    summary = mdsum_spark.summarize([MATCH, FLOOD], rule=[lambda document: None, no_sport], method="lead")
    assert {sentence.doc_id for sentence in summary.sentences} == {"story/1"}
    assert [(each.doc_id, each.reason) for each in summary.left_out] == [("story/0", "sport")]
    with pytest.raises(RuntimeError, match="returned True, and must return a reason"):
        mdsum_spark.summarize([MATCH], rule=lambda document: True)


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("absent.part:run", "", "there is no module 'absent' in"),
        ("named_here:run", "run = 3", "named_here.py has no function 'run'"),
        ("named_here:run", "\nimport absent", r"No module named 'absent' \(named_here.py, line 2, in <module>: import"),
        ("named_here:run", "def run(:", r"SyntaxError: .*named_here.py, line 1"),
    ],
)
def test_a_name_that_cannot_be_imported_is_refused_with_its_cause(tmp_path, monkeypatch, name, source, cause):
    (tmp_path / "named_here.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    Settings(method=name)  # imports nothing
    assert "named_here" not in sys.modules
    with pytest.raises(UsageError, match=cause):
        user_code.load(name)
    sys.modules.pop("named_here", None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "mine.py:run"}, "such as mine:first_words"),
        ({"rule": "paper"}, "give --rules paper"),
        ({"method": "mine:run", "order": "date"}, "leave out --order"),
    ],
)
def test_a_mistaken_option_says_what_to_write(options, cause):
    with pytest.raises(UsageError, match=cause):
        Settings(**options)
