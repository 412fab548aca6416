"""Pages that are too large, too deep or plain nonsense, and the compiled code that reads the parser's tree."""

import json
import os
import re
import subprocess
import sys
from datetime import datetime
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from mdsum_udfs.pages import NoArticleError, article_of, extract
from mdsum_udfs.pages.dates import iso, stated_time
from mdsum_udfs.pages.outline import outline_of
from mdsum_udfs.pages.parsing import parse

SENTENCE = "The harbour board voted on Monday to rebuild the sea wall that storms broke in three places. "
STORY = f"<h1>Wall</h1><p>{SENTENCE * 2}</p><p>{SENTENCE * 3}</p>"
DEEP, MANY = "nested too deeply", "limit of 300,000 elements"
BAD_PAGES = {
    "deep blocks": (lambda: "<div>" * 200_000 + STORY, DEEP),
    "deep behind end tags": (lambda: "<span><div></span></div>" * 100_000, DEEP),
    "deep lists": (lambda: "<ul><li>" * 100_000, DEEP),
    "deep and self-closed": (lambda: "<x-y/>" * 100_000 + "<div></div>" * 100_000, DEEP),
    "deep ruby": (lambda: "<rt>" * 100_000 + "<div></div>" * 100_000, DEEP),
    "deep terms": (lambda: "<li><dd>" * 100_000, DEEP),
    "deep but allowed": (lambda: "<div class=story>" * 5_000 + STORY + "<p>A b.</p>" * 3_000, None),
    "a million elements": (lambda: "<p>a</p>" * 1_000_000, MANY),
    "a million comments": (lambda: "<!--a-->" * 1_000_000, MANY),
    "a million end tags": (lambda: "</p>" * 5_000_000, MANY),
    "millions of attributes": (lambda: "<p a b c d e f g h i j k l m n o p q r>" * 280_000, MANY),
    "many lines": (lambda: "a<br>" * 200_000, "limit of 50,000 lines"),
    "many lines but allowed": (lambda: STORY + f"<p>{SENTENCE}</p>" * 40_000, None),
    "copied formatting": (lambda: "<p>" + "".join(f"<b id={n}>" for n in range(3000)) + "<p>a" * 3000, MANY),
    "copied attributes": (lambda: f"<p><b title={'a' * 1_000_000}>" + "<p>a" * 5000, MANY),
    "many attributes": (lambda: "<p " + " ".join(f"a{n}" for n in range(200_000)) + ">", "too many attributes"),
    "endless line": (lambda: "<p>" + SENTENCE * 300_000, "5,000,000 bytes"),
    "endless word": (lambda: STORY + "<p>" + "a" * 4_000_000, None),
    "endless tag": (lambda: STORY + '<a href="' + "a" * 20_000_000, None),
    "endless brackets": (lambda: "<" * 20_000_000, "limit"),
    "endless title": (lambda: f"<title>{' - ' * 1_000_000}</title>{STORY}", None),
    "deep JSON": (lambda: f'<script type="application/ld+json">{"[" * 1_000_000}</script>{STORY}', None),
    "too large": (lambda: " " * 32_000_001, "limit of 32,000,000 bytes"),
}


def outcome(page):
    try:
        article_of(page)
    except NoArticleError as error:
        return str(error)
    return None


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_a_bad_page_gives_a_result_or_its_cause_under_a_cap_on_memory():
    found = json.loads(subprocess.check_output([sys.executable, __file__, "capped"], timeout=300))
    for name, (_, cause) in BAD_PAGES.items():
        assert cause in found[name] if cause else found[name] is None, name


TAGS = "p div a b span br td table li h1 time math svg pre noscript select body frameset plaintext x-y é"
PIECES = [
    *(form.format(tag) for form in ("<{}>", "</{}>", "<{} class='a-b cD' hidden>", "<{}/>") for tag in TAGS.split()),
    *("<", ">", "&", "&amp;", "&nbsp;", "&#0;", '"', "'", "=", " ", "\n", "\0", "\ud800", "…", "日本", "😀", "<?a>"),
    *("<!--", "-->", "<![CDATA[", "<script>", "</script>", '<p a="', '<i =b c"d>', "<mi><input>", SENTENCE * 2),
    *("<style>", "<style/>", "</style>", "<title>", "</title>", "]]>", "<a href=b/c", " id = 'a>b'", '<p x="y"class=z'),
]


