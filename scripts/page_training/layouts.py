"""Pages made by setting openly licensed articles in layouts that the saved sets have too few of.

Those are live blogs, bodies in several containers, briefs, bare and old-fashioned markup, and plain section fronts.
"""

import json
import re
from html import escape
from pathlib import Path
from random import Random

from page_training.sets import Page

_BODY_NAMES = ["", "", "", "text", "story", "content", "article-body", "entry", "css-1xk9", "col", "c-block", "txt"]
_CARD_NAMES = ["", "", "", "card", "teaser", "item", "story", "post", "css-8fq2", "box", "entry", "promo"]
_SECTIONS = ["Home", "News", "World", "Politics", "Business", "Sport", "Culture", "Opinion", "Weather", "Contact us"]
_POINTERS = ["Read more:", "READ ALSO:", "Related:", "See also:", "Lire aussi :", "Lesen Sie auch:", "Lea también:"]
_PROMPTS = {
    "newsletter": "Sign up for our morning newsletter and get the top stories in your inbox every day.",
    "share": "Share this article with your friends on Facebook, X or by email.",
    "author-bio": "Our correspondent covers local affairs and has written for the paper since 2011. Follow her on X.",
    "cookie-notice": "We use cookies to improve your experience. By going on, you accept our privacy policy.",
    "support": "Support independent journalism. Subscribe today, and cancel at any time.",
}


def made_pages(data: Path, count: int) -> list[Page]:
    with (data / "multiling2011" / "clusters.jsonl").open(encoding="utf-8") as lines:
        clusters = list(map(json.loads, lines))
    random = Random(0)
    pages = []
    for number in range(count):
        language = random.choice(clusters)["language"]
        texts = [text for cluster in clusters if cluster["language"] == language for text in cluster["documents"]]
        pages.append(_Layout(random, texts).page(number, is_listing=number % 6 == 0))
    return pages


