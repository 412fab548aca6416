"""From a web page to its article, with no JVM and no network."""

from dataclasses import dataclass

from mdsum_udfs.core.languages import named_language
from mdsum_udfs.pages import heading
from mdsum_udfs.pages.blocks import Blocks
from mdsum_udfs.pages.dates import iso, stated_time
from mdsum_udfs.pages.metadata import metadata_of, stated_paragraphs
from mdsum_udfs.pages.model import PageModel, shipped_model
from mdsum_udfs.pages.outline import outline_of
from mdsum_udfs.pages.paragraphs import paragraphs_of
from mdsum_udfs.pages.parsing import NoArticleError, parse
from mdsum_udfs.pages.paywalls import before_paywall
from mdsum_udfs.text.language_guess import identify_language
from mdsum_udfs.text.repair import RepairedText

_NO_TEXT = "the page has no article text"


@dataclass(frozen=True)
class Article:
    paragraphs: tuple[str, ...]
    title: str | None
    date: str | None  # of publication, in ISO 8601, with as much of the time and its offset as the page gives
    updated: str | None
    authors: tuple[str, ...]
    language: str | None
    url: str | None

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)


def extract(html: str | bytes, url: str | None = None) -> Article | None:
    """The page's article, or None for a listing, a paywall's stub, a page with no text, or one past the limits."""
    try:
        return article_of(html, url)
    except NoArticleError:
        return None


def article_of(
    html: str | bytes, url: str | None = None, content_type: str | None = None, model: PageModel | None = None
) -> Article:
    """As `extract`, but raises `NoArticleError` with the reason. `content_type` is the page's HTTP header."""
    tree = parse(html, content_type)
    metadata = metadata_of(tree)
    url = url or metadata.url
    outline = outline_of(tree)
    if tree.body and len(outline.text) < len(metadata.body) / 2 and not metadata.is_paid:
        # A script would have shown the article, which the page also states for search engines.
        tree.body.inner_html = f"<article>{stated_paragraphs(metadata.body)}</article>"
        outline = outline_of(tree)
    if not len(outline.blocks):
        raise NoArticleError(_NO_TEXT)
    blocks = Blocks(outline, metadata)
    verdict = (model or shipped_model()).judge(blocks, url)
    if verdict.is_listing:
        raise NoArticleError("the page is a listing of other pages, not an article")
    title = heading.title_of(blocks)
    kept = verdict.kept
    paragraphs = paragraphs_of(blocks, before_paywall(blocks, kept), title) if len(kept) else ()
    if not paragraphs:
        raise NoArticleError(_NO_TEXT)
    return Article(
        paragraphs=paragraphs,
        title=title and RepairedText(title).text,
        date=iso(heading.date_of(tree, blocks, kept, url)),
        updated=iso(stated_time(metadata.modified)),
        authors=tuple(metadata.authors or heading.byline_of(tree)),
        # A site's template often names one language for pages in several.
        language=identify_language(["\n".join(paragraphs)]) or named_language(metadata.language),
        url=url or None,
    )
