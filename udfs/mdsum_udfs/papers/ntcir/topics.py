"""Extracts, questions and answers derived from a reference summary, in place of NTCIR's, which are not public."""

import re
from dataclasses import dataclass

from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.sentences import split_sentences
from mdsum_udfs.text.words import words

# Shares of a reference sentence's content words.
_LEAST_SHARE = 0.3  # that the closest source sentence must hold
_SECOND_SHARE = 0.2  # that a second sentence must add
_RIVAL_RATIO = 0.7  # of the closest sentence's, that makes another an alternative to it
_LEAST_WORDS = 4

_QUESTION_REACH = 6  # words on either side of the answer
_NAME_OR_NUMBER = re.compile(r"(?<=[a-z,] )(?:[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*\b|\d[\d,.]*\d\b)")


@dataclass(frozen=True, slots=True)
class Topic:
    facts: list[list[list[str]]]
    extract_size: int  # the sentences that convey every fact, by each one's closest set
    questions: list[str]
    answers: list[str]


def derive_topic(cluster: PreparedCluster, short: bool = False) -> Topic:
    """The topic of a cluster's first reference, or of that reference's first half."""
    reference = cluster.source.references[0]
    sentences = [reference[span.start : span.end] for span in split_sentences(reference, cluster.language)]
    if short:
        sentences = sentences[: (len(sentences) + 1) // 2]
    language = get_language(cluster.language)
    sources = [set(language.content_stems(sentence.text)) for sentence in cluster.sentences]
    aligned = [sets for sentence in sentences if (sets := _align(set(language.content_stems(sentence)), sources))]
    facts = [[[cluster.sentences[index].text for index in group] for group in sets] for sets in aligned]
    return Topic(facts, len({index for sets in aligned for index in sets[0]}), *_ask(sentences, cluster))


def _align(wanted: set[str], sources: list[set[str]]) -> list[list[int]]:
    """The sets of one or two source sentences that convey a reference sentence, the closest first."""
    shared = [wanted & source for source in sources]
    most = max(map(len, shared), default=0)
    if len(wanted) < _LEAST_WORDS or most < _LEAST_SHARE * len(wanted):
        return []
    sets = []
    for first in sorted(range(len(shared)), key=lambda index: -len(shared[index])):
        if len(shared[first]) < _RIVAL_RATIO * most:
            break
        added = [len(stems - shared[first]) for stems in shared]
        is_needed = max(added) >= max(2, _SECOND_SHARE * len(wanted))
        sets.append([first, added.index(max(added))] if is_needed else [first])
    return sets


def _ask(sentences: list[str], cluster: PreparedCluster) -> tuple[list[str], list[str]]:
    """Ask each sentence for its name or number that the sources hold least often, by the words around it."""
    sources = "\n".join(f" {' '.join(words(sentence.text))} " for sentence in cluster.sentences)
    contexts: dict[str, list[str]] = {}
    for sentence in sentences:
        counts = {
            found: count
            for found in _NAME_OR_NUMBER.finditer(sentence)
            if found.group() not in contexts and (count := sources.count(f" {' '.join(words(found.group()))} "))
        }
        if counts:
            answer = min(counts, key=counts.__getitem__)
            before, after = words(sentence[: answer.start()]), words(sentence[answer.end() :])
            contexts[answer.group()] = [*before[-_QUESTION_REACH:], "what", *after[:_QUESTION_REACH]]
    # No question may give away any answer, not even another question's.
    language = get_language(cluster.language)
    secret = set(language.content_stems(" ".join(contexts)))
    questions = [
        " ".join(word for word, stem in zip(context, language.stems(context), strict=True) if stem not in secret) + "?"
        for context in contexts.values()
    ]
    return questions, list(contexts)
