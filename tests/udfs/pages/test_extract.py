import gzip
import json
import re
from pathlib import Path

import pytest
from lxml import html as lxml_html

from mdsum_udfs.pages import NoArticleError, article_of, extract

CASES = Path(__file__).parents[2] / "cases" / "files"
STORY = [
    "The harbour board voted on Monday to rebuild the sea wall that winter storms broke in three places.",
    "Work will begin at the lifeboat station, where waves have scoured a deep hollow under the slipway.",
    "Fishing crews will lose eleven moorings while the crane is in place, the board's engineer said.",
    "The last block should be lowered into position in time for the herring festival in November.",
]
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in STORY)


def page(body=BODY, head="", after=""):
    menu, heading = '<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>', "<h1>Sea wall to be rebuilt</h1>"
    return f"<html><head>{head}</head><body>{menu}<article>{heading}{body}</article>{after}</body></html>"


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def linked(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(("name", "count"), [("split-body.html", 9), ("live-blog.html", 8)])
def test_a_body_in_several_containers_is_read_whole(name, count):
    saved = (CASES / name).read_bytes()
    expected = lxml_html.fromstring(saved).xpath("//main//p/text()")
    assert len(expected) == count
    assert [paragraph for paragraph in extract(saved).paragraphs if paragraph in expected] == expected


@pytest.mark.parametrize(
    "furniture",
    [
        "<figure><img src=a><figcaption>Waves break over the old wall at high tide in January.</figcaption></figure>",
        '<div class="photo"><img src=a><p class="caption">Waves break over the wall in May. Photo: Ann Lee</p></div>',
        '<div class="newsletter"><p>Get the day\'s top stories in your inbox every morning.</p><input></div>',
        '<div class="share"><p>Share this story on Facebook</p></div>',
        '<p>Read more: <a href="/a">Ferry crews end their strike after nine days</a></p>',
        '<aside><h3><a href="/a">Otters are back</a></h3><p>Otters have been filmed in the river again.</p></aside>',
        "<script>document.write('<p>A script wrote this sentence, which is as long as any other.</p>')</script>",
    ],
)
def test_what_is_not_the_article_stays_out(furniture):
    comments = '<div id="comments"><p>About time too, as I have been telling the board for ten years now.</p></div>'
    body = BODY.replace("</p><p>Fishing", f"</p>{furniture}<p>Fishing")
    assert list(extract(page(body, after=comments)).paragraphs) == STORY


@pytest.mark.parametrize(
    "body",
    [
        "<div>" + "<br><br>".join(STORY) + "</div>",
        "<table><tr><td>" + "<p>".join(STORY),
        BODY.replace("harbour board", "<a href=/b>harbour</a>\n  <b>board</b>").replace(" to ", "&nbsp;to "),
        BODY.replace("where waves", "where<br>waves").replace("lifeboat", "life&shy;boat"),
        BODY.replace("crews", 'crews<span class="sr-only"> (opens in a new tab)</span><!-- a > b -->'),
        f'<div class="wide">{BODY}</div><div class="narrow">{BODY}</div>',
    ],
    ids=["line breaks", "table", "inline", "wrapped", "unseen", "twice"],
)
def test_the_same_text_in_other_markup_gives_the_same_paragraphs(body):
    assert list(extract(page(body)).paragraphs) == STORY


@pytest.mark.parametrize(
    ("language", "charset", "sentence"),
    [
        ("ru", "windows-1251", "Совет порта в понедельник решил восстановить разрушенную штормами стену за {} дней."),
        ("ja", "shift_jis", "港湾委員会は月曜日、冬の嵐で壊れた防波堤を{}日間で再建することを決めたと発表した。"),
        ("zh", "gbk", "港务局星期一决定在{}天内重建被冬季风暴冲毁的海堤，渔民将暂时失去泊位。"),
        ("ko", "euc-kr", "항만 위원회는 월요일 겨울 폭풍으로 무너진 방파제를 {}일 안에 다시 짓기로 결정했다."),
        (
            "ar",
            "windows-1256",
            "قرر مجلس الميناء يوم الاثنين إعادة بناء الجدار البحري الذي دمرته العواصف خلال {} يوما.",
        ),
        ("th", "tis-620", "คณะกรรมการท่าเรือมีมติเมื่อวันจันทร์ให้สร้างกำแพงกันคลื่นที่พังเพราะพายุขึ้นใหม่ภายใน {} วัน"),
        ("hi", "utf-16", "बंदरगाह बोर्ड ने सोमवार को तूफान में टूटी समुद्री दीवार को {} दिनों में फिर से बनाने का फैसला किया।"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_any_script_is_read_from_text_or_bytes(language, charset, sentence):
    paragraphs = tuple(sentence.format(days) for days in (30, 45, 60, 90))
    text = page("".join(f"<p>{line}</p>" for line in paragraphs), f'<meta charset="{charset}">')
    article = extract(text.encode(charset))
    assert (article.paragraphs, article.language) == (paragraphs, language)
    assert extract(text) == article


@pytest.mark.parametrize("body", ["\n".join(STORY), BODY])
def test_a_page_that_only_a_script_would_fill_gives_the_body_that_it_states(body):
    stated = linked({"@type": "NewsArticle", "headline": "Sea wall", "articleBody": body})
    article = extract(f'{stated}<div id="app">Loading</div>')
    assert (list(article.paragraphs), article.title) == (STORY, "Sea wall")


PUBLISHED = "article:published_time"


@pytest.mark.parametrize(
    ("head", "line", "expected"),
    [
        (meta(PUBLISHED, "2024-03-13T23:30:00.5-05:00"), "", "2024-03-13T23:30:00-05:00"),
        (meta(PUBLISHED, "Wed, 13 Mar 2024 09:30:00 GMT+8"), "", "2024-03-13T09:30:00+08:00"),
        (meta(PUBLISHED, "March 13, 2024 9:30 PM"), "", "2024-03-13T21:30:00"),
        (meta(PUBLISHED, "1710322200"), "", "2024-03-13T09:30:00Z"),
        (meta(PUBLISHED, "0001-01-01T00:00:00Z"), "", "2024-03-11"),
        (
            linked({"@type": "NewsArticle", "datePublished": "2024-03-13"}) + meta(PUBLISHED, "2024-03-13T09:30Z"),
            "",
            "2024-03-13T09:30:00Z",
        ),
        (
            linked([{"@type": "Article", "datePublished": "2024-03-12T23:30Z"}]) + meta("date", "2024-03-13T08:30+09"),
            "",
            "2024-03-13T08:30:00+09:00",
        ),
        ("", '<time datetime="2024-03-13T09:30:00Z">Wednesday</time>', "2024-03-13T09:30:00Z"),
        (meta("article:modified_time", "2024-04-01"), "<p>Veröffentlicht am 13. März 2024</p>", "2024-03-13"),
        ("", "<p>Updated 2 April 2024</p><p>March 13th, 2024</p>", "2024-03-13"),
        ("", "<p>2024年3月13日</p>", "2024-03-13"),
        ("", "<p>03/04/2024</p>", "2024-03-11"),
        ("", "<p>The wall broke in a storm on 2 January 2023, and has stood open since.</p>", "2024-03-11"),
    ],
)
def test_the_page_dates_itself_before_its_address_does(head, line, expected):
    teaser = '<aside><a href="/a">Otters</a><time datetime="2020-01-01">1 January 2020</time></aside>'
    assert extract(page(line + BODY, head, teaser), "https://a.example/2024/03/11/wall").date == expected


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("", "Sea wall to be rebuilt"),
        ("<title>Sea wall to be rebuilt - News - The Courier</title>", "Sea wall to be rebuilt"),
        ("<title>The Courier</title>", "Sea wall to be rebuilt"),
        (meta("og:title", "Wall &amp;amp; quay | Courier") + meta("og:site_name", "The Courier"), "Wall & quay"),
        (meta("og:title", "Wall falls – again") + "<title>Wall falls – again</title>", "Wall falls – again"),
        (meta("og:title", "Storm: The sea wall falls") + "<title>The sea wall falls</title>", "The sea wall falls"),
        (meta("og:title", "Not all of the wall falls") + "<title>the wall falls</title>", "Not all of the wall falls"),
    ],
)
def test_the_title_is_the_headline_without_the_site(head, expected):
    assert extract(page(head=head)).title == expected


@pytest.mark.parametrize(
    ("head", "line"),
    [
        (linked({"@type": "NewsArticle", "author": [{"name": "Ann Lee"}, {"name": "Bo Chen"}]}), ""),
        (
            linked(
                {"@graph": [{"@type": "Article", "author": {"@id": "1"}}, {"@id": "1", "name": "Ann Lee, Bo Chen"}]}
            ),
            "",
        ),
        (meta("article:author", "https://a.example/ann") + meta("author", "By Ann Lee and Bo Chen"), ""),
        ("", '<p class="byline">By Ann Lee and Bo Chen</p>'),
    ],
)
def test_authors_are_named_one_by_one(head, line):
    assert extract(page(line + BODY, head)).authors == ("Ann Lee", "Bo Chen")


OFFER = "<div><h2>Subscribe to continue reading</h2><p>Already a subscriber? Sign in.</p></div>"
PAID = linked({"@type": "NewsArticle", "isAccessibleForFree": False})


@pytest.mark.parametrize(
    ("body", "head"),
    [
        (f"<p>{STORY[0]}</p>{OFFER}", ""),
        (f"<p>{STORY[0]} Work will begin at the...</p>", PAID),
        (f"<p>{STORY[0]}</p><p>Cet article est réservé aux abonnés.</p>", ""),
    ],
)
def test_a_paywalls_stub_is_refused(body, head):
    with pytest.raises(NoArticleError, match="paywall"):
        article_of(page(body, head))


@pytest.mark.parametrize(
    ("body", "head"),
    [
        (f"<p>{STORY[0]}</p>", ""),
        (f"<p>{STORY[0]}</p><p>{STORY[1]}</p><div><p>Subscribe to our newsletter.</p></div>", ""),
        (f"<p>{STORY[0]}</p><p>Club members can read the full story of the wall in the museum.</p>", ""),
        (f"<p>{STORY[0]}</p><div><a href=/s>Share this article</a></div><div><a href=/in>Sign in</a></div>", ""),
        (BODY, PAID),
        (BODY + BODY.replace("e", "a") + OFFER, PAID),
    ],
)
def test_a_brief_or_a_long_start_is_no_stub(body, head):
    article = extract(page(body, head))
    assert STORY[0] in article.paragraphs
    assert "Already a subscriber" not in article.text


def test_japanese_outlets_keep_their_paragraphs(shared):
    for saved in (shared / "pages" / "ja").glob("*.html.gz"):
        versions = json.loads(saved.with_name(saved.name.partition("_")[0] + ".json").read_text())
        sections = next(iter(versions.values()))["body"]["sections"]
        expected = [re.sub(r"\s", "", line) for section in sections for line in section["paragraphs"]]
        found = re.sub(r"\s", "", extract(gzip.decompress(saved.read_bytes())).text)
        assert sum(len(line) for line in expected if line in found) > 0.7 * sum(map(len, expected)), saved.name


def test_the_shipped_model_fits_the_features_that_the_code_makes(shared, monkeypatch):
    """It was trained on these pages, so this is no measure of quality: it fails when the model needs rebuilding."""
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "scripts")
    from page_training.sets import f1, load_pages

    pages = [saved for saved in load_pages(shared) if saved.set == "en"]
    articles = [extract(saved.html, saved.url) for saved in pages]
    assert f1([article.text if article else "" for article in articles], [saved.text for saved in pages]) > 0.975
