import pytest

from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import LimitError, UsageError
from mdsum_udfs.methods import prepare as preparation
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.language_guess import guess_language
from mdsum_udfs.text.words import count_words, words

LEAD = "The Skerry Island ferry sank off Port Merrin on Monday with forty passengers aboard."
SECOND = "Coast guard boats took every passenger from the ferry to Port Merrin within an hour."
RECIPE = "Whisk the eggs with sugar until pale. Fold in flour, butter and lemon zest. Bake the sponge until golden."


def prepared(*texts, **options):
    return prepare(Cluster.from_texts(list(texts)), Settings(**options))


def texts_of(*texts, **options):
    return [sentence.text for sentence in prepared(*texts, **options).sentences]


@pytest.mark.parametrize(
    "junk",
    [
        "Ferry Sinks Off Port Merrin",
        "Upgrade to a paid membership to unlock full access.",
        "This article explores what the sinking means for the island.",
        "Ferry Sinks Off Port Merrin As Dozens Watch.",
        "By Ines Calloway, Staff Writer.",
        "Rescuers tow a lifeboat to shore. (Photo: Ines Calloway/Courier)",
        "Captain Ada Lund, left, leaves the harbour office with her lawyer.",
        "Relatives gather at the harbour in Port Merrin on Monday.",
        "Ada Lund, the captain, is photographed in Port Merrin in 2019.",
        "The wheelhouse of the Skerry Island ferry.",
        "Tom Reyes contributed to this report.",
        "Copyright 2026 The Courier. All rights reserved.",
        "Sign up for our morning newsletter to stay informed.",
        "Share this story with all of your friends.",
        "Follow Ines Calloway on Twitter for more news.",
        "We use cookies to improve the site. Carrying on means accepting them.",
        "You have read all of your free articles this month.",
        "Please enable JavaScript to watch this video.",
        "Advertisement: story continues below this line.",
        "Get push notifications with news and features.",
        "Pick up the August issue for more pictures.",
        "Home | World | Sport | Weather and much more.",
        "The full report stands at https://example.org/ferry for all to read.",
        "“We heard a bang and then the lights went out. Nobody knew what to do.",
        "The owners said that the ferry had passed every...",
        LEAD,
    ],
)
def test_junk_is_left_out_and_its_neighbours_stay(junk):
    assert texts_of(f"{LEAD}\n\n{junk}\n\n{SECOND}") == [LEAD, SECOND]


@pytest.mark.parametrize(
    "news",
    [
        "The regulator fined the airline for its use of cookies on booking pages.",
        "Subscribers to the ferry service will get their money back.",
        "A photo taken by a passenger showed smoke over the deck.",
        "“Click here and you lose your password,” the inspector warned on Monday.",
        "By Monday Ada Lund had given two statements to the police.",
        "NASA Administrator Ada Lund visited the port on Tuesday.",
        "Port Merrin — the island's only harbour — stayed open all night.",
        "Support for a new bridge has grown since the accident.",
        "The ferry sank quickly.",
    ],
)
def test_news_that_resembles_junk_stays_whole(news):
    assert texts_of(f"{news}\n\n{SECOND}") == [news, SECOND]


@pytest.mark.parametrize(
    "dateline",
    [
        "PORT MERRIN, N.M. (AP) — ",
        "PORT MERRIN—",
        "PORT MERRIN (KXT2) - ",
        "(CNN) -- ",
        "Port Merrin (Reuters) ",
        "Port Merrin, Maine — ",
        "LONDON ",
        "HARLOW BEND — ",
        "KESSOCK — ",
        "MACON, Georgia (41NBC/WMGT) – ",
        "FRANKLIN, Ind. (Feb. 4, 2014) – ",
        "NEW DELHI: ",
        "OSLO, Jan 5 (Reuters) - ",
        "Jan. 5 (UPI) -- ",
        "• ",
    ],
)
def test_a_dateline_is_trimmed_and_the_offset_moves(dateline):
    (sentence,) = prepared(dateline + LEAD).sentences
    assert (sentence.text, sentence.start) == (LEAD, len(dateline))


def test_a_headline_with_a_full_stop_is_known_by_the_date_below_it():
    assert texts_of(f"Island ferry sinks with forty aboard.\n\nMonday, 9 March 2026\n\n{LEAD}") == [LEAD]


def test_what_stands_above_the_dateline_is_not_the_article():
    assert texts_of(f"Dozens saved as island ferry sinks, officials say.\n\nOSLO (AP) — {LEAD}") == [LEAD]


def test_a_headline_that_runs_into_the_first_sentence_is_left_out():
    assert texts_of(f"Ferry sinks in calm water The island ferry sank on Monday.\n\n{SECOND}") == [SECOND]


def test_entities_and_mojibake_are_repaired_before_splitting():
    first, second = (
        "&quot;The cafÃ© is gone. We left,&quot; Lund said.",
        "Smith &amp;amp; Sons didnâ€™t open on Monday.",
    )
    text = f"{first} {second}"
    sentences = prepared(text).sentences
    assert [s.text for s in sentences] == [
        '"The café is gone. We left," Lund said.',
        "Smith & Sons didn’t open on Monday.",
    ]
    assert [text[s.start : s.end] for s in sentences] == [first, second]


