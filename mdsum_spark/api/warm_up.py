"""Compiles the Numba functions that jobs use into Numba's cache: `python -m mdsum_spark.api.warm_up`.

For an image or an archive, so that no executor compiles them again. It needs no JVM, model or network.
"""

import pyarrow as pa

from mdsum_spark.api.in_process import summarize_articles
from mdsum_udfs.core.cluster import Document
from mdsum_udfs.dedup import minhash
from mdsum_udfs.dedup.fact_sketch import disagree
from mdsum_udfs.dedup.partners import earlier_partners
from mdsum_udfs.dedup.shingles import shingles
from mdsum_udfs.evaluation.rouge import rouge
from mdsum_udfs.grouping.neighbours import find_links, list_keys
from mdsum_udfs.grouping.stories import nodes_of
from mdsum_udfs.models.probes import EVENTS
from mdsum_udfs.pages import extract
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.scan import scan


def warm_up() -> None:
    settings = Settings(preset="fast")
    texts = [text for each in EVENTS for text in (" ".join(each[1:]), f"{each.paraphrase}\n\n{each.opening}")]
    articles = [Document(str(number), text, date="2027-01-04") for number, text in enumerate(texts)]
    summarize_articles(articles, settings)
    rouge(texts[0], texts[1])
    extract(f"<title>{EVENTS[0].headline}</title><article><p>{'<p>'.join(texts)}</article>")
    _warm_up_large_corpora(articles, settings)


def _warm_up_large_corpora(articles: list[Document], settings: Settings) -> None:
    """The searches for copies and neighbours, which so small an archive does without."""
    words = [scan(article.text) for article in articles]
    earlier_partners([shingles(each.hashes) for each in words])
    signature = minhash.signature(words[0])
    shared = minhash.estimate_shared(signature.sketch, signature.sketch, signature.size)
    minhash.is_copy(shared, signature.size, signature.size, settings.duplicate_threshold)
    minhash.is_close(shared, signature.size)
    disagree(signature.facts, signature.facts)
    nodes = [{name: node[name] for name in ("node", "day", "terms")} for node in nodes_of(articles, settings)]
    list(find_links(list_keys(iter([pa.RecordBatch.from_pylist(nodes)]), settings), settings))


if __name__ == "__main__":
    warm_up()
