"""Tells the stub that a paywall leaves of an article."""

import re

import numpy as np

from mdsum_udfs.core.arrays import Integers
from mdsum_udfs.pages.blocks import ELLIPSIS, Blocks
from mdsum_udfs.pages.parsing import NoArticleError

# In letters: about 60 words. A longer start says enough to be kept as news.
_LONGEST_STUB = 300
# About 80 words, where there is an offer, and the text breaks off or the page says that it is not free.
_LONGEST_CUT_STUB = 400
_OFFER_BLOCKS, _LONGEST_OFFER = 6, 300
_PAYING = re.compile(
    r"subscri|sign in|log ?in|premium|\babo\b|abonn|anmeld|suscri|abbona|assin|prenum|tilaa|"
    r"abone|подпис|передплат|συνδρομ|اشتر|מנוי|会員|有料|订阅|訂閱|구독",
    re.IGNORECASE,
)
# A newsletter box asks one to subscribe too, but not in order to read on.
_READING_ON = re.compile(
    r"(?:continue|keep) reading|read (?:on|the (?:full|rest|whole))|(?:this|full) (?:article|story|content)|unlock|"
    r"already (?:a|have)|subscribers? only|weiter ?(?:zu ?)?lesen|diese[rn] (?:artikel|inhalt)|bereits abonn|"
    r"lire la suite|cet article|réservé|déjà abonn|seguir leyendo|este (?:artículo|contenido|artigo|conteúdo)|"
    r"continuar? (?:a )?(?:leggere|ler|lendo|leyendo)|questo (?:articolo|contenuto)|verder (?:te )?lezen|lees verder|"
    r"dit artikel|läsa? vidare|lese? videre|læse? videre|hele (?:saken|artiklen)|czyta\w+ dalej|devamını|"
    r"продолж\w+ чтени|читать (?:далее|дальше)|читати далі|続き|この記事|全文",
    re.IGNORECASE,
)


def before_paywall(blocks: Blocks, kept: Integers) -> Integers:
    """The kept blocks without a closing offer. Refuses a short text that an offer follows, or that breaks off."""
    is_paid = blocks.metadata.is_paid
    if not is_paid and blocks.size[kept].sum() > 3 * _LONGEST_CUT_STUB:
        return kept
    around = range(kept[-_OFFER_BLOCKS:][0], min(kept[-1] + 1 + _OFFER_BLOCKS, blocks.count))
    lines = [blocks.text(block) if blocks.size[block] < _LONGEST_OFFER else "" for block in around]
    offers = [
        block
        for place, block in enumerate(around)
        if _READING_ON.search(lines[place]) and _PAYING.search(" ".join(lines[place : place + 3]))
    ]
    story = kept[kept < offers[0]] if offers else kept
    size, is_cut = blocks.size[story].sum(), bool(np.any(blocks.ending[story[-2:]] == ELLIPSIS))
    signs = bool(offers) + is_cut + is_paid
    longest = _LONGEST_CUT_STUB if offers and signs > 1 else _LONGEST_STUB if offers or signs > 1 else 0
    # A metered site makes its offer inside an article that it then gives whole.
    if size < longest and blocks.size[kept].sum() - size < 2 * _LONGEST_OFFER:
        raise NoArticleError("the article is behind a paywall, and the page has only its start")
    terms = [block for block, line in zip(around, lines, strict=True) if block not in story and _PAYING.search(line)]
    return kept[~np.isin(kept, offers + terms)]