@pytest.mark.parametrize(
    ("follower", "leans"),
    [
        ("He said that the hull had cracked.", True),
        ("But that was not the first accident.", True),
        ("“We were very lucky this time,” she said.", True),
        ("“We were very lucky this time.”", True),
        ("On Tuesday, he resigned from the board.", True),
        ("Repairs on such a scale would take months.", True),
        ("The hull had cracked, they said.", True),
        ("“He was very lucky,” Captain Ada Lund said.", True),
        ("Three years later, the Merrin yard built a new ferry.", True),
        ("Other ferries were kept in port for checks.", True),
        ("While at the Transport Ministry, he approved the ferry.", True),
        ("“Everyone was very lucky,” Captain Ada Lund said.", False),
        ("Lund said she had ordered everyone on deck.", False),
        ("It is not clear why the hull cracked.", False),
        ("This week the island has no service.", False),
    ],
)
def test_a_leaning_sentence_needs_the_one_before_or_is_dropped(follower, leans):
    assert prepared(f"{LEAD} {follower}").sentences[1].needs == (0 if leans else None)
    assert (follower not in texts_of(f"{follower} {LEAD}")) == leans


def test_a_sentence_leans_across_a_caption_and_never_on_another_article():
    reply = "But the captain stayed aboard until dawn."
    assert prepared(f"{LEAD}\n\nPhoto: Ines Calloway\n\n{reply}").sentences[1].needs == 0
    assert texts_of(f"{LEAD} {SECOND}", f"{LEAD} {reply}") == [LEAD, SECOND]


@pytest.mark.parametrize("place", [0, 1, 2])
def test_an_off_topic_document_is_left_out_wherever_it_stands(place):
    documents = [LEAD, SECOND]
    documents.insert(place, RECIPE.split(". ")[0] + ".")
    cluster = prepared(*documents)
    assert [(each.doc_id, each.reason) for each in cluster.left_out] == [(f"cluster/{place}", "off_topic")]
    assert [sentence.text for sentence in cluster.sentences] == [LEAD, SECOND]


def test_two_short_texts_are_too_little_to_call_either_off_topic():
    assert prepared(LEAD, RECIPE).left_out == ()


def test_without_filters_every_sentence_stays_as_it_is():
    text = f"Ferry sinks\n\nOSLO (AP) — {LEAD} He swam. {LEAD}"
    cluster = prepared(text, preset="paper")
    assert [s.text for s in cluster.sentences] == ["Ferry sinks", f"OSLO (AP) — {LEAD}", "He swam.", LEAD]
    assert all(sentence.needs is None for sentence in cluster.sentences)


def test_nothing_but_notices_leaves_no_sentence():
    assert texts_of("We use cookies on this site.", "Please enable JavaScript.", "", " \n ") == []


def test_a_cluster_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(preparation, "MOST_SENTENCES", 10)
    with pytest.raises(LimitError, match="more than 10 sentences"):
        prepared("The ferry sailed again. " * 11)


def test_a_wrong_language_stops_a_job_as_an_option_but_only_its_row_as_a_column():
    with pytest.raises(UsageError, match="unknown language 'qq'"):
        Settings(language="qq")
    with pytest.raises(LimitError, match="unknown language"):
        prepare(Cluster.from_texts([LEAD], language="Gibberish"), Settings())


@pytest.mark.parametrize("name", ["fr", "FR", "fr-CA", "fr_FR", "French", "fra"])
def test_a_language_chooses_stems_and_stop_words(name):
    assert get_language(name).content_stems("Les bateaux naviguaient") == ["bateau", "navigu"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (LEAD, "en"),
        ("Ferry sinks", "en"),
        ("Le bateau a coulé lundi dans la baie, mais tous les passagers ont été sauvés par des pêcheurs.", "fr"),
        ("Паром затонул в понедельник.", "ru"),
        ("渡轮周一沉没。", "zh"),
        ("フェリーは月曜日に沈没した。", "ja"),
    ],
)
def test_the_language_is_guessed(text, code):
    assert guess_language([text]) == code


def test_words_keep_their_marks_and_unspaced_text_has_a_length():
    assert words("नाव डूबी, Café’s 港口") == ["नाव", "डूबी", "café", "s", "港", "口"]
    assert count_words("渡轮周一沉没。") == 4


def test_a_menu_is_no_summary_but_a_table_of_results_is():
    assert texts_of("News\nSports\nWorld\nOpinion\nGallery\nCars Bikes Trucks\nContact Us\n180 Years") == []
    assert texts_of("\n".join(f"Island ferry number {n} is to be sold to a..." for n in range(6))) == []
    draws = [f"Pick {size}: {size}-1-9" for size in range(2, 9)]
    assert texts_of("\n".join(draws)) == draws
