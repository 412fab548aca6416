"""Pages that a site fills in from a template: error messages, paywalls, sign-up forms."""

from itertools import pairwise

from mdsum_udfs.dedup.shingles import SHINGLE_WORDS, shingles
from mdsum_udfs.refinement.boilerplate import Boilerplate
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Removal, Story, Text, closeness, first_copies
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.furniture import PAGE_SHARE, is_news, names_something
from mdsum_udfs.text.hashes import Hashes, contains
from mdsum_udfs.text.shape import is_finished
from mdsum_udfs.text.verbs import narrates

# Filling in a name changes only the few shingles that touch it.
_TEMPLATE_SHARE = 0.5
_LISTED_SHARE = 0.75
_ON_TOPIC = 0.15
_OWN_WORDS = 25
_ARTICLE_WORDS = 60
_ARTICLE_FURNITURE = 0.03


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> list[Removal]:
    boilerplate = knowledge.boilerplate
    allowed, denied, suspects = set(), {}, {}
    for content, text in first_copies(story.texts).items():
        if len(boilerplate.allowed) and contains(boilerplate.allowed, text.template_shingles).mean() >= _LISTED_SHARE:
            allowed.add(content)
        elif share := _denied_share(text, boilerplate):
            denied[content] = Removal(text, "denied", share)
        elif removal := _as_template(text, boilerplate):
            suspects[content] = removal
    for text in story.texts:
        text.is_allowed |= text.content in allowed
    sound = [text for text in story.texts if text.content not in suspects and text.content not in denied]
    fits = closeness([removal.text for removal in suspects.values()], sound)
    verdicts = {
        content: _verdict(removal, fit, sound, boilerplate)
        for (content, removal), fit in zip(suspects.items(), fits, strict=True)
    }
    return [
        each._replace(text=text)
        for found in (denied, verdicts)
        for text in story.texts
        if (each := found.get(text.content))
    ]


def _denied_share(text: Text, boilerplate: Boilerplate) -> float:
    if not len(boilerplate.denied):
        return 0.0
    share = float(contains(boilerplate.denied, text.template_shingles).mean())
    return share if share >= _TEMPLATE_SHARE and not _holds_article(text, boilerplate.denied) else 0.0


def _as_template(text: Text, boilerplate: Boilerplate) -> Removal | None:
    sample = text.template_sample
    known = sample[contains(boilerplate.repeated, sample)]
    if len(known) and len(known) >= _TEMPLATE_SHARE * len(sample) and not _holds_article(text, boilerplate.repeated):
        return Removal(text, "template", len(known) / len(sample), template=int(known[0]))
    if text.length < _ARTICLE_WORDS and text.furniture >= PAGE_SHARE:
        return Removal(text, "page_notice", text.furniture)
    return None


def _holds_article(text: Text, marks: Hashes) -> bool:
    """Whether there is a short article beside the boilerplate: enough passages that have none of it."""
    bounds, keys = text.passages
    is_known = contains(marks, shingles(text.words.masked))
    is_own = ~contains(marks, keys)
    own_words = sum(
        end - start
        for start, end in zip(bounds[:-1][is_own], bounds[1:][is_own], strict=True)
        if not is_known[start : max(start + 1, end - SHINGLE_WORDS + 1)].any()
    )
    return bool(own_words >= _OWN_WORDS)


def _verdict(removal: Removal, fit: float, sound: list[Text], boilerplate: Boilerplate) -> Removal | None:
    """A repeated article is kept where it belongs, and where it is all that its cluster has. So is a report."""
    text = removal.text
    if fit >= _ON_TOPIC:
        return None
    if not sound and (text.is_mostly_prose or (text.length >= _ARTICLE_WORDS and text.furniture < _ARTICLE_FURNITURE)):
        return None
    return None if _reports(text, boilerplate, is_alone=not sound) else removal


def _reports(text: Text, boilerplate: Boilerplate, is_alone: bool) -> bool:
    """Whether it has news of its own among the stock text, as a flash does, or opens with some, as an obituary does."""
    bounds, keys = text.passages
    is_new = ~contains(boilerplate.repeated, keys)
    is_stock = contains(boilerplate.repeated, shingles(text.words.masked))
    has_opened = False
    for passage, (start, end) in enumerate(pairwise(bounds.tolist())):
        sentence = text.content[slice(*text.passage(passage))]
        is_own = is_new[passage] and not is_stock[start : max(start + 1, end - SHINGLE_WORDS + 1)].any()
        is_filled_in = is_new[passage] or not text.words.masked[start:end].all()
        is_named = text.language == "en" and names_something(sentence)
        tells = text.language != "en" or is_named or narrates(sentence)
        is_lead = not has_opened and ((is_filled_in and tells) or (is_alone and is_named))
        is_headline = is_alone and is_own and not passage and is_news(f"{sentence}.", text.language)
        if is_headline or (((is_own and (tells or is_alone)) or is_lead) and text.is_news(passage)):
            return True
        has_opened |= is_finished(sentence)
    return False
