"""What an editor would strike from a summary: two events in one, stale figures, jumbled days, a weak opening."""

import gzip
import json

import pytest

import mdsum_spark
from invented_stories import article
from mdsum_udfs.methods.figures import tolls_in
from mdsum_udfs.text.filters import candidates_by_rules, read_candidates
from meaning import summary_of

EVERYTHING = {"method": "lead", "sentences": 99}
MONDAY, TUESDAY, WEDNESDAY = (f"2027-01-0{day}T09:00:00Z" for day in (4, 5, 6))


def shooting(version, victim="Dario Welk", street="Alder Street", age=19, officer="Ines Brandt"):
    """Reports of any shooting share a vocabulary and no sentence."""
    facts = [
        f"Police said that {victim}, {age}, was shot on {street}, according to Sgt. {officer}.",
        f"A shooting on {street} wounded {victim}, who is {age}, and Sgt. {officer} has asked for witnesses.",
        f"Detectives under Sgt. {officer} are hunting whoever fired at {victim}, aged {age}, near {street}.",
        f"Neighbours on {street} found {victim}, {age}, bleeding, and Sgt. {officer} arrived minutes later.",
    ]
    return f"{facts[version]}\n\n{article('shooting', version)}"


def test_a_report_of_a_look_alike_event_is_not_quoted():
    stranger = shooting(3, "Tomas Okoro", "Quarry Road", 44, "Lena Marsh")
    summary = summary_of(*map(shooting, range(3)), stranger, **EVERYTHING)
    assert "Okoro" not in summary.summary
    assert [(each.doc_id, each.reason) for each in summary.left_out] == [("3", "another_event")]
    assert summary_of(*map(shooting, range(4))).left_out == ()


def test_a_follow_up_with_new_names_is_quoted():
    arrest = f"{shooting(3)}\n\nOfficers arrested Tomas Okoro, 44, on Quarry Road, and Judge Lena Marsh refused bail."
    reports = [
        *({"text": shooting(number), "date": MONDAY} for number in range(3)),
        {"text": arrest, "date": "2027-03-01"},
    ]
    assert "Okoro" in summary_of(*reports, **EVERYTHING).summary


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("At least 14 people died and two were injured in the crash.", [("dead", 14), ("injured", 2)]),
        ("The blast killed nine miners, and 1,200 residents are missing.", [("dead", 9), ("missing", 1200)]),
        ("The death toll from the flood rose to 31 on Monday.", [("dead", 31)]),
        ("A 14-year-old was killed on Route 9 at 10:30.", []),
        ("One of the injured left hospital two days after he was hurt.", []),
        ("In 2019, 12 people died on the same road.", []),
    ],
)
def test_tolls_are_read(sentence, expected):
    assert [toll[:2] for toll in tolls_in(read_candidates(sentence, 0, "en", False)[0])] == expected


EARLY = "A ferry capsized off Tolvay Island on Sunday, killing six people. Rescue boats searched the channel all night."
LATE = "Officials said that 11 passengers died when the Tolvay Island ferry went down. Divers have reached the wreck."


@pytest.mark.parametrize("flip", [1, -1])
@pytest.mark.parametrize("method", ["coverage", "lead"])
def test_the_latest_toll_is_told(flip, method):
    first, second = (EARLY, LATE)[::flip]
    summary = summary_of({"text": second, "date": TUESDAY}, {"text": first, "date": MONDAY}, method=method)
    assert second.partition(". ")[0] in summary.summary
    assert first.partition(". ")[0] not in summary.summary
    assert summary.conflicts == ()


@pytest.mark.parametrize(
    "texts",
    [
        (EARLY, LATE),
        (
            "Repairs to the Alder Bay Bridge will cost $9 million.",
            "The county says Alder Bay Bridge repairs cost $14 million.",
        ),
    ],
)
def test_sources_that_still_disagree_are_both_given_and_one_is_told(texts):
    summary = summary_of(*({"text": text, "date": MONDAY} for text in texts), **EVERYTHING)
    (conflict,) = summary.conflicts
    assert conflict.told.text in summary.summary
    assert conflict.other.text not in summary.summary
    for sentence in (conflict.told, conflict.other):
        assert texts[int(sentence.doc_id)][sentence.start : sentence.end] == sentence.text


@pytest.mark.parametrize(
    "texts",
    [
        (
            "About 20,000 vehicles cross the Alder Bay Bridge daily.",
            "Each day 19,400 vehicles cross the Alder Bay Bridge.",
        ),
        (
            "The ferry was carrying 84 passengers to Tolvay Island.",
            "A second ferry picked up 30 passengers from rafts.",
        ),
    ],
    ids=["rounded", "two things"],
)
def test_figures_that_can_both_be_right_are_no_conflict(texts):
    summary = summary_of(*texts, **EVERYTHING)
    assert (summary.conflicts, len(summary.sentences)) == ((), 2)


def test_after_the_opening_days_run_in_order_and_each_sentence_has_its_own():
    dates = WEDNESDAY, MONDAY, TUESDAY, MONDAY
    reports = [{"text": article("flood", version, 3), "date": date} for version, date in enumerate(dates)]
    sentences = summary_of(*reports, **EVERYTHING).sentences
    assert [each.date for each in sentences] == [dates[int(each.doc_id)][:10] for each in sentences]
    assert len({each.date for each in sentences[1:]}) == 3
    assert [each.date for each in sentences[1:]] == sorted(each.date for each in sentences[1:])


def test_the_example_opens_with_the_closure(example):
    story = json.loads(example.read_text().splitlines()[0])
    for documents in (story["documents"], story["documents"][:2]):
        assert mdsum_spark.summarize(documents).summary.startswith("The Alder Bay Bridge closed to all traffic")


def test_the_official_comes_with_the_sentence_that_has_an_official():
    text = (
        "The Alder Bay Bridge closed on Monday after a pier cracked. A county official blamed heavy winter storms. "
        "The official said that repairs to the bridge would cost millions and take all winter."
    )
    summaries = [summary_of(text, words=words).summary for words in range(12, 40)]
    assert "The official said" in summaries[-1]
    assert all("A county official" in each for each in summaries if "The official" in each)


def test_the_sentence_model_finds_furniture_that_no_listed_wording_does(shared):
    """The shootings were no part of its training."""
    with gzip.open(shared / "stories" / "shootings.jsonl.gz") as lines:
        texts = [json.loads(line)["text"] for line, _ in zip(lines, range(400), strict=False)]
    judged = [each for text in texts for each in read_candidates(text, 0, "en", True)]
    by_rules = [each for text in texts for each in candidates_by_rules(text, 0, "en", True)]
    found = [each for each in judged if each.flaw == "furniture"]
    assert 20 < len(found) < 0.02 * len(by_rules)
    assert sum("said" in each.tokens for each in found) < 0.1 * len(found)
