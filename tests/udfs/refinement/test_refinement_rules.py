from dataclasses import replace

import numpy as np
import pytest

from invented_stories import FOOTER, PLAIN_FOOTER, article, paywall
from mdsum_udfs.core.batching import run_together
from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.models import embedder
from mdsum_udfs.refinement.boilerplate import Boilerplate, Entry, merge_entries
from mdsum_udfs.refinement.evidence import find_marks
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.lists import read_lists
from mdsum_udfs.refinement.rules import judge
from mdsum_udfs.refinement.story import Story
from mdsum_udfs.settings import Settings
from mdsum_udfs.vectors.tfidf import TermWeights

FAST, DEFAULT, PAPER = (Settings(preset=preset) for preset in ("fast", "default", "paper"))

QUAKE = (
    "A strong earthquake struck the coast on Monday, killing twelve people. Rescue teams searched collapsed "
    "buildings through the night. The earthquake also cut power to the region."
)
QUAKE_AGAIN = (
    "Twelve people died when an earthquake struck on Monday. Rescue teams were still searching collapsed buildings "
    "on the coast, and power was out across the region."
)
QUAKE_IN_OTHER_WORDS = (
    "A powerful seismic tremor has left a dozen residents dead. Emergency crews are digging survivors from the "
    "rubble of ruined homes, while aftershocks keep shaking the seaside towns."
)
RECIPE = (
    "Soften an onion in butter over a low flame. Add the rice, and pour in the stock a ladle at a time. "
    "Stir in grated cheese and black pepper, and serve the risotto hot."
)


def judged(texts, settings=FAST, table=(), errors=(), embedded=None):
    def encode(batch):
        if embedded is not None:
            embedded.extend(batch)
        return embedder(settings)(batch)

    nothing = np.empty(0, np.int64)
    knowledge = Knowledge(Boilerplate.of(nothing, nothing, nothing, 0, table), list(errors))
    story = Story.of(Cluster.from_texts(texts, "c"), settings, TermWeights())
    return run_together([judge(story, knowledge, settings)], encode)[0]


def reasons(*arguments, **options):
    return {removal.text.position: removal.reason for removal in judged(*arguments, **options).removals}


@pytest.mark.parametrize(
    "copy",
    [
        f"From our desk\n{article('a')}\nMore tomorrow, as always.",
        article("a", sentences=7),
        article("a").replace(" the ", " a ", 3),
    ],
    ids=["header and footer", "truncated", "style changed"],
)
def test_of_two_near_copies_the_longer_stays_in_either_order(copy):
    for texts in ([article("a"), copy], [copy, article("a")]):
        (kept,) = judged(texts).texts
        assert kept.length == max(len(text.split()) for text in texts)


def test_an_article_is_no_copy_of_one_that_quotes_a_sentence_of_it():
    assert reasons([article("a"), article("a", 1) + " " + article("a", sentences=2)]) == {}


def test_no_sentence_is_lost_among_overlapping_copies():
    sentences = article("a", sentences=20).split("\n\n")
    story = judged([" ".join(sentences[start : start + size]) for start in range(0, 11, 2) for size in (10, 8)])
    assert len(story.removals) == 6
    assert all(any(sentence in text.content for text in story.texts) for sentence in sentences)


def test_a_duplicate_names_a_copy_that_is_kept():
    story = judged([article("a", sentences=8), article("a", sentences=8), article("a")])
    assert story.originals() == ["c/2", "c/2"]


def test_two_briefs_under_one_long_footer_are_both_kept():
    footer = article("footer", sentences=12).replace(".", " for our readers.")
    texts = [f"{article('a', version, 3)}\n\n{footer}" for version in (0, 1)]
    story = judged(texts, table=[Entry("auto", "paragraph", footer)])
    assert [text.content for text in story.texts] == [article("a", 0, 3), article("a", 1, 3)]


def test_a_cluster_of_a_thousand_keeps_its_articles_and_loses_its_strays():
    texts = [*(article("a", version) for version in range(1000)), article("b")]
    assert reasons(texts) == {1000: "off_topic"}


def test_a_listed_error_removes_its_page_but_not_an_article_that_quotes_it():
    texts = [f"{article('a')} Gateway timed out. {article('a', 1)}", "504: GATEWAY TIMED OUT. Go back."]
    assert reasons(texts, errors=["Gateway timed out"]) == {1: "scraping_error"}


def test_a_headline_goes_only_beside_something_longer_that_says_it():
    assert reasons([QUAKE, "Earthquake struck the coast"]) == {1: "single_sentence"}
    assert reasons([QUAKE, "Twelve still missing after earthquake"]) == {}
    assert reasons(["Earthquake struck the coast", "Twelve die in earthquake"]) == {}
    assert reasons([article("a"), article("a", 1).replace(".\n\n", " ")]) == {}


def test_a_pair_loses_the_document_with_more_against_it_and_never_both():
    prompt = (
        "Our weekly podcast is free to download. Listen on the way to work, and tell a friend who likes a good chat."
    )
    assert reasons([article("a"), prompt]) == {1: "off_topic"}
    assert reasons([QUAKE, RECIPE], DEFAULT) == {}


