"""Text is removed only if it is not news, or if text that stays says the same."""

import random
import re
from itertools import groupby

import pytest

from invented_stories import FOOTER, article
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.dedup.fact_sketch import are_other_briefs, disagree, sketch_facts
from mdsum_udfs.dedup.minhash import signature
from mdsum_udfs.dedup.partners import earlier_partners
from mdsum_udfs.dedup.shingles import shingles
from mdsum_udfs.refinement.evidence import find_marks
from mdsum_udfs.refinement.story import Story
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.scan import scan
from mdsum_udfs.vectors.tfidf import TermWeights
from meaning import case, cluster, kept_texts, refined, rows_of, summary_of, told

FERRY = case("corrections")[0].documents[0].text
MORNING, NOON, NEXT_WEEK = "2027-01-04T08:00:00Z", "2027-01-04T12:00:00Z", "2027-01-09T12:00:00Z"
EDITS = [
    (r"\d+", lambda found: str(int(found[0]) + 3)),
    (r"\d+", lambda found: f"-{found[0]}"),
    (r"\d+", lambda found: f"{found[0]}.5"),
    (r"(?<=[a-z] )[A-Z][a-z]+(?<!day)\b", lambda _: "Quillmore"),
    (r"[A-Z][a-z]+day", lambda _: "Thursday"),
    (r"\b(?:was|were|has|is)\b", lambda found: f"{found[0]} not"),
    (r"\b(?:died|suspended|ordered|six|three)\b", lambda _: "survived"),
    (r"\Z", lambda _: "\n\nThe captain was arrested."),
]
TEMPLATES = [list(rows) for _, rows in groupby(rows_of("templated-articles"), lambda row: row["id"][:-2])]


def edited(text, seed):
    chance = random.Random(seed)
    pattern, change = EDITS[seed % len(EDITS)]
    found = chance.choice(list(re.finditer(pattern, text)))
    return text[: found.start()] + change(found) + text[found.end() :]


@pytest.mark.parametrize("seed", range(64))
def test_a_fact_that_is_changed_in_one_copy_survives(seed):
    changed = edited(FERRY, seed)
    copies = [FERRY, f"By Ines Calloway\n\n{FERRY}\n\n{FOOTER}", changed]
    random.Random(seed).shuffle(copies)
    kept = kept_texts(*copies)
    assert changed in kept
    assert len(kept) == (1 if FERRY in changed else 2)


@pytest.mark.parametrize("seed", range(16))
def test_the_later_version_is_kept_and_told_with_or_without_refinement(seed):
    changed = edited(FERRY, seed)
    (new,) = set(changed.split("\n\n")) - set(FERRY.split("\n\n"))
    old = set(FERRY.split("\n\n")) - set(changed.split("\n\n"))
    versions = [{"text": FERRY, "date": MORNING, "url": "/a"}, {"text": changed, "date": NOON, "url": "/a"}]
    versions = versions[:: 1 if seed < 8 else -1]
    assert kept_texts(*versions) == [changed]
    for url in ("/a", None):
        said = summary_of(*(each | {"url": url} for each in versions), method="lead", sentences=50).summary
        assert new in said
        assert not old & set(said.splitlines())


def test_a_changed_fact_in_real_articles_survives(dev):
    texts = [text for row in dev[:150] for text in row["documents"] if 1000 < len(text) < 4000]
    reports = [(text, re.search(r"[a-z] (\d\d) [a-z]+ [a-z]+ [^.\n]*\.\s", text)) for text in texts]
    changed = [(text, f"{text[: at.start(1)]}107{text[at.end(1) :]}") for text, at in reports if at]
    lost = [new for old, new in changed if new not in kept_texts(old, new)]
    assert len(changed) > 50
    assert lost == []


def test_the_corrections_and_signs_of_the_cases():
    summaries = told([*case("corrections"), *case("signs")])
    expected = {"toll": ("9 people", "14"), "not": ("was not the", "was the source"), "sign": ("-2.4%", "+2.4%")}
    for name, (right, wrong) in (expected | {"decimal-point": ("2.5%", "2-5%")}).items():
        assert right in summaries[name]
        assert wrong not in summaries[name]
    toll = refined(case("corrections")[0])[0]
    assert [(each.text.position, each.reason) for each in toll.removals] == [(0, "superseded")]
    assert toll.originals() == ["1"]


def test_a_stale_sentence_leaves_a_row():
    older, later = case("signs")[0].documents
    (row,) = summary_of(*({"text": each.text, "date": each.date} for each in (older, later))).left_out
    assert (row.doc_id, row.reason, row.in_favour_of) == ("0", "superseded", "1")
    assert "+2.4%" in row.text


@pytest.mark.parametrize(
    "later", [{"source": "Post", "date": NOON}, {"source": "Courier", "date": NEXT_WEEK}, {"source": "Courier"}]
)
def test_only_its_own_outlets_update_removes_a_version(later):
    first = {"text": FERRY, "source": "Courier", "date": MORNING}
    assert len(kept_texts(first, {"text": FERRY.replace("14", "9"), **later})) == 2