def soups(count):
    random = Random(0)
    return ("".join(random.choices(PIECES, k=random.randint(0, 60))) for _ in range(count))


def test_the_outline_of_any_soup_of_tags_has_the_text_that_the_parser_has():
    def letters(text):
        return re.sub(r"\s", "", text)

    for soup in soups(3000):
        tree = parse(soup.replace(" hidden", ""))
        outline = outline_of(tree)
        assert letters(outline.text) == letters(tree.body.text() if tree.body else ""), soup
        assert outline.text.count("\n") == len(outline.blocks)


def test_what_the_parser_is_spared_changes_no_outline():
    script_in_script = "<script><!-- <script></script><p a='--></script><p>It's the story."
    for soup in (script_in_script, *soups(3000)):
        ours, whole = outline_of(parse(soup)), outline_of(LexborHTMLParser(soup.encode(errors="replace")))
        assert (ours.text, ours.names.tolist()) == (whole.text, whole.names.tolist()), soup


def test_the_parser_is_spared_code_and_idle_attributes():
    page = '<script>var a</script><script type="application/ld+json">{}</script><p class=a onclick="b()">Text'
    expected = '<script></script><script type="application/ld+json">{}</script><p class=a >Text'
    assert parse(page).raw_html.decode() == expected


def test_any_soup_of_tags_gives_an_article_or_none():
    articles = [article for article in map(extract, soups(600)) if article]
    assert articles
    assert all(article.text.encode().strip() for article in articles)


@pytest.mark.slow
def test_compiled_code_stays_inside_its_arrays(tmp_path):
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, __file__, "soups"], env=checked, check=True)


KEYS = st.sampled_from(["@type", "@graph", "@id", "author", "name", "headline", "datePublished", "articleBody", "url"])
ODD = st.sampled_from(["NewsArticle", "\ud800", "http://[\ud800", "2024-13-45", None])
LEAVES = ODD | st.text(max_size=9) | st.integers()
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=4)


@settings(max_examples=150)
@given(st.dictionaries(KEYS, VALUES))
def test_no_linked_data_costs_a_page_its_text(value):
    data = json.dumps({"@type": "NewsArticle"} | value).replace("<", "")
    article = extract(f'<script type="application/ld+json">{data}</script>{STORY}')
    assert SENTENCE in article.text
    assert f"{article.title} {article.url} {' '.join(article.authors)}".encode()


def test_any_value_is_a_real_time_or_none():
    random = Random(0)
    parts = ["2024", "-", "03", "13", "99", "T", ":", "09:30", "+", "Z", " ", "Mar", "İ", "GMT", "PM", ".", "/", "٣"]
    starts = ["", "2024-03-13", "2024-03-13T09:30", "13 March 2024 "]
    values = [random.choice(starts) + "".join(random.choices(parts, k=random.randint(0, 6))) for _ in range(5000)]
    times = [datetime.fromisoformat(time) for value in values if (time := iso(stated_time([value])))]
    assert len(times) > 1000
    assert all(1800 <= time.year < 2100 for time in times)


if __name__ == "__main__" and sys.argv[1] == "soups":
    for soup in soups(20_000):
        extract(soup)
elif __name__ == "__main__":
    import resource
    import time

    import psutil

    extract(STORY + "<p>CafÃ© owners were the first to ask for it, as their cellars flood every winter.")
    cap = psutil.Process().memory_info().vms + (700 << 20)
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    results = {}
    for name, (make, _) in BAD_PAGES.items():
        page, started = make(), time.process_time()
        results[name] = outcome(page)
        print(f"{time.process_time() - started:.2f} s, {name}: {results[name]}", file=sys.stderr)
    print(json.dumps(results))
