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
# An offer asks one to pay in order to read on, on one line or the next two.
_READING_ON = re.compile(
    r"(?:continue|keep) reading|to read (?:on|more|the (?:full|rest|whole))\b|unlock (?:this|full|unlimited)|"
    r"already an? (?:subscriber|member)|subscribers? only|weiter ?(?:zu ?)?lesen|bereits abonn|lire la suite|"
    r"réservée? aux|déjà abonn|seguir leyendo|continuar? (?:a )?(?:leggere|ler|lendo|leyendo)|verder (?:te )?lezen|"
    r"lees verder|läsa? vidare|lese? videre|læse? videre|jatka lukemista|czyta\w+ dalej|okumaya devam|"
    r"продолж\w+ чтени|читать (?:далее|дальше)|читати далі|συνεχίσετε|متابعة القراءة|להמשך קריאה|続き|全文|계속 읽",
    re.IGNORECASE,
)
# Or it names the article on the line that asks. A share button names it too, so the next lines do not count.
_THIS_ARTICLE = re.compile(
    r"(?:this|full) (?:article|story|content)|diese[rn] (?:artikel|inhalt)|cet article|dit artikel|この記事|"
    r"este (?:artículo|contenido|artigo|conteúdo)|questo (?:articolo|contenuto)|hele (?:saken|artiklen|artikeln)",
    re.IGNORECASE,
)


def before_paywall(blocks: Blocks, kept: Integers) -> Integers:
    """The kept blocks without a closing offer. Refuses a short text that an offer follows, or that breaks off."""
    is_paid = blocks.metadata.is_paid
    if not is_paid and blocks.size[kept].sum() > _LONGEST_CUT_STUB + 2 * _LONGEST_OFFER:
        return kept
    around = range(kept[-_OFFER_BLOCKS:][0], min(kept[-1] + 1 + _OFFER_BLOCKS, blocks.count))
    lines = [blocks.text(block) if blocks.size[block] < _LONGEST_OFFER else "" for block in around]
    asks = [_PAYING.search(line) is not None and "newsletter" not in line.lower() for line in lines]
    offers = [
        block
        for place, (block, line) in enumerate(zip(around, lines, strict=True))
        if (any(asks[place : place + 3]) and _READING_ON.search(line)) or (asks[place] and _THIS_ARTICLE.search(line))
    ]
    story = kept[kept < offers[0]] if offers else kept
    size, is_cut = blocks.size[story].sum(), bool(np.any(blocks.ending[story[-2:]] == ELLIPSIS))
    signs = bool(offers) + is_cut + is_paid
    longest = _LONGEST_CUT_STUB if offers and signs > 1 else _LONGEST_STUB if offers or signs > 1 else 0
    # A metered site makes its offer inside an article that it then gives whole.
    if size < longest and blocks.size[kept].sum() - size < 2 * _LONGEST_OFFER:
        raise NoArticleError("the article is behind a paywall, and the page has only its start")
    terms = [block for block, is_asking in zip(around, asks, strict=True) if is_asking and block not in story]
    return kept[~np.isin(kept, offers + terms)]
