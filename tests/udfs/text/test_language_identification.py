import gzip
import json
import sys

import pycld2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import ROOT
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.languages import SNOWBALL_NAMES, language_code, named_language
from mdsum_udfs.text.language_guess import guess_language, identify_language

ENGLISH = "The ferry sank on Monday in calm water, and all of its passengers were taken ashore by fishermen. "
FRENCH = "Le bateau a coulé lundi dans la baie, mais tous les passagers ont été sauvés par des pêcheurs. "


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("de", ["DE", "de-AT", "de_DE.UTF-8", "ger", "deu", "German", "Deutsch", "de, en"]),
        ("zh", ["chineset", "zh-Hant-TW", "cmn", "chi", "Chinese (Traditional)", "Mandarin"]),
        ("no", ["nb", "nn-NO", "nob", "Norwegian Bokmål"]),
        ("pt", ["pt-BR", "Brazilian Portuguese"]),
        ("he", ["iw", "heb", "HEBREW"]),
        ("fa", ["per", "pes", "Farsi"]),
        ("uk", ["ukr", "ukrainian", "ua"]),
        ("ht", ["Haitian Creole"]),
        ("ceb", ["ceb", "Cebuano"]),
    ],
)
def test_a_language_has_one_code_under_all_its_names(code, names):
    assert {language_code(name) for name in names} == {named_language(name) for name in names} == {code}


@pytest.mark.parametrize("label", [None, "", " ", "und", "unknown", "n/a", "NaN", "mul", "qq", "not known", "12"])
def test_a_label_may_name_no_language(label):
    assert named_language(label) is None


def test_an_option_that_names_no_language_is_refused():
    with pytest.raises(UsageError, match="unknown language 'Frnech'"):
        language_code("Frnech")


def test_every_language_that_can_be_identified_or_stemmed_has_a_lasting_code():
    identified = {code for name, code in pycld2.LANGUAGES if name in pycld2.DETECTED_LANGUAGES}
    for name in {code for code in identified if not code.startswith("xx")} | SNOWBALL_NAMES.keys():
        assert language_code(language_code(name)) == language_code(name)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (FRENCH, "fr"),
        (FRENCH.upper(), "fr"),
        ("Die Fähre ist gesunken", "de"),
        ("Пором затонув у понеділок", "uk"),
        ("Паром затонул в понедельник", "ru"),
        ("המעבורת טבעה ביום שני וכל הנוסעים ניצלו", "he"),
        ("渡輪週一沉沒，乘客全部獲救。", "zh"),
        ("\x00" + FRENCH + "\ud800\x85\uffff", "fr"),
    ],
)
def test_the_language_is_identified(text, code):
    assert identify_language([text]) == guess_language([text]) == code


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12:30 4-0",
        "Kowalski 6-4 Szczepanski, Wisniewski 7-5 Zielinski",
        "kowalski 6-4 szczepanski, wisniewski 7-5 zielinski",
        "Virgil van Dijk 2, Frenkie de Jong 1, Kevin de Bruyne 0",
        "Bayern München 4 Borussia Mönchengladbach 2, " * 20,
        "Lund Amends Cuba Policy",
        "ines.calloway@merrinlines.example",
    ],
)
def test_names_and_scores_are_no_foreign_language(text):
    assert identify_language([text]) in (None, "en")
    assert guess_language([text]) == "en"


def test_two_words_are_too_few_to_record_but_not_taken_for_english():
    assert (identify_language(["غرقت العبارة."]), guess_language(["غرقت العبارة."])) == (None, "ar")


def test_most_of_the_text_decides():
    assert identify_language([ENGLISH * 6 + FRENCH * 40]) == "fr"
    assert identify_language([ENGLISH] * 12 + [FRENCH] * 40) == "fr"
    assert identify_language([]) is None


def test_no_character_stops_the_library():
    for first in range(0, sys.maxunicode, 512):
        assert guess_language(["".join(map(chr, range(first, first + 512)))])


@given(st.lists(st.text(max_size=200), max_size=3))
def test_a_guess_is_a_code(texts):
    assert language_code(guess_language(texts)) == guess_language(texts)


def test_real_articles_are_identified(shared):
    labels = json.loads((ROOT / "scripts/bench/outlet_languages.json").read_text())
    pages = rows(shared / "news-pages/outlets-expected.jsonl.gz")
    expected = [
        labels["outlets"].get(page["id"].split("_")[0]) or labels["countries"][page["id"][:2]] for page in pages
    ]
    right = sum(identify_language([page["text"]]) == code for page, code in zip(pages, expected, strict=True))
    assert right >= 0.98 * len(pages)


def test_no_real_english_headline_is_taken_for_another_language(shared):
    assert {guess_language([row["text"]]) for row in rows(shared / "stories/headlines.jsonl.gz")} == {"en"}
