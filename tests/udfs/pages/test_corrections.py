"""Each page is a list of lines with the log-odds that the trees might give them, so no model decides these tests."""

import numpy as np

from mdsum_udfs.pages.blocks import Blocks
from mdsum_udfs.pages.corrections import corrected
from mdsum_udfs.pages.metadata import metadata_of
from mdsum_udfs.pages.outline import outline_of
from mdsum_udfs.pages.parsing import parse

FIRST = "The harbour board voted on Monday to rebuild the sea wall that winter storms broke in three places."
QUOTE = "Nobody in this town has ever seen the water come so high or so fast"
SECOND = f"“{QUOTE},” the harbour master said."
OTHER = "Otters have been filmed in the river again, for the first time since the tannery closed."
HEADLINE = ("<title>Sea wall to be rebuilt</title><article><h1>Sea wall to be rebuilt</h1>", -5)
STORY = [HEADLINE, (f"<p>{FIRST}</p>", 5), (f"<p>{SECOND}</p>", 5)]
MENU = [(f"<li>Section {number}</li>", -5) for number in range(12)]


def kept_of(*lines):
    tree = parse("".join(markup for markup, _ in lines))
    metadata = metadata_of(tree)
    blocks, log_odds = Blocks(outline_of(tree), metadata), np.array([odds for _, odds in lines], float)
    assert blocks.count == len(lines)
    return list(map(blocks.text, corrected(blocks, log_odds, np.flatnonzero(log_odds > 0))))


def test_the_next_article_of_an_endless_page_stays_out():
    following = [("</article><article><h1>Otters are back</h1>", -5), (f"<p>{OTHER}</p>", 5)]
    assert kept_of(*STORY, *following) == [FIRST, SECOND]


def test_a_subheading_that_is_set_like_the_headline_ends_nothing():
    assert kept_of(*STORY, ("<h1>Otters are back</h1>", -5), (f"<p>{OTHER}</p>", 5)) == [FIRST, SECOND, OTHER]


def test_doubtful_text_far_below_stays_only_if_it_is_set_like_the_article():
    unlike, like = (f"<div class=note>{OTHER}</div>", 1), (f"<p>{OTHER}</p>", 1)
    assert kept_of(*STORY, *MENU, unlike) == [FIRST, SECOND]
    assert kept_of(*STORY, *MENU, like) == kept_of(*STORY, *MENU[:3], unlike) == [FIRST, SECOND, OTHER]


def test_a_pull_quote_goes_only_where_its_paragraph_stays():
    quote = (f"<blockquote>“{QUOTE}.”</blockquote>", 1)
    assert kept_of(*STORY, quote) == [FIRST, SECOND]
    assert kept_of(*STORY[:2], (f"<p>{SECOND}</p>", -5), quote) == [FIRST, f"“{QUOTE}.”"]


def test_a_row_of_a_table_is_kept_whole():
    row = [("<table><tr><td>1", -1), ("<td>Tolvay", 2), ("<td>48", 2)]
    assert kept_of(*STORY, *row, ("<tr><td>Advertisement", -4), ("<td>Close", -4))[2:] == ["1", "Tolvay", "48"]