def test_a_correction_that_is_taken_back():
    texts = FERRY, FERRY.replace("14", "9"), FERRY
    versions = ({"text": text, "url": "/a", "date": f"2027-01-04T0{hour}:30:00Z"} for hour, text in enumerate(texts))
    assert kept_texts(*versions) == [FERRY]


@pytest.mark.parametrize(
    "copy",
    [
        f"Ferry capsizes off Tolvay\n\nBy Ines Calloway\nJanuary 3, 2027 10:31\n\n{FERRY}\n\nCopyright 2027 The Post.",
        f"PORT ANSEL (AP) — {FERRY}\n\nDistributed by Northern Wire.",
        f"New Delhi: {FERRY}\n\n{FOOTER}",
        FERRY.replace("\n\n", " ").replace("said", "stated"),
        FERRY.replace("harbour", "harbor").replace("on Sunday", "on Sunday, Jan. 3"),
        FERRY.replace("Survivors", "The survivors").replace("14 people", "14 persons"),
        FERRY[:-30],
    ],
    ids=["byline", "dateline", "footer", "flattened", "house style", "synonym", "cut short"],
)
def test_syndicated_copies_still_collapse(copy):
    assert len(kept_texts(FERRY, copy, FERRY + "\n\nFollow us on Twitter.")) == 1


@pytest.mark.parametrize("rows", TEMPLATES, ids=lambda rows: rows[0]["id"])
def test_reports_from_one_template_are_all_kept_and_never_spliced(rows):
    dates = MORNING, NOON, NOON
    documents = [{"text": row["text"], "date": date, "source": "Wire"} for row, date in zip(rows, dates, strict=True)]
    assert len(kept_texts(*documents)) == 3
    assert disagree(*(sketch_facts(scan(row["text"])) for row in rows[:2]))
    for method in ("coverage", "lead"):
        runs = [
            list(run) for _, run in groupby(summary_of(*documents, method=method).sentences, lambda each: each.doc_id)
        ]
        assert [run[0].start for run in runs] == [0, 0, 0]


def test_one_game_on_two_nights_is_two_reports():
    draws = [
        "The winning numbers in the Westmark Pick Five drawing were " + each
        for each in ("4, 11, 19, 27 and 33.", "2, 8, 21, 30 and 38.")
    ]
    assert (
        len(
            kept_texts(
                *(
                    {"text": text, "date": date, "url": "/draw"}
                    for text, date in zip(draws, (MORNING, NOON), strict=True)
                )
            )
        )
        == 2
    )


def test_signatures_of_copies_agree():
    wrapped = (
        f"From the {name} desk\n{FERRY}\nSubscribe to the {name} newsletter for more stories."
        for name in ("Post", "Sun")
    )
    assert not disagree(*(sketch_facts(scan(text)) for text in wrapped))


@pytest.mark.parametrize(
    ("ours", "theirs", "differ"),
    [
        ("Pool To Close\nAnn Lee {}.", "Pool To Close Ann Lee {}.", False),
        ("Ann Lee {} on Monday.", "Ann Lee {} on Friday", True),
        ("Ann Lee {} in Port Oxley.", "Ann Lee {} in Port", False),
        ("Pool To Close\nAnn Lee {}.", "Pool To Close Tom Lee {}.", True),
        ("Ann Lee {} in Oxley.", "News Ann Lee {} in Skerry Bay.", True),
        ("Acme Land And Water Works {}.", "Beta Land And Water Works {}.", True),
        ("By Tom Ash\nPORT OXLEY (AP) - Ann Lee {}.", "By Tom Ash PORT OXLEY (AP) - Ann Lee {}.", False),
        ("Ann Lee {} until 2.", "Ann Lee {} until 2.30.", True),
        ("Ann Lee {} as it did.", "Ann Lee {} as it did not.", True),
    ],
)
def test_a_sentence_that_only_runs_on_is_no_other_fact(ours, theirs, differ):
    texts = [text.format("said that the old pool would close") for text in (ours, theirs)]
    for order in (texts, texts[::-1]):
        assert disagree(*(sketch_facts(scan(text)) for text in order)) == differ


BRIEF = "The town council voted on Monday to close the old swimming pool at the end of the summer."
LONG_FOOTER = " ".join(
    f"Readers in district {number} may collect a printed edition at the kiosk." for number in range(9)
)


@pytest.mark.parametrize(
    ("other", "is_another"),
    [
        ("A lorry carrying timber overturned on the coast road and blocked both of its lanes.", True),
        (f"Our reporter has followed this matter for several years now.\n{BRIEF}", False),
        (f"Photo: the pool seen from above {BRIEF}", False),
        (BRIEF.replace("close", "shut"), False),
        (BRIEF.replace("voted", "agreed").replace("close", "shut").replace("pool at", "baths by"), False),
        (BRIEF[:70], False),
    ],
)
def test_briefs_under_one_footer_are_told_apart_by_their_leads(other, is_another):
    first, second = (signature(scan(f"{text}\n\n{LONG_FOOTER}")) for text in (BRIEF, other))
    assert are_other_briefs(first.facts, first.sketch, second.facts, second.sketch) == is_another