def test_a_report_in_another_language_is_not_off_topic():
    french = (
        2 * "Un fort séisme a frappé la côte lundi, et douze personnes sont mortes dans les immeubles de la ville. "
    )
    assert reasons([QUAKE, QUAKE_AGAIN, french + "Les secours sont sur place."]) == {}


def test_sbert_keeps_a_report_in_other_words_and_still_removes_a_recipe():
    assert reasons([QUAKE, QUAKE_AGAIN, QUAKE_IN_OTHER_WORDS]) == {2: "off_topic"}
    assert reasons([QUAKE, QUAKE_AGAIN, QUAKE_IN_OTHER_WORDS], DEFAULT) == {}
    assert reasons([QUAKE, QUAKE_AGAIN, RECIPE], DEFAULT) == {2: "off_topic"}


def test_nothing_is_embedded_where_the_words_leave_no_doubt():
    embedded = []
    judged([article("a", version) for version in range(3)], DEFAULT, embedded=embedded)
    assert embedded == []


def test_the_paper_drops_a_pair_that_is_unlike_or_identical():
    assert reasons([QUAKE, QUAKE_AGAIN], PAPER) == {}
    assert reasons([QUAKE, RECIPE], PAPER) == dict.fromkeys([0, 1], "dissimilar_pair")
    assert reasons([QUAKE, QUAKE_AGAIN, RECIPE], PAPER) == {}
    same_opening = [10 * (QUAKE + " ") + ending for ending in ("Yes.", "No.")]
    assert reasons(same_opening, PAPER) == dict.fromkeys([0, 1], "identical_pair")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{FOOTER}\n\n“Run,” he said. {QUAKE}", f"“Run,” he said. {QUAKE}"),
        (f"{QUAKE}\n\n© {FOOTER} \n \n {RECIPE}", f"{QUAKE}\n\n{RECIPE}"),
        (f"{QUAKE} {FOOTER}\n\n{RECIPE} ({FOOTER})", f"{QUAKE}\n\n{RECIPE}"),
        (f"{QUAKE} {PLAIN_FOOTER} {RECIPE}", f"{QUAKE} {PLAIN_FOOTER} {RECIPE}"),
    ],
    ids=["first", "between paragraphs", "ends of paragraphs", "plain words inside a paragraph"],
)
def test_a_cut_takes_the_passage_and_leaves_the_rest_as_it_was(text, expected):
    table = [Entry("auto", "paragraph", FOOTER), Entry("auto", "paragraph", PLAIN_FOOTER)]
    assert judged([text], table=table).texts[0].content == expected


def test_a_stored_template_is_known_under_another_name_and_date():
    assert reasons([article("a"), paywall(2)], table=[Entry("auto", "page", paywall(1))]) == {1: "template"}


def test_deny_removes_or_cuts_even_what_is_on_topic():
    table = [Entry("deny", "", QUAKE_AGAIN), Entry("deny", "", "The earthquake also cut power to the region.")]
    story = judged([QUAKE, QUAKE_AGAIN], table=table)
    assert [removal.reason for removal in story.removals] == ["denied"]
    assert story.texts[0].content.endswith("through the night.")


def test_allow_overrides_what_was_found():
    found = [Entry("auto", "paragraph", FOOTER), Entry("auto", "page", paywall(1))]
    texts = [f"{article('a')}\n\n{FOOTER}", article("a", 1), paywall(1)]
    story = judged(texts, table=[*found, *(entry._replace(action="allow") for entry in found)])
    assert [text.content for text in story.texts] == texts


def test_the_users_rows_last_and_are_not_listed_twice():
    given = [Entry("allow", "paragraph", FOOTER)]
    found = [Entry("auto", "paragraph", FOOTER.upper(), 3), Entry("auto", "page", paywall(1), 9)]
    assert merge_entries(given, found) == [given[0], found[1]]


def test_one_outlet_at_many_addresses_is_an_error_page_and_many_outlets_are_a_wire_story():
    def stray_marks(source_of):
        documents = [Document(str(n), article("a", sentences=3), url=f"/{n}", source=source_of(n)) for n in range(6)]
        return find_marks(Story.of(Cluster("c", tuple(documents)), FAST, TermWeights()))[-1].stray

    assert stray_marks(lambda n: "gazette") > 0
    assert stray_marks(lambda n: f"outlet {n}") == 0


def test_a_table_is_read_as_a_spreadsheet_saves_it(tmp_path):
    table = tmp_path / "edited.csv"
    table.write_text("My list\n\nText;Action;Note\nBuy it now; ALLOW ;\n;;\nSell it now;;mine\n", "utf-8-sig")
    entries = read_lists(replace(FAST, boilerplate=str(table))).table
    assert [(entry.action, entry.text) for entry in entries] == [("allow", "Buy it now"), ("deny", "Sell it now")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("action,text\nkeep,Buy it\n", "row 1: the action is 'keep'"), ("action,words\ndeny,Buy it\n", "no text")],
)
def test_a_wrong_table_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "boilerplate.csv").write_text(content)
    with pytest.raises(UsageError, match=cause):
        read_lists(replace(FAST, boilerplate=str(tmp_path)))


@pytest.mark.parametrize("option", ["boilerplate", "scraping_errors"])
def test_a_missing_list_is_refused(tmp_path, option):
    with pytest.raises(UsageError, match="no such file"):
        read_lists(replace(FAST, **{option: str(tmp_path / "absent.txt")}))
