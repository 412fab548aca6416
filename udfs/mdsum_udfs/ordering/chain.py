"""orderBERT's anchor chain (Huang et al., 3.3.2): each sentence is followed by the one that continues it best."""

from mdsum_udfs.core.batching import Asking
from mdsum_udfs.ordering.runs import Picks, joined, runs_of, seam
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster

# In a longer summary only the earliest of the waiting sentences compete, so the cost grows in step with its length.
MOST_CANDIDATES = 32


def order(cluster: PreparedCluster, picks: Picks, settings: Settings) -> Asking[tuple[str, str], list[int]]:
    waiting = runs_of(cluster, picks)
    if not waiting:
        return []
    anchor = min(waiting, key=lambda run: (cluster.sentences[run[0]].position, -picks[run[0]]))
    waiting.remove(anchor)
    chain = [anchor]
    while len(waiting) > 1:
        continuations = yield [seam(cluster, chain[-1], run) for run in waiting[:MOST_CANDIDATES]]
        chain.append(waiting.pop(int(continuations.argmax())))
    return joined(chain + waiting)
