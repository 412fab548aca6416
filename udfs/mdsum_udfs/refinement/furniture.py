"""The words in which an English web page speaks of itself, or to its visitor, and not of the news.

They are weak evidence, since news is also written about web sites, so no rule removes a text on them alone.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.text.scan import Hashes, Vocabulary

_WORDS = """
    access account ad adblock ads advertisement advertising alerts app archive archived archives article articles
    blocker browse browser browsing caption captcha click clicking comment comments contact content continue cookie
    cookies copied copy copyright crawl crawled crawls customer delivered digital disable disabled download
    email emails embed embedded enable enabled enter error facebook feature featured follow forbidden free headlines
    homepage html http https inbox instagram invalid javascript latest link links load loaded loading log logged
    login menu newsletter newsletters notifications page pages password player playback please podcast print
    privacy profile published receive redistributed refresh register registered reload requested reserved rewritten
    rss search server settings share sign site sites sorry stories submit subscribe subscriber subscribers
    subscribing subscription subscriptions terms thank thanks twitter unavailable unlimited unsubscribe update
    updates upgrade url user username verification video videos view visit web website websites www your
"""


def is_furniture(words: Hashes) -> NDArray[np.bool_]:
    return _vocabulary().holds(words)


@cache
def _vocabulary() -> Vocabulary:
    return Vocabulary(_WORDS.split())
