"""Our scores beside those of rouge-score, NLTK's stemmer and the Perl script."""

import itertools
import random
import re
import string
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

import perl_rouge
from mdsum_udfs.evaluation.rouge import rouge
from mdsum_udfs.evaluation.rouge.porter import nltk_stem
from mdsum_udfs.evaluation.rouge.script_average import script_averages
from mdsum_udfs.evaluation.rouge.tokenizer import stemmer

GOOGLE_METRICS = ("rouge1", "rouge2", "rouge3", "rouge9", "rougeL", "rougeLsum")
PIECES = [
    *["a", "b", "c", "the", "The", "runs", "running", "ran", "days", "agreement", "better", "geese", "U.S.",
    "1,000", "it's", "co-op", "$5", "café", "İz", "K"],
]  # fmt: skip
PIECES += ["\N{KELVIN SIGN}ing", "\n", "\n", "\n\n", " \n ", "\r\n", "\t", "-", "—", "\xa0", "\0", ""]
ENDINGS = [
    "s", "es", "ies", "sses", "ss", "ied", "eed", "ed", "ing", "y", "ly", "ally", "ational", "tional", "enci",
    "ancy", "izer", "bly", "ently", "ely", "ously", "ization", "ator", "alism", "iveness", "fulness", "ousness",
    "ality", "ivity", "bility", "fully", "logy", "icate", "ative", "alize", "icity", "ical", "ful", "ness", "al",
    "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ment", "ent", "sion", "tion", "ion", "ou", "ism",
    "ate", "ity", "ous", "ive", "ize", "e", "ll",
]  # fmt: skip

needs_perl = pytest.mark.skipif(not perl_rouge.is_runnable(), reason="needs Perl with XML::DOM (libxml-dom-perl)")
texts = st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join)


def invented_pairs(count, seed):
    """Few words, so that repeats and ties abound, and some lines longer than two machine words."""
    draw = random.Random(seed)

    def text():
        pieces = PIECES if draw.random() < 0.8 else PIECES[: draw.randint(1, 8)]
        return " ".join(draw.choices(pieces, k=draw.choice([0, 1, 2, 5, 20, 40, 64, 65, 140])))

    return [text() for _ in range(count)], [[text() for _ in range(draw.randint(1, 3))] for _ in range(count)]


def invented_words():
    roots = [
        "a", "y", "by", "ty", "yy", "ayy", "sky", "hop", "hopp", "fizz", "fil", "box", "ow", "tr", "gen", "geo",
        "rel", "real", "condit", "commun", "19", "x9",
    ]  # fmt: skip
    words = map("".join, itertools.product(roots, ["", *ENDINGS], ["", "s", "ed", "ing", "ly", "al", "ment"]))
    return sorted({word for word in words if len(word) > 3})


def real_pairs(dev):
    def lines(text):
        return re.sub(r"([.!?]) ", "\\1\n", text)

    predictions = [lines(" ".join(" ".join(row["documents"]).split()[:240])) for row in dev]
    return predictions, [[lines(row["summary"]) if at % 2 else row["summary"]] for at, row in enumerate(dev)]


def real_words(dev):
    return sorted({word for row in dev for word in re.findall("[a-z0-9]{4,}", " ".join(row["documents"]).lower())})


def assert_equals_rouge_score(predictions, references, stem):
    scorer = RougeScorer(GOOGLE_METRICS, use_stemmer=stem)
    ours = rouge(predictions, references, metrics=GOOGLE_METRICS, stem=stem)
    for row, (prediction, wanted) in enumerate(zip(predictions, references, strict=True)):
        for metric, expected in scorer.score_multi(wanted, prediction).items():
            found = [ours[f"{metric}_{part}"][row] for part in "prf"]
            assert found == pytest.approx(tuple(expected), abs=1e-12), (metric, prediction, wanted)


def assert_equals_perl(folder, predictions, references, flags, exceptions=False, **options):
    theirs, _ = perl_rouge.score(folder, predictions, references, f"-r 10 {flags}", exceptions)
    ours = rouge(predictions, references, metrics=[name[:-2] for name in theirs], **{"rouge": "perl", **options})
    assert theirs
    for name, expected in theirs.items():
        assert ours[name].tolist() == expected, name


