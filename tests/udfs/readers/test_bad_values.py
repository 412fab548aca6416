"""One bad value costs only itself, and no text is lost to markup."""

import csv
import html
import io
import json

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from conftest import ROOT
from mdsum_udfs.readers.dates import as_date
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.first_look import check_sources
from mdsum_udfs.readers.markup import plain_text
from mdsum_udfs.settings import Settings
from reading import articles_in, records_in, tally_of, texts_of, written

CASES = ROOT / "tests" / "cases" / "meaning"
ENGLISH = "The museum reopened on Saturday after two years of repairs, and about three thousand people came."
GERMAN = "Das Museum wurde am Samstag nach zwei Jahren wieder eröffnet, und es kamen etwa dreitausend Menschen."


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>One &amp; <b>two</b>.</p>\n<p>Hard\nwrapped.</p>", "One & two.\n\nHard wrapped."),
        ("One.<br>\nTwo.<BR/><br />Three.", "One.\nTwo.\n\nThree."),
        ("One.\n\nA <a href='x'>link</a>.", "One.\n\nA link."),
        ("<P>One.<P>Two.", "One.\n\nTwo."),
        ("<div>One.<script>a = '<p>';</script><!-- note --><ul><li>Two<li>Three</ul></div>", "One.\n\nTwo\n\nThree"),
        ("<table><tr><td>1<td>2</table>", "1 2"),
        ('<p><img alt="a > b" src=x>One.<o:p></o:p></p>', "One."),
        ("&lt;p&gt;One &amp;amp; two.&lt;/p&gt;", "One & two."),
        ("<![CDATA[<p>One.</p>]]>", "One."),
        (
            "<p>Apple <AAPL.O> rose <5%, says <desk@post.example>.</p>",
            "Apple <AAPL.O> rose <5%, says <desk@post.example>.",
        ),
        ("<p>A <script> tag.</p><p>More.</p>", "A <script> tag.\n\nMore."),
    ],
)
def test_markup_reads_as_the_text_without_it(markup, text):
    assert plain_text(markup) == text


@pytest.mark.parametrize(
    "text", ["a < b  and\nc > d", "Mail <a@post.example> now", "x<b and y>c", "The <table> tag & <p>", "AT&amp;T <3"]
)
def test_plain_text_stays_as_it_is(text):
    assert plain_text(text) == text


@given(st.lists(st.lists(st.text("ab<>&;/é\"'=!-", min_size=1), min_size=1).map(" ".join), min_size=1))
def test_any_paragraphs_survive_being_written_as_html(paragraphs):
    assert plain_text("".join(f"<p>{html.escape(each)}</p>" for each in paragraphs)) == "\n\n".join(paragraphs)


def test_the_markup_cases_lose_no_sentence():
    paragraphs, breaks = (article["text"] for article in articles_in(CASES / "markup.jsonl"))
    assert (paragraphs.count("\n\n"), breaks.count("\n")) == (6, 7)
    assert all("Garrow & Finch" in text and "<" not in text for text in (paragraphs, breaks))


@pytest.mark.parametrize(
    "spelling",
    [
        *("2024-03-13 17:30 GMT+8", "2024-03-13 15:00 UTC +05:30", "2024-03-13T10:30:00 +0100", "20240313093000"),
        *("Wed Mar 13 2024 17:30:00 GMT+0800 (China Standard Time)", "Wed Mar 13 09:30:00 +0000 2024"),
        *("Wed Mar 13 05:30:00 EDT 2024", "3/13/2024, 9:30:00 AM", "5:30 AM EDT, Wed March 13, 2024"),
        *("March 13, 2024 at 5:30 a.m. ET", "March 13, 2024, 2:30 a.m. Pacific Time", "13 March 2024 20:30 AEDT"),
        *("2024-03-13 10:30 Europe/Paris", "2024-03-13T10:30:00+01:00[Europe/Paris]", "Published: Mar 13, 2024 | 9:30"),
        *(1710322200000000, 1.7103222e18, 1710322200.5, "/Date(1710322200000+0100)/", 45364.395833333336),
        *("mercredi 13 mars 2024 à 09:30", "Mittwoch, 13. März 2024 10:30 MEZ", "2024年3月13日 9時30分"),
    ],
)
def test_times_with_their_zones_give_one_moment(spelling):
    assert as_date(spelling, None) == ("2024-03-13T09:30:00Z", "2024-03-13")