class _Layout:
    def __init__(self, random: Random, texts: list[str]) -> None:
        self.random, self.texts = random, texts

    def page(self, number: int, is_listing: bool) -> Page:
        random = self.random
        title, paragraphs = self._article()
        if is_listing:
            title, paragraphs = " ".join(title.split()[: random.randint(1, 3)]), []
            content = f"<h1>{title}</h1>{self._cards(random.randint(4, 14))}"
        else:
            paragraphs = paragraphs[: random.choice([1, 2, 3, 3, 4, 6, 9, 30])]
            body = random.choice([self._plain, self._plain, self._split, self._live])(paragraphs)
            # For wide and narrow screens.
            body = body if random.random() > 0.05 else self._tag("div", body) + self._tag("div", body)
            byline = self._maybe(0.3, self._tag("p", "By Ann Lee, 4 May 2020", ["byline", "meta", ""]))
            heading = self._maybe(0.9, self._tag(random.choice(["h1", "h1", "h1", "h2"]), title, [""]))
            content = heading + byline + self._maybe(0.3, self._figure()) + body + self._maybe(0.3, self._prompt())
            content = self._tag(random.choice(["article", "div"]), content) if random.random() < 0.7 else content
            more = f"<h2>Read more</h2>{self._cards(random.randint(2, 6))}"
            content += self._maybe(0.3, self._tag(random.choice(["aside", "div"]), more, ["related", "more", ""]))
            comments = "".join(f"<div><b>reader{n}</b><p>{self._sentence()}</p></div>" for n in range(4))
            content += self._maybe(0.15, f'<section id="comments"><h3>Comments</h3>{comments}</section>')
        links = "".join(f'<li><a href="/">{name}</a></li>' for name in _SECTIONS[: random.randint(1, 10)])
        top = self._maybe(0.8, self._tag(random.choice(["nav", "header", "div"]), f"<ul>{links}</ul>", ["", "menu"]))
        foot = self._tag("p", random.choice(["© The Daily Post", "All rights reserved.", "Copyright 2020"]), [""])
        foot = self._maybe(0.8, self._tag("footer", foot, [""]))
        content = self._tag(random.choice(["main", "div"]), content, [""]) if random.random() < 0.7 else content
        head = self._maybe(0.8, f"<title>{title} | The Daily Post</title>")
        if random.random() < 0.5:
            head += f'<meta property="og:type" content="{"website" if is_listing else "article"}">'
            head += "" if is_listing else '<meta property="article:published_time" content="2020-05-04">'
        elif not is_listing and random.random() < 0.4:
            head += self._maybe(0.5, '<meta property="og:type" content="website">')
            head += '<script type="application/ld+json">{"@type": "Article", "datePublished": "2020-05-04"}</script>'
        section, slug = random.choice(_SECTIONS).lower(), "-".join(["word"] * random.randint(1, 8))
        path = random.choice([section, ""] if is_listing else [f"{section}/{slug}", slug, f"{section}/{number}", ""])
        url = self._maybe(0.6, f"https://made{number}.example/{path}")
        html = f'<html><head><meta charset="utf-8">{head}</head><body>{top}{content}{foot}</body></html>'
        return Page("made", f"made{number}", url, html.encode(), "\n\n".join(paragraphs), is_listing)

    def _article(self) -> tuple[str, list[str]]:
        title, _, *lines = filter(None, map(str.strip, self.random.choice(self.texts).splitlines()))
        paragraphs = [line for line in lines if len(line) > 60]
        if self.random.random() < 0.4:
            sentences = (sentence for line in paragraphs for sentence in re.split(r"(?<=[.।]) ", line))
            paragraphs = [sentence for sentence in sentences if len(sentence) > 25]
        if self.random.random() < 0.1:  # as in Thai
            paragraphs = [paragraph.rstrip(".।") for paragraph in paragraphs]
        return (escape(title), paragraphs) if paragraphs else self._article()

    def _plain(self, paragraphs: list[str]) -> str:
        style = self.random.choice(["p"] * 6 + ["div", "br", "wrapped", "cell"])
        if style == "cell":
            lines = self.random.choice(["<p>", "<br>", "<br><br>"]).join(map(escape, paragraphs))
            return f"<table><tr><td>{lines}</td></tr></table>"
        if style == "br":
            return self._tag("div", "<br><br>".join(map(escape, paragraphs)))
        form = {"p": "<p>{}</p>", "div": "<div>{}</div>", "wrapped": "<div><p>{}</p></div>"}[style]
        lines = "".join(form.format(escape(line)) + self._maybe(0.08, self._insert()) for line in paragraphs)
        return self._tag("div", lines) if self.random.random() < 0.6 else lines

    def _split(self, paragraphs: list[str]) -> str:
        random, names, parts = self.random, self.random.sample(_BODY_NAMES, self.random.choice([1, 1, 3])), []
        tag, size = random.choice(["div", "section"]), random.randint(1, 4)
        for start in range(0, len(paragraphs), size):
            lines = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs[start : start + size])
            parts += [self._tag(tag, lines, names), self._insert()]
        return "".join(parts[:-1])

    def _live(self, paragraphs: list[str]) -> str:
        """Adds each post's heading to `paragraphs`."""
        random, rest, posts = self.random, paragraphs + self._article()[1][:6], []
        tag, has_headings = random.choice(["article", "div", "section", "li"]), random.random() < 0.7
        name = [random.choice(["live-post", "post", "entry", "update", "block", "item", "card", ""])]
        share = self._maybe(0.3, '<div><a href="#">Share</a></div>')
        paragraphs.clear()
        while rest:
            size = random.randint(1, 3)
            lines, rest = rest[:size], rest[size:]
            heading = [" ".join(self._sentence().split()[: random.randint(2, 7)])] * has_headings
            paragraphs += heading + lines
            post = f"<time>{random.randint(10, 23)}:{random.randint(10, 59)}</time>"
            post += "".join(f"<h2>{line}</h2>" for line in heading) + "".join(
                f"<p>{escape(line)}</p>" for line in lines
            )
            posts.append(self._tag(tag, post + share, name))
        return self._tag("ol" if tag == "li" else "div", "".join(posts)) if random.random() < 0.6 else "".join(posts)

    def _cards(self, count: int) -> str:
        random = self.random
        tag, name = random.choice(["div", "div", "article", "li"]), [random.choice(_CARD_NAMES)]
        form = random.choice(
            [
                '<h2><a href="/a">{}</a></h2><p>{}</p>',
                '<img src="a"><h3><a href="/a">{}</a></h3><p>{}</p>',
                '<a href="/a">{}</a><p>{}</p>',
                '<a href="/a"><h3>{}</h3></a><time>4 May 2020</time><p>{}</p>',
                '<a href="/a"><h3>{}</h3><p>{}</p></a>',
                '<h2>{}</h2><p>{}</p><a href="/a">Read more</a>',
            ]
        )
        return "".join(self._tag(tag, form.format(self._article()[0], self._sentence()), name) for _ in range(count))

    def _insert(self) -> str:
        """What stands between an article's paragraphs."""
        random = self.random
        pointer = f'{random.choice(_POINTERS)} <a href="/a">{self._article()[0]}</a>'
        pointer = random.choice(["<p>{}</p>", "<p><strong>{}</strong></p>"]).format(pointer)
        advert = self._tag("div", random.choice(["", "Advertisement"]), ["ad-slot", "ad"])
        teasers = self._tag(random.choice(["aside", "div"]), self._cards(random.randint(1, 5)), ["related"])
        aside = f"<aside>{self._cards(1)}</aside>"
        return random.choice([advert, pointer, self._figure(), self._prompt(), teasers, aside])

    def _figure(self) -> str:
        caption = self._sentence() + self._maybe(0.5, " Photo: Ann Lee")
        named = f'<div><img src="a">{self._tag(self.random.choice(["p", "div", "span"]), caption, ["caption"])}</div>'
        return self.random.choice([f'<figure><img src="a"><figcaption>{caption}</figcaption></figure>', named])

    def _prompt(self) -> str:
        name, text = self.random.choice(list(_PROMPTS.items()))
        return self._tag("div", f"<p>{text}</p>", [name, name, ""])

    def _sentence(self) -> str:
        return escape(re.split(r"(?<=[.।]) ", self.random.choice(self._article()[1]))[0])

    def _tag(self, tag: str, content: str, names: list[str] = _BODY_NAMES) -> str:
        name = self.random.choice(names)
        return f'<{tag} class="{name}">{content}</{tag}>' if name else f"<{tag}>{content}</{tag}>"

    def _maybe(self, chance: float, markup: str) -> str:
        return markup if self.random.random() < chance else ""