@given(texts, st.lists(texts, min_size=1, max_size=3), st.booleans())
def test_any_short_text_scores_as_in_rouge_score(prediction, references, stem):
    assert_equals_rouge_score([prediction], [references], stem)


def test_long_repetitive_texts_score_as_in_rouge_score():
    assert_equals_rouge_score(*invented_pairs(200, seed=1), stem=True)


@pytest.mark.parametrize("count", [30, pytest.param(486, marks=pytest.mark.slow)])
def test_real_summaries_score_as_in_rouge_score(dev, count):
    assert_equals_rouge_score(*real_pairs(dev[:count]), stem=True)


def test_every_letter_that_has_a_case_is_read_as_in_rouge_score():
    """The tokenizer does not call `lower`, and so must know each letter that lowers into ASCII."""
    letters = [char for char in map(chr, range(128, sys.maxunicode + 1)) if char.lower() != char.upper()]
    predictions = [f"ab{letter}cd" for letter in letters]
    reference = " ".join(["ab cd", *(f"ab{letter}cd ab{letter}" for letter in string.ascii_lowercase)])
    scorer = RougeScorer(["rouge1", "rouge2"])
    ours = rouge(predictions, [reference] * len(letters), metrics="rouge1,rouge2", stem=False)
    theirs = [scorer.score(reference, prediction) for prediction in predictions]
    for metric in ("rouge1", "rouge2"):
        assert ours[f"{metric}_f"] == pytest.approx([scores[metric].fmeasure for scores in theirs])


def test_invented_words_stem_as_in_nltk():
    stem = PorterStemmer().stem
    assert [word for word in invented_words() if nltk_stem(word) != stem(word)] == []


def test_real_words_stem_as_in_nltk(dev):
    stem = PorterStemmer().stem
    assert [word for word in real_words(dev) if nltk_stem(word) != stem(word)] == []


@needs_perl
@pytest.mark.parametrize("exceptions", [False, True])
def test_words_stem_as_in_perl(dev, tmp_path, exceptions):
    lists = (perl_rouge.HOME / "data" / "WordNet-2.0-Exceptions").glob("*.exc")
    irregular = re.findall(r"(?m)^[a-z]{4,}(?= )", "".join(path.read_text() for path in lists))
    words = sorted({*invented_words(), *real_words(dev), *irregular, "halfpence", "morses", "staretsy"})
    assert perl_rouge.stems(tmp_path, words, exceptions) == list(map(stemmer(perl=True, exceptions=exceptions), words))


@needs_perl
@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("-n 4 -2 -1 -U -m", {"rouge": "multi-news"}),
        ("-n 2 -2 4 -u -m", {"rouge": "duc", "exceptions": True}),
        ("-n 1 -2 0 -U", {"stem": False}),
        ("-n 2 -2 4 -u -m -f B", {"multi_reference": "best"}),
        ("-n 2 -2 4 -u -m -l 9", {"rouge_words": 9}),
        ("-n 2 -2 4 -u -m -b 41", {"rouge_bytes": 41}),
        ("-n 1 -m -b 20 -f B", {"rouge_bytes": 20, "multi_reference": "best"}),
    ],
)
def test_invented_texts_score_as_in_perl(tmp_path, flags, options):
    assert_equals_perl(tmp_path, *invented_pairs(60, seed=flags), flags, **options)


@needs_perl
@pytest.mark.parametrize("count", [6, pytest.param(486, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("-n 4 -2 -1 -u -m", {"rouge": "multi-news"}),
        ("-n 4 -2 4 -u -m -b 665", {"rouge": "duc-2004", "exceptions": True}),
    ],
)
def test_real_summaries_score_as_in_perl(dev, tmp_path, count, flags, options):
    assert_equals_perl(tmp_path, *real_pairs(dev[:count]), flags, **options)


@needs_perl
def test_the_averages_that_perl_prints_are_reproduced(tmp_path):
    scores, printed = perl_rouge.score(tmp_path, *invented_pairs(25, seed=2), "-n 2 -x")
    table = np.array(list(scores.values())).T
    averages = script_averages([str(number) for number in range(1, 26)], table)
    assert averages == [printed[name] for name in scores]
    assert averages != table.mean(axis=0).round(5).tolist()
