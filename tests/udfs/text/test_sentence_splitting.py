import json
import subprocess
import sys
import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdsum_spark
from conftest import ROOT
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.repair import RepairedText
from mdsum_udfs.text.sentences import split_sentences

PIECES = [*"ab.!?…\"“”'’«»()-—,:。।", " ", " ", " ", "\n", "\r\n", " \n \n ", "\xa0", "\u200b", "\ufeff", "\x1c", "😀"]
PIECES += [
    "The",
    "ferry",
    "sailed",
    "Mr.",
    "U.S.",
    "He said",
    "OSLO (AP) — ",
    "&amp;",
    "&quot;",
    "â€™",
    "Ã©",
    "港",
    "3.",
    "[1]",
    "„",
    "《",
]
messy_texts = st.one_of(st.lists(st.sampled_from(PIECES), max_size=60).map("".join), st.text(max_size=80))

CASES = [json.loads(line) for line in (ROOT / "tests/cases/files/sentences.jsonl").read_text("utf-8").splitlines()]


def split(text, language="en"):
    return [text[start:end] for start, end, _ in split_sentences(text, language)]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Ms. Okafor met Gov. J. T. Lund on Jan. 5.", "Both left at 9 p.m. on Monday."]),
        ("en", ["The firm moved to the U.S.", "The U.S. Senate took no notice."]),
        ("en", ["It was No. 3 on the list and cost $4.5 million.", "Nobody paid."]),
        ("en", ["“We tried. It failed. We left,” Lund said.", "“Why?” Okafor asked.", "“No idea.”", "They left."]),
        ("en", ["'We tried. It failed,' the pilots' leader said.", "The '90s were easier."]),
        ("en", ["Yahoo! bought the firm... for a song.", "Really?", "Yes (and more).", "Fine."]),
        ("en", ['" we tried. it failed, " mr. lund said.', 'he added: " it is over. "', "the u.s. navy left."]),
        ("en", ["THE FERRY SANK OFF ST. ELMO.", "MR. LUND SWAM ASHORE."]),
        ("en", ["It is sold in the U.K.", "Sales doubled at Acme Inc.", "Shares fell at 6 a.m.", "Two men left."]),
        ("en", ["She ran in the U.S. Senate race.", "U.S. Exports Rise, says Acme Inc. Chairman Lund."]),
        ("en", ["It opens at 9 p.m. Monday or 8 p.m. London time.", "At 9 p.m. Lund took the 10 p.m. Oslo ferry."]),
        ("en", ["Ask Mr.Lund of St.Elmo at Ferry.Com or lund@Ferry.Info today.", "It sank.[3]", "All lived."]),
        ("sv", ["Han gör det.", "Polisen kom i maj.", "Det sa hon.", "”Vi går.”", "”Bra”, sa t.ex. Berg kl. 14."]),
        ("no", ["Han gjorde det.", "Politiet kom til bl.a. Bergen den 3. mai."]),
        ("de", ["Er sagte: »Es reicht.«", "Am 3. Tag kam der 1. FC Köln.", "2023 kostete das 5 Mio. Euro."]),
        ("de-AT", ["Der Weg ist weit weg.", "Doch z. B. Kinder gehen die Bergstr. 4 hinauf."]),
        ("pl", ["Szkoła im. Kopernika, m.in. Nowa, powstała w 2020 r.", "Potem płk. Lis wyjechał."]),
        ("ru", ["В г. Москве живёт А. С. Иванов.", "Школа им. Мира закрылась в 2020 г.", "Потом он уехал."]),
        ("nl", ["Volgens dr. De Vries is het o.a. Utrecht.", "Hij ging."]),
        ("es", ["El Sr. De la Rosa vive en la Av. El Dorado.", "Fue a EE.UU.", "El lunes volvió.", "¿Vino?"]),
        ("fr", ["M. Le Roy est à Ft. Riley.", "Il part (enfin ! Quel jour) demain."]),
        ("ro", ["A venit dna. Pop de la DNA.", "Procurorii au plecat."]),
        ("el", ["Ο κ. Παπάς ήρθε.", "Ποιος είναι;", "Κανείς."]),
        ("hy", ["Կամուրջը փակվել է 12:30-ին:", "Այն կբացվի:"]),
        ("ka", ["ხიდი დაიხურა.", "მუშაობს NATO."]),
        ("ar", ['سأل د. أحمد: "متى؟"', "ولم ترد البلدية.", 'وسأل "متى؟" ثم غادر.']),
        ("hi", ["उनको राहत मिले.", "ये खबर बी.बी.सी. को मिली."]),
        ("zu", ["Ibhuloho livaliwe.", "Lizovulwa ngoMsombuluko."]),
        ("fr", ["M. Dupont est parti.", "« C'est fini. Je pars », a-t-il dit.", "Pourquoi ?"]),
        ("de", ["Am 3. Oktober kam Dr. Weber.", "Sie sagte: „Es reicht.“", "Dann ging sie."]),
        ("he", ['ארה"ב שלחה אונייה.', 'צה"ל לא הגיב.']),
        ("ar", ["غرقت العبارة.", "هل نجا أحد؟", "نعم."]),
        ("hi", ["डॉ. राव पहुँचे।", "नाव डूब गई।"]),
    ],
)
def test_sentences_joined_by_spaces_come_apart_again(language, sentences):
    assert split(" ".join(sentences), language) == sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["船が沈んだ。", "「全員無事だ。」と船長は言った。", "原因は何か？"],
        [
            "他说：“大桥开了。”",
            "工人们走了。",
            '"青禾号"停运。',
            "电影《你好！青禾》上映。",
            "“好。”她表示，工程已完。",
        ],
        ["“大桥开了。”", "镇长明天来访问。"],
        ["The hull cracked.", "Divers found the hole."],
        ["It was bought by NATO.", "Crews left in 2021.", '"We are glad," Lund said.', "“So am I,” said Okafor."],
    ],
)
def test_sentences_need_no_space_between(sentences):
    assert split("".join(sentences)) == sentences


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_summary_of_every_sentence_gives_them_whole(case):
    summary = mdsum_spark.summarize(
        [case["text"]], method="lead", sentences=50, filters=False, language=case["language"], preset="fast"
    )
    assert [each.text for each in sorted(summary.sentences, key=lambda each: each.start)] == case["sentences"]