@pytest.mark.parametrize(
    ("spelling", "dated"),
    [
        ("March 13, 2024 11:30 PM ET", ("2024-03-14T03:30:00Z", "2024-03-13")),
        ("January 13, 2024 11:30 PM ET", ("2024-01-14T04:30:00Z", "2024-01-13")),
        ("March 13, 2024 EST", ("2024-03-13T00:00:00Z", "2024-03-13")),
        ("2024-03-13+01:00", ("2024-03-13T00:00:00Z", "2024-03-13")),
        ("13 March 2024 15:00 IST", (None, "2024-03-13")),
        ("2024-03-13 09:30 Moscow Time", (None, "2024-03-13")),
        *(
            (spelling, None)
            for spelling in ("2 hours ago", "March 2024", "09:30", "0001-01-01", 0, True, [1], "9" * 999)
        ),
    ],
)
def test_the_publishers_day_is_kept_and_nothing_is_guessed(spelling, dated):
    assert as_date(spelling, None) == dated


@given(st.text("0123456789 :-+/.TZGMapm", max_size=30) | st.floats() | st.integers())
def test_no_date_raises(value):
    dated = as_date(value, True)
    assert dated is None or len(dated.local_day) == 10


def test_an_unreadable_value_is_left_empty_counted_and_kept(tmp_path):
    assert [each["date"] for each in articles_in(CASES / "unreadable-date.jsonl")].count(None) == 1
    row = {"text": ENGLISH, "date": "2 hours ago", "language": "language 7", "title": ["A"], "id": {"a": [1]}}
    path = written(tmp_path, "a.jsonl", lines(row, {"text": "\ud83d", "date": "2024-03-13 09:30 IST", "by": "\ud83d"}))
    first, second = articles_in(path)
    assert (first["date"], first["language"], first["title"], first["doc_id"]) == (None, "en", None, "a.jsonl:1")
    assert json.loads(first["extra"]) | {"text": ENGLISH} == row
    assert (second["text"], second["date"], second["local_day"]) == ("\ufffd", None, "2024-03-13")
    assert tally_of(path).of("unread") == {"date": 1, "language": 1, "title": 1, "time zone": 1}
    assert "'2 hours ago' in a.jsonl" in next(tally_of(path).warnings())


def test_a_filled_column_wins_over_an_empty_one(tmp_path):
    assert [each["text"][:10] for each in articles_in(CASES / "empty-text.csv")] == ["The Hollin", "Archaeolog"]
    (article,) = articles_in(written(tmp_path, "a.csv", "documents,text,date,pubDate\n ,Rain.,n/a,2024-03-13\n"))
    assert (article["text"], article["local_day"]) == ("Rain.", "2024-03-13")
    assert articles_in(written(tmp_path, "a.json", '{"content": null, "description": "Snow."}'))[0]["text"] == "Snow."


def test_a_broken_first_line_of_a_json_file_costs_only_itself(tmp_path):
    found = records_in(written(tmp_path, "a.json", '{"text": "Cut sh\n' + lines({"text": "Rain."})))
    assert [record["kind"] for record in found] == ["rejected", "article"]


def test_a_stray_quotation_mark_in_a_tsv_is_a_character():
    assert [article["text"][:3] for article in articles_in(CASES / "open-quote.tsv")] == [
        "A l",
        '"We',
        "Arc",
        "A n",
        "Nur",
    ]


CELLS = st.lists(st.sampled_from(["a", " b", '"', ",", "\n", "\\", "é"]), max_size=6).map(
    lambda parts: "".join(parts) + "."
)


@hypothesis_settings(max_examples=150)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_whatever_the_standard_writer_writes_is_read_back(tmp_path_factory, rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("text", "note"), *rows])
    articles = articles_in(written(tmp_path_factory.getbasetemp(), "written.csv", file.getvalue()))
    assert [(each["text"], json.loads(each["extra"])["note"]) for each in articles] == rows


