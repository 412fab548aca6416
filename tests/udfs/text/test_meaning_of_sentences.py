"""Trimming and filtering never change what a sentence says, or whose it is."""

from itertools import takewhile

import pytest

import mdsum_spark
from meaning import case, summary_of, told

CLAIM = "The mayor sold the Kessock public library to a hotel developer last spring."
TRUTH = "Land records show that the town of Kessock still owns the library and the lot beneath it."
EVERYTHING = {"method": "lead", "sentences": 50}


def lines(*documents):
    return summary_of(*documents, **EVERYTHING).summary.splitlines()


def test_the_labelled_cases():
    summaries = told(case("labels"))
    for name, falsehood in {"claim": "contaminated", "myth": "gives children", "false": "sold the"}.items():
        assert summaries[name]
        assert falsehood not in summaries[name]
    assert summaries["speaker"].startswith("PELLINGHAM: The harbour")
    assert summaries["en-dash"].startswith("Veldoria–Karsland talks")


@pytest.mark.parametrize(
    "layout",
    [
        *(f"{label} {{claim}}\n\n{{truth}}" for label in ("RUMOUR:", "Myth 3:", "FAKE NEWS —", "The claim:", "HOAX -")),
        "[FALSE] {claim}\n\n{truth}",
        "CLAIM\n\n{claim}\n\nTHE FACTS\n\n{truth}",
        "The claim:\n{claim}\n{truth}",
        "CLAIM: The council is corrupt to the core. {claim}\n\nFACT: {truth}",
        "{claim} That is not true. {truth}",
        "{claim} False. {truth}",
        "WRONG. {claim}\n\n{truth}",
        "{claim}\n\nThat claim, shared widely online, is false.\n\n{truth}",
        "{claim}\n\nVerdict: False\n\n{truth}",
        "{claim}\n\nFALSE\n\n{truth}",
        "{claim}\n\nMYTH: {claim}\n\n{truth}",
    ],
)
def test_a_rebutted_claim_is_never_told_as_a_fact(layout):
    summary = " ".join(lines(layout.format(claim=CLAIM, truth=TRUTH)))
    assert "sold" not in summary
    assert TRUTH in summary


def test_a_claim_with_nothing_beside_it_keeps_its_label():
    assert lines(f"FALSE: {CLAIM}") == [f"FALSE: {CLAIM}"]


def test_a_denial_does_not_remove_the_attributed_charge():
    charge = "A councillor said that the mayor sold the Kessock library."
    assert charge in lines(f"{charge} That is not true, the mayor replied. {TRUTH}")


@pytest.mark.parametrize(
    "opening",
    [
        "OPINION — ",
        "DOUBTFUL — ",
        "UNCONFIRMED REPORT — ",
        "EARLIER: ",
        "UPDATE: ",
        "OYELARAN: ",
        "ISRAEL: ",
        "(Commentary) — ",
        "Delia Vantongeren — ",
        "Delia Vantongeren (Labour) — ",
        "Delia Vantongeren, Mayor — ",
        "OPINION (Reuters) - ",
    ],
)
def test_a_label_or_speaker_stays(opening):
    assert lines(opening + CLAIM) == [opening + CLAIM]


@pytest.mark.parametrize(
    "lead",
    [
        "NATO–Russia talks on the border collapsed on Monday.",
        "London–Paris trains were stopped by a fire on Monday.",
        "US-China trade fell by a tenth last year.",
        "PHOENIX Holdings cut a fifth of its staff on Monday.",
        "Agence France-Presse (AFP) reported that the port had closed.",
        "The Associated Press (AP) President Ada Lund resigned on Monday.",
        "A court jailed the captain for six years on Friday, March 5, 2027.",
        "Dock workers will walk out at the port of Vessen on January 5, 2027.",
        "After talks failed, dock workers began a strike on Tuesday, Jan. 5, 2027.",
        "Gov. Ada Lund (R) signed the harbour bill on Monday.",
        "A Reuters/Ipsos poll puts the mayor nine points ahead.",
        "Peace talks in Vessen ended on Friday with no agreement.",
    ],
)
def test_a_lead_that_looks_like_a_dateline_or_caption_stays_whole(lead):
    assert lead in lines(f"{lead}\n\n{TRUTH}")


@pytest.mark.parametrize(
    "caption",
    [
        "Police guard the street where a man was shot on Tuesday, Jan. 5, 2027, in Vessen.",
        "Workers walk past a damaged crane in Vessen on January 5, 2027.",
        "Ada Lund, who resigned on Monday, speaks in Vessen on Tuesday, Jan. 5, 2027.",
        "A crane stands idle at the port of Vessen. (Reuters)",
    ],
)
def test_a_dated_scene_in_the_present_is_still_a_caption(caption):
    assert lines(f"{TRUTH}\n\n{caption}") == [TRUTH]


def test_the_leads_of_the_cases_are_told():
    assert all("4,000 dock workers" in summary.partition("\n")[0] for summary in told(case("leads")).values())


def test_the_rest_of_a_speakers_turn_comes_with_the_speaker():
    turn = "PELLINGHAM: Nobody on this council has seen the accounts. The harbour authority hid the dredging report."
    for words in range(7, 30):
        summary = summary_of(f"{turn}\n\nThe dredging report on the harbour was finished in May.", words=words).summary
        assert (
            "hid the" not in summary or "PELLINGHAM: Nobody on this council has seen the accounts.\nThe har" in summary
        )


@pytest.mark.parametrize("method", ["coverage", "lead", "lexrank"])
@pytest.mark.parametrize("flip", [1, -1])
def test_reported_words_follow_their_own_source(method, flip):
    for story in case("attribution"):
        summary = summary_of(*(document.text for document in story.documents[::flip]), method=method, sentences=5)
        reported = [at for at, each in enumerate(summary.sentences) if "stated" in each.text or "He said" in each.text]
        assert reported
        for at in reported:
            own = takewhile(
                lambda each, own=summary.sentences[at]: each.doc_id == own.doc_id, summary.sentences[at::-1]
            )
            assert any("sent a letter" in each.text or "auditor" in each.text for each in own)


def test_lead_gives_an_article_back_in_its_order():
    text = "The strike ended on Monday. The ferries will sail again next week."
    assert mdsum_spark.summarize(text, method="lead").summary.replace("\n", " ") == text


@pytest.mark.parametrize("path", ["tests", "a/path", "news.jsonl", "s3a://news/archive", "data/*.csv", "C:\\news"])
def test_a_path_is_no_text(path):
    for documents in (path, [path]):
        with pytest.raises(mdsum_spark.UsageError, match="takes texts"):
            mdsum_spark.summarize(documents)