def test_exact_copies_share_their_scan_and_count_once():
    story = Story.of(Cluster.from_texts([FERRY, BRIEF, FERRY[:-1] + FERRY[-1]]), Settings(), TermWeights())
    first, other, copy = story.texts
    assert copy.signature is first.signature is not other.signature
    assert [len(marks.keys) > 0 for marks in find_marks(story)] == [True, True, False]


def test_templated_stories_and_flashes_are_told():
    stories = case("templated-clusters")
    assert [summary.partition("\n")[0] for summary in told(stories).values()] == [
        re.split(r"(?<=family\.) ", story.documents[0].text)[0] for story in stories
    ]
    *alone, verdict = case("flashes")
    summaries = told([*alone, verdict])
    for story in alone:
        assert summaries[story.cluster_id] == story.documents[0].text.partition(" This is a")[0]
    assert len(refined(verdict)[0].texts) == 2
    assert "guilty of fraud" in summaries["verdict"]


def test_a_flash_is_kept_beside_articles_and_among_its_own_copies():
    flash = "The Marigold Star's captain has been arrested."
    tails = [cluster(f"Storm {name} has hit the coast. {FOOTER}", name=name) for name in ("Ada", "Bo", "Cy")]
    beside = cluster(FERRY, FERRY.replace("14", "9"), f"{flash} {FOOTER}")
    copies = cluster(*({"text": flash, "source": f"outlet {number}"} for number in range(8)), name="copies")
    *_, with_articles, with_copies = refined(*tails, beside, copies)
    assert flash in with_articles.texts[-1].content
    assert [text.content for text in with_copies.texts] == [flash]


@pytest.mark.parametrize(
    "stock",
    [
        "The defendant has denied the charges and pleaded not guilty.",
        "No one was hurt. The cause is still under investigation.",
        "The company did not respond to an email seeking comment.",
        "Reuters could not independently verify the account of either side.",
        "“We do not comment on individual cases,” a spokesman said.",
        "Der Angeklagte bestreitet die Vorwürfe und schweigt vor Gericht.",
    ],
)
def test_a_stock_sentence_stays_while_the_footer_goes(stock):
    stories = refined(*(cluster(f"{article(number)}\n\n{stock}\n\n{FOOTER}", name=str(number)) for number in range(6)))
    assert [story.texts[0].content for story in stories] == [f"{article(number)}\n\n{stock}" for number in range(6)]


def test_a_summary_of_a_charge_has_the_denial():
    assert all("pleaded not guilty" in summary for summary in told(case("denials")).values())


def test_a_copy_is_found_among_thousands_that_share_a_sentence():
    texts = [f"{article(number, sentences=1)} {article('shared', sentences=2)}" for number in range(3000)]
    sets = [shingles(scan(text).hashes) for text in [*texts, texts[1500]]]
    for each in sets:
        each.sort()
    assert earlier_partners(sets)[-1][0] == (1500, len(sets[-1]))


def test_an_article_that_grouping_misplaced_stays_in_the_corpus_and_out_of_the_summary():
    texts = [article("a"), article("a", 1), FERRY]
    assert FERRY not in kept_texts(*texts)
    grouped = [{"text": text, "outlets": 1} for text in texts]
    assert FERRY in kept_texts(*grouped)
    assert [(each.doc_id, each.reason) for each in summary_of(*grouped).left_out] == [("2", "off_topic")]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("The jury found Alan Pruitt guilty of fraud.", "guilty", "not guilty"),
        ("The deal is worth $3 million, the firm said on Monday. It will close in May.", "million", "billion"),
        ("Two people died when a van hit a wall in Corley on Monday. The road was shut.", "Two", "Three"),
        ("The mayor will resign on Friday, her office said. She has led the town for years.", "will", "won't"),
        ("Bei dem Unglück vor der Insel starben am Sonntag 14 Menschen. Die Suche dauert an.", "14", "9"),
        ("渡轮周一在港口外沉没，造成14人死亡。所有其他乘客都被渔民救起。", "14", "9"),
        (
            "Police named the driver as Alan Pruitt, 44, of Wexcombe. The crash closed Route 9 near Corley Falls.",
            "Alan Pruitt",
            "Tom Okoro",
        ),
    ],
)
def test_a_short_report_is_corrected_too(text, old, new):
    versions = {"text": text, "date": MORNING}, {"text": text.replace(old, new), "date": NOON}
    assert len(kept_texts(*versions)) == 2
    sentences = summary_of(*versions).sentences
    assert {each.doc_id for each in sentences} == {"1"}
    assert new in sentences[0].text


def test_a_flash_of_any_shape_outlives_its_footer_and_an_error_page_does_not():
    flashes = ["Finance minister resigns", "The king is dead.", "Polls close in an hour.", "Coach quits"]
    footer = "This is a breaking news story. Please refresh the page for the fullest version. Follow us on Twitter."
    stories = [cluster(f"{flash}\n\n{footer}", name=flash) for flash in flashes]
    errors = [cluster("Something went wrong. Try again later.", name=str(number)) for number in range(4)]
    assert list(told([*stories, *errors]).values()) == [*flashes, "", "", "", ""]