def test_two_stray_quotes_do_not_enclose_the_rows_between_them(tmp_path):
    texts = ['"We will stay, he said.', "Rain fell.", 'It is a 5"', '"No," she said.']
    path = written(tmp_path, "a.tsv", "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    assert [article["text"] for article in articles_in(path)] == texts


def test_an_open_quote_in_a_csv_costs_one_row_and_shows_its_text(tmp_path):
    bad, *good = records_in(written(tmp_path, "a.csv", 'id,text\n1,"Open, and\nstill, open\n2,Rain.\n3,"Snow, too."\n'))
    assert (bad["reason"], bad["raw"]) == ("broken quoting", '1,"Open, and\nstill, open\n')
    assert list(map(texts_of, good)) == [["Rain."], ["Snow, too."]]


@pytest.mark.parametrize(
    "splits",
    [
        {"test.jsonl": "test", "train-00000-of-00002.jsonl": "train", "news.val.jsonl": "val", "dev/part-0.csv": "dev"},
        {"wcep_train.jsonl": "train", "wcep_test.jsonl": "test"},
        {"train/flood/a.txt": "train", "test/fire/b.txt": "test"},
        dict.fromkeys(["nuclear-test.jsonl", "train-crash.csv", "train/a.txt", "karsland/test.txt", "latest.csv"]),
        dict.fromkeys(["test-cricket/a.jsonl", "dev-patel-interview.json", "val-kilmer.html"]),
    ],
)
def test_a_split_comes_only_from_a_name_that_is_one(tmp_path, splits):
    for name in splits:
        written(tmp_path, name, "")
    assert {source.name: source.split for source in find_sources([str(tmp_path)])} == splits


def test_an_input_of_which_nothing_could_be_read_is_a_loss(tmp_path):
    good = written(tmp_path, "in/good.jsonl", lines({"text": "Rain."}, {"copy": "Snow."}))
    for name, content in {"in/notes.pdf": "x", "in/empty.csv": "", "in/config.json": "{}"}.items():
        written(tmp_path, name, content)
    assert tally_of(tmp_path / "in").losses() == []
    other = written(tmp_path, "other.csv", "copy\nSnow.\n")
    written(tmp_path, "in/bad.jsonl", lines({"copy": "Hail."}, {"copy": "Sleet."}))
    assert [cause.partition(":")[0] for cause in tally_of(good, other).losses()] == ["other.csv"]
    assert [cause.partition(":")[0] for cause in tally_of(tmp_path / "in").losses()] == ["bad.jsonl"]


def test_the_first_look_says_which_column_is_taken_for_what(tmp_path):
    written(tmp_path, "a.csv", "text,content,pubDate,desk\n,Rain.,2024-03-13,Local\n")
    written(tmp_path, "b.txt", "Snow.")
    assert check_sources(find_sources([str(tmp_path)]), Settings()) == [
        "a.csv: text from 'content', date from 'pubDate'; unused, and kept in `extra`: 'desk'"
    ]


def test_columns_that_a_loose_article_has_no_field_for_travel_with_it(tmp_path):
    row = {"text": "Rain.", "body": "More rain.", "summary": "Wet.", "split": "test"}
    (article,) = articles_in(written(tmp_path, "a.jsonl", lines(row)))
    assert json.loads(article["extra"]) | {"text": "Rain."} == row


def test_languages_are_recorded_and_a_few_words_are_not_guessed_at(tmp_path):
    assert [record["language"] for record in records_in(CASES / "unknown-language.jsonl")] == ["en", "en", "zh"]
    stories = [[ENGLISH, GERMAN, ENGLISH, "Oslo 3-1"], [ENGLISH, GERMAN], ["Oslo 3-1"]]
    found = records_in(written(tmp_path, "a.jsonl", lines(*({"documents": texts} for texts in stories))))
    assert [(story["language"], [each["language"] for each in story["documents"]]) for story in found] == [
        ("en", ["en", "de", "en", "en"]),
        (None, ["en", "de"]),
        (None, [None]),
    ]


def test_articles_in_other_languages_are_split_off(tmp_path):
    rows = [{"documents": [ENGLISH, GERMAN, ENGLISH]}, {"text": ENGLISH}, {"text": "Oslo 3-1"}]
    found = records_in(written(tmp_path, "a.jsonl", lines(*rows)), keep_languages="German")
    assert [(record["kind"], record["language"], texts_of(record)) for record in found] == [
        ("cluster", "de", [GERMAN]),
        *[("other_language", "en", [ENGLISH])] * 3,
        ("article", None, ["Oslo 3-1"]),
    ]


def test_no_story_of_multi_news_is_taken_for_another_language(shared):
    for name in ("dev.jsonl", "short.jsonl"):
        assert {record["language"] for record in records_in(shared / "multinews" / name)} <= {"en", None}
