"""Near copies and older versions within a cluster, once boilerplate is cut.

Texts are taken longest first, and each is compared only with those kept, so copies of copies cannot chain.
"""

from datetime import timedelta

from mdsum_udfs.dedup.facts import Comparison, compare, is_before, share_address, time_between
from mdsum_udfs.dedup.minhash import is_copy
from mdsum_udfs.dedup.partners import earlier_partners
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Removal, Story, Text
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.hashes import count_shared

# With no address to go by, a text of the next day may be that day's report, as of a river's level.
_LONGEST_UPDATE = timedelta(hours=20)


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> list[Removal]:
    if len(story.texts) < 2:
        return []
    ranked = sorted(story.texts, key=lambda text: (-len(text.shingles), text.position))
    gone: dict[Text, Removal] = {}
    for text, partners in zip(ranked, earlier_partners([text.shingles for text in ranked]), strict=True):
        alike = (ranked[other] for other, shared in partners if 2 * shared >= len(text.shingles))
        for other in dict.fromkeys([_survivor(each, gone) for each in alike]):
            if text not in gone and (removal := _judge(other, text, settings.duplicate_threshold)):
                gone[removal.text] = removal
    return list(gone.values())


def _survivor(text: Text, gone: dict[Text, Removal]) -> Text:
    while text in gone and (kept := gone[text].in_favour_of):
        text = kept
    return text


def _judge(longer: Text, shorter: Text, threshold: float) -> Removal | None:
    shared = count_shared(longer.shingles, shorter.shingles)
    if not is_copy(float(shared), len(longer.shingles), len(shorter.shingles), threshold):
        return None
    comparison = compare(longer.report, shorter.report)
    if not comparison.revisions:
        if not comparison.second_adds:
            return Removal(shorter, "near_duplicate", shared / len(shorter.shingles), longer)
        return (
            None if comparison.first_adds else Removal(longer, "near_duplicate", shared / len(longer.shingles), shorter)
        )
    older, later = (
        (longer, shorter) if is_before(longer.report.document, shorter.report.document) else (shorter, longer)
    )
    share = shared / len(older.shingles)
    is_excerpt = share < threshold and (comparison.first_adds if older is longer else comparison.second_adds)
    return (
        Removal(older, "superseded", share, later) if not is_excerpt and _replaces(later, older, comparison) else None
    )


def _replaces(later: Text, older: Text, comparison: Comparison) -> bool:
    """Whether an outlet has put the later text in the older one's place. Other versions both stay."""
    new, old = later.report.document, older.report.document
    if not (comparison.is_one_report and is_before(old, new)):
        return False
    if new.url and old.url:
        return share_address(new, old)
    is_one_outlet = bool(new.source) and new.source == old.source
    return is_one_outlet and comparison.kinds <= {"word", "number"} and time_between(old, new) <= _LONGEST_UPDATE
