"""What the form of its verbs says of an English sentence."""

import re
from itertools import chain, pairwise

from mdsum_udfs.text import word_set

_IRREGULAR_PAST = word_set(
    """said made took came went got gave saw found told left felt kept held led met won lost ran began became
    brought bought built paid sent spent sold stood fell grew drew threw flew knew wrote spoke broke chose rose drove
    struck shot hit cut put set hurt quit shut sank caught taught fought thought sought fled meant heard sat swept
    spread cost let read ate hid hung woke stole burst split blew tore shook slid lay sang swam rang wore dug beat"""
)
_NARRATIVE_AUXILIARIES = word_set("was were has have had did will would could says")
NARRATIVE_VERBS = _IRREGULAR_PAST | _NARRATIVE_AUXILIARIES
# Those that no ending gives away.
PLAIN_VERBS = NARRATIVE_VERBS | word_set("is are do can may might must should re ve ll t")
# After these, a past form describes a noun ("a damaged house") or a pose ("is escorted").
_BEFORE_PARTICIPLES = word_set("a an the of in on at with by for from to his her their its is are being and as s")
_SUBORDINATORS = word_set("where who whose which that after before as when while during")
# "Support for the bill grew" has the first word of a command, but not the second.
_COMMAND = re.compile(
    r"\W*(?:please\b|don['’]t |(?:get|pick|want|see|visit|try|enter|use|call|send|keep|check|join|find|go|buy"
    r"|shop|read|watch|listen|follow|share|learn|meet|stay|come|help|support|view|explore|discover|grab|catch"
    r"|browse|order|enjoy|tell|scroll|take|download|contact|let|upgrade|become) "
    r"(?:the|an?|our|your|us|more|all|up|out|to|back|it|these|this|how|what|why|on|push|free|some|full|tuned|here)\b)",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_]+|[,(]")


def is_command(text: str) -> bool:
    return text[0] not in "\"“'‘" and _COMMAND.match(text) is not None


def narrates(text: str) -> bool:
    """Whether the main clause tells what happened or will happen, as a report does. A caption is in the present."""
    before, in_aside = "a", False
    for word, following in pairwise(chain(map(re.Match.group, _WORD.finditer(text)), [""])):
        if word in _SUBORDINATORS or (before == "a" and word.lower() in _SUBORDINATORS):
            if before not in (",", "a"):
                return " said" in text
            in_aside = True
        elif word == ",":
            in_aside = False
        elif not in_aside and _is_narrative(word, before, following):
            return True
        before = word.lower()
    return False


def _is_narrative(word: str, before: str, following: str) -> bool:
    if word in _NARRATIVE_AUXILIARIES:
        return True
    is_past = word in _IRREGULAR_PAST or (word.islower() and word.endswith("ed") and not word.endswith("eed"))
    is_aside = before in ",(" and following in (",", "here", "in", "by", "at", "with", "on") and word != "died"
    return is_past and before not in _BEFORE_PARTICIPLES and not is_aside and following != "by" and word != "left"