@pytest.mark.parametrize("case", [case for case in CASES if case.get("guess")], ids=lambda case: case["id"])
def test_a_story_with_no_language_is_summarized_as_one_that_names_it(case):
    options = {"method": "sumbasic", "sentences": 2, "preset": "fast"}
    named, wrong = (
        mdsum_spark.summarize([case["text"]], language=code, **options) for code in (case["language"], "en")
    )
    assert mdsum_spark.summarize([case["text"]], **options).sentences == named.sentences != wrong.sentences


def test_english_loads_no_library_of_other_languages():
    program = """
import sys
from mdsum_udfs.text.language_guess import guess_language
from mdsum_udfs.text.sentences import split_sentences
text = "The ferry sank on Monday. All were saved."
split_sentences(text, guess_language([text]))
print(*{"sentencex", "yasbd", "iso639", "pycld2"}.intersection(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["pycld2"]


def test_half_a_character_does_not_stop_the_libraries():
    assert split("Sie \ud800 kam. Er ging.", "de") == ["Sie \ud800 kam.", "Er ging."]


@pytest.mark.parametrize(
    ("language", "lines"),
    [("ka", ["ხიდი დაიხურა", "მუშაობა ექვს კვირას გაგრძელდება."]), ("de", ["„Es reicht.“", "dpa berichtete zuerst."])],
)
def test_a_line_that_is_finished_or_has_no_case_does_not_run_on(language, lines):
    assert split("\n".join(lines), language) == lines


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n\r\n", " \n \n "])
def test_a_paragraph_break_ends_a_headline(gap):
    text = gap.join(["Ferry sinks", "The ferry sank on Monday in calm water. All were saved.", "An inquiry follows."])
    assert [span.paragraph for span in split_sentences(text)] == [0, 1, 1, 2]


@pytest.mark.parametrize("width", [40, 55, 72])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_wrapping_changes_no_sentence(width, newline):
    paragraphs = [
        "The Skerry Island ferry sank on Monday off Port Merrin, and Captain Ada Lund of Merrin Lines was the last to "
        "leave it. Coast Guard boats from Alder Bay took everyone ashore within the hour.",
        "Transport Minister Odile Varga ordered an inquiry into Merrin Lines on Tuesday. It will report in March.",
    ]
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs).replace("\n", newline)
    assert [" ".join(sentence.split()) for sentence in split(wrapped)] == split("\n\n".join(paragraphs))


def test_an_unclosed_quotation_does_not_swallow_the_text():
    assert len(split("He said “stop. " + "The ferry sailed on through the night. " * 30)) == 31


def test_a_limit_gives_the_first_sentences():
    text = "The ferry sailed. " * 50
    assert split_sentences(text, limit=2) == split_sentences(text)[:2]


@given(messy_texts, st.sampled_from(["en", "de", "ja", "pl", "el", "hi"]))
def test_spans_are_ordered_trimmed_and_hold_all_but_white_space(text, language):
    spans = split_sentences(text, language)
    assert all(one.end <= other.start and one.paragraph <= other.paragraph for one, other in pairwise(spans))
    sentences = split(text, language)
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())


@given(st.lists(messy_texts, min_size=1, max_size=3), st.booleans())
def test_a_sentence_is_its_slice_of_the_document_repaired(texts, filters):
    prepared = prepare(Cluster.from_texts(texts), Settings(filters=filters))
    for index, sentence in enumerate(prepared.sentences):
        source = texts[sentence.document][sentence.start : sentence.end]
        repaired = " ".join(RepairedText(source).text.split())
        if source.isascii() and "&" not in source and source.isprintable():
            assert sentence.text == repaired
        elif "Ã" not in texts[sentence.document] and "â" not in texts[sentence.document]:
            assert sentence.text in repaired
        assert sentence.needs is None or sentence.needs < index
    assert len(prepared.offsets) == len(prepared.sentences) + 1


def test_offsets_are_exact_on_real_articles(dev):
    for row in dev[::5]:
        for sentence in prepare(Cluster.from_texts(row["documents"]), Settings()).sentences:
            source = row["documents"][sentence.document][sentence.start : sentence.end]
            assert " ".join(RepairedText(source).text.split()) == sentence.text
