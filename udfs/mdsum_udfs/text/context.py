"""What a sentence owes to those around it: an antecedent, a speaker, or the verdict that it is false."""

from itertools import pairwise, takewhile

from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.furniture import FURNITURE
from mdsum_udfs.text.labels import claim_label_length, is_update, label_of, rebuts
from mdsum_udfs.text.leaning import cited_source, introduces, leans, mentions_person, needs_person
from mdsum_udfs.text.quotations import quotations
from mdsum_udfs.text.words import words

# Flattened text is one paragraph, so a label reaches no further than this many sentences.
_LABEL_REACH = 4
_ANTECEDENT_REACH = 6
_SOURCE_REACH = 30
_NEARBY = 3000


def mark_rebutted(candidates: list[Candidate]) -> None:
    """Give the flaw `claim` to what bears a label such as "MYTH:", and `rebutted` to what is false with none."""
    false: set[tuple[str, ...]] = set()
    for index, candidate in enumerate(candidates):
        if label := claim_label_length(candidate.text):
            stands_alone = label == len(candidate.text)
            false.update(tuple(each.tokens) for each in _under_label(candidates, index, stands_alone))
            if not stands_alone:
                candidate.flaw = "claim"
                false.add(tuple(words(candidate.text[label:])))
    for before, candidate in pairwise(candidates):
        if rebuts(candidate.text, before.text) and not claim_label_length(before.text):
            false.add(tuple(before.tokens))
            candidate.flaw = candidate.flaw or "leaning"
    # By their words, since a claim is often a headline or a pull quote as well.
    for candidate in candidates if false else ():
        if tuple(candidate.tokens) in false:
            candidate.flaw = "rebutted"


def _under_label(candidates: list[Candidate], index: int, stands_alone: bool) -> list[Candidate]:
    """The rest of the label's paragraph, or the next one where the label is a heading."""
    following = candidates[index + 1 : index + 1 + _LABEL_REACH]
    if (
        stands_alone
        and index
        and rebuts(candidates[index].text, "")
        and not candidates[index].text.endswith(":")
        and not candidates[index - 1].flaw
    ):
        return []  # "FALSE" under a statement is its verdict, and what follows is the correction.
    paragraph = following[0].paragraph if stands_alone and following else candidates[index].paragraph
    return list(takewhile(lambda each: each.paragraph == paragraph and not label_of(each.text)[0], following))


def link(candidates: list[Candidate], language: str, cased_text: str | None) -> None:
    """Set what each fit candidate `needs`, or give it the flaw `leaning` where the document lacks that."""
    # Furniture interrupts the article, and is no part of it.
    prose = [candidate for candidate in candidates if candidate.flaw not in FURNITURE]
    labels = [label_of(candidate.text) for candidate in prose]
    speakers = [label for label, _ in labels if label.isupper()]
    is_transcript = len(set(speakers)) < len(speakers)
    turn: int | None = None
    for index, (candidate, (label, start)) in enumerate(zip(prose, labels, strict=True)):
        if label:
            turn = None if is_update(label) else index
        elif turn is not None and not is_transcript:
            is_in_reach = prose[turn].paragraph == candidate.paragraph and index - turn < _LABEL_REACH
            turn = turn if is_in_reach else None
        if candidate.flaw:
            continue
        nearby = cased_text and cased_text[max(0, candidate.start - _NEARBY) : candidate.end + _NEARBY]
        if _leans(candidate, start, language, nearby):
            earlier = prose[max(0, index - _ANTECEDENT_REACH) : index][::-1]
            candidate.needs = _antecedent(candidate, earlier, cased_text is not None)
            candidate.flaw = None if candidate.needs else "leaning"
        elif turn is not None and not label:
            candidate.needs = prose[turn]
        elif language == "en" and (source := cited_source(candidate.text)):
            candidate.needs = _introduction(source, prose[max(0, index - _SOURCE_REACH) : index])


def _leans(candidate: Candidate, start: int, language: str, nearby: str | None) -> bool:
    if not start:
        return leans(candidate.text, candidate.tokens, candidate.quoted, language, nearby)
    text = candidate.text[start:]
    return not quotations(text)[0] and leans(text, words(text), [], language, nearby)


def _antecedent(candidate: Candidate, earlier: list[Candidate], is_cased: bool) -> Candidate | None:
    """The sentence before, unless it has nobody for a "he" or "she" to mean. `earlier` runs backwards."""
    if is_cased and needs_person(candidate.tokens):
        return next(
            (each for each in earlier if mentions_person(each.text, each.tokens)), earlier[0] if earlier else None
        )
    return earlier[0] if earlier else None


def _introduction(source: str, earlier: list[Candidate]) -> Candidate | None:
    """The sentence that says which letter or official is meant: the last with "a letter", or else the first."""
    mentions = [each for each in earlier if source in each.tokens and not each.flaw]
    return next((each for each in mentions[::-1] if introduces(each.text, source)), mentions[0] if mentions else None)
