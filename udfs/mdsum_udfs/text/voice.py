"""How much each sentence reads like a reporter's statement of fact, out of its context."""

import re

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.text.prepared import PreparedCluster, once_a_cluster

_DOUBT = 0.85
DOUBTED_TWICE = _DOUBT**2
_SHORT_WORDS = 10
_PERSONAL = dict.fromkeys(("i", "me", "my", "we"), 1) | dict.fromkeys(("our", "you", "your"), 2)
# A summary needs few of the sentences, so it can also shun those that the sentence model nearly left out: by this
# many doubts at its threshold, and by none this many log-odds below it.
_FURNITURE_DOUBTS = 3.0
_FURNITURE_REACH = 2.0
_ASIDE = re.compile(
    r"[A-Z]+(?: [A-Z]+){0,4}:|#|(?:Here|Just|Not|Now|Let|Take|Think|Look|Say|Well|Yes|Nope|Oh|Okay|OK|Sure)\b"
)


@once_a_cluster
def reporting_voice(cluster: PreparedCluster) -> NDArray[np.float64]:
    """1 for a plain report. Less for "I" or "you" outside a quotation, and for a question or scrap."""
    prose = cluster.prose
    doubts = np.array([_doubts(sentence.text) for sentence in cluster.sentences]) + (cluster.lengths < _SHORT_WORDS)
    if cluster.language == "en":
        weights = cluster.values_of_words(_PERSONAL)[cluster.tokens]
        tokens = len(cluster.tokens)
        doubts += np.maximum.reduceat(weights * ~prose.is_quoted[:tokens], cluster.offsets[:-1])
    furniture = np.array([sentence.doubt for sentence in cluster.sentences])
    return np.power(_DOUBT, doubts + _FURNITURE_DOUBTS * np.maximum(0, 1 + furniture / _FURNITURE_REACH))


def _doubts(text: str) -> int:
    return 2 if text[-1] in "?？؟" else int(text[-1] in "!！" or bool(_ASIDE.match(text)))
