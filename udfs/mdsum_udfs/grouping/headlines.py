"""A story's headline: the title that its other articles agree with most, or else such an opening sentence."""

import re
from collections import Counter
from collections.abc import Sequence

from mdsum_udfs.core.cluster import Document
from mdsum_udfs.grouping.outlets import outlet_of
from mdsum_udfs.text.filters import read_candidates
from mdsum_udfs.text.furniture import FURNITURE
from mdsum_udfs.text.scan import scan
from mdsum_udfs.vectors.tfidf import NO_TERM, content_terms

# Spread over the story, this many articles show what it agrees on.
_MOST_VOTERS = 60
_OPENING_CHARACTERS = 300
_SEARCHED_CHARACTERS = (350, 3000)
_LONGEST = 250
# A title of few words agrees with anything. Counting this many more prefers one that says who did what.
_ADDED_WORDS = 4
_SEPARATOR = re.compile(r"(\s*[|｜»]\s*|\s+(?:[-–—·•~/]|::?|--)\s+|(?<=\S): )")
# A web address, a broadcaster's call sign with its channel, or a local station's slogan.
_SITE = re.compile(
    r"^\S*\w\.(?:com|org|net|co\.\w\w)\b|^(?:[KW][A-Z]{2,3}|ABC|CBS|NBC|FOX|Fox)(?:[- ]?(?:TV|\d+)| (?:News|Channel))"
    r"|\bNews,? [Ww]eather\b"
)
_PAPER = re.compile(r"\b(?:News|Times|Post|Herald|Tribune|Gazette|Journal|Courier|Daily|Reuters|Chronicle|Observer)\b")
_NO_PART_OF_NAME = re.compile(r"^the|[\W_]")
_NAME_WORDS = 5
_SHORTEST_NAME = 3


def headline_of(documents: Sequence[Document], language: str) -> str:
    distinct = list({(each.title, each.text[:_OPENING_CHARACTERS]): each for each in reversed(documents)}.values())[
        ::-1
    ]
    voters = distinct[:: 1 + (len(distinct) - 1) // _MOST_VOTERS] if distinct else []
    titles = [without_outlet(each) if each.title else "" for each in voters]

    def terms_of(text: str) -> set[int]:
        """A lone article needs no vote."""
        return set(content_terms(scan(text), language).tolist()) - {NO_TERM} if len(voters) > 1 else set()

    votes = [
        terms_of(f"{title}\n{each.text[:_OPENING_CHARACTERS]}") for title, each in zip(titles, voters, strict=True)
    ]
    counts = Counter(term for terms in votes for term in terms)

    def agreement(terms: set[int]) -> float:
        return sum(counts[term] - 1 for term in terms) / (len(terms) + _ADDED_WORDS)

    if any(titles):
        best = max(filter(None, titles), key=lambda title: agreement(terms_of(title)))
    else:
        ranked = sorted(range(len(voters)), key=lambda place: -agreement(votes[place]))
        best = next(filter(None, (_opening(voters[place].text, language) for place in ranked)), "")
        best = best or " ".join(next((each.text for each in voters if each.text.strip()), "")[: 2 * _LONGEST].split())
    return best if len(best) <= _LONGEST else best[: _LONGEST - 1].rsplit(" ", 1)[0] + "…"


def without_outlet(document: Document) -> str:
    """The title, less the outlet's name and whatever follows it: "Bridge closes - Harbour Gazette | Local"."""
    pieces = _SEPARATOR.split(" ".join((document.title or "").split()).rstrip(" -|"))
    parts = pieces[::2]
    names = {_letters(name) for name in (document.source or "", *(outlet_of(document) or "").split(".")[:-1])}
    names |= {_letters(label) for label in (document.url or "").split("/")[2:3] for label in label.split(".")[:-1]}
    names = {name for name in names - {"www", "news"} if len(name) >= _SHORTEST_NAME}
    start = int(len(parts) > 1 and _is_named(parts[0], names))
    for end in range(start + 1, len(parts)):
        separator, part = pieces[2 * end - 1].strip(), parts[end]
        is_short = len(part.split()) <= _NAME_WORDS and len(part) < len("".join(parts[start:end]))
        looks_named = is_short and (separator in "|｜»" or (_PAPER.search(part) and part.istitle()))
        looks_named = looks_named or (is_short and any(_letters(part).startswith(name) for name in names))
        # After a colon or a dash, a name may be that of a speaker or of a source.
        if _is_named(part, names) or (separator != ":" and (looks_named or _SITE.search(part))):
            return "".join(pieces[2 * start : 2 * end - 1]).rstrip(" -|")
    return "" if len(parts) == 1 and _letters(parts[0]) in names else "".join(pieces[2 * start :])


def _is_named(part: str, names: set[str]) -> bool:
    letters = _letters(part)
    if len(part.split()) > _NAME_WORDS or len(letters) < _SHORTEST_NAME:
        return False
    initials = _letters("".join(word[0] for word in part.split() if word.lower() != "the"))
    has_outlet_word = bool(_PAPER.search(part) or _SITE.search(part))
    return any(
        letters == name or initials == name or (has_outlet_word and (name in letters or letters in name))
        for name in names
    )


def _letters(name: str) -> str:
    return _NO_PART_OF_NAME.sub("", name.lower())


def _opening(text: str, language: str) -> str:
    for limit in _SEARCHED_CHARACTERS:
        candidates = read_candidates(text[:limit], 0, language, filters=True)[: -1 if len(text) > limit else None]
        fit = [each for each in candidates if each.flaw is None]
        if len(text) <= limit:
            fit += [each for each in candidates if each.flaw not in FURNITURE and each.flaw != "claim"]
        if fit:
            return fit[0].text
    return ""
