import random
import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from invented_stories import article
from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.dedup import minhash
from mdsum_udfs.dedup.shingles import shingles
from mdsum_udfs.text.hashes import contains, fingerprint
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.passages import find_passages
from mdsum_udfs.text.scan import scan
from mdsum_udfs.text.words import words
from mdsum_udfs.vectors import tfidf


def text_hash(text):
    return fingerprint(scan(text).hashes)


def sign(text):
    return minhash.signature(scan(text))


def passages(text):
    scanned = scan(text)
    starts = [*scanned.starts[find_passages(scanned).bounds[:-1]], len(text)]
    return [text[start:end].strip() for start, end in pairwise(starts)]


@given(st.text("ab É1.,'\n-ж", max_size=40))
def test_words_start_where_a_regular_expression_finds_them(text):
    assert scan(text).starts.tolist() == [match.start() for match in re.finditer(r"\w+", text)]


@given(st.text(max_size=60))
def test_any_text_has_passages_that_cover_its_words(text):
    scanned = scan(text)
    bounds = find_passages(scanned).bounds
    assert (bounds[0], bounds[-1]) == (0, len(scanned.hashes))
    assert (np.diff(bounds) > 0).all()


def test_case_punctuation_and_spacing_make_no_difference():
    assert text_hash("Élan: the “bridge” is\u00a0clo\u00adsed.") == text_hash('élan the\n"Bridge" is closed')


@pytest.mark.parametrize(
    "pair", [("no", "yes"), ("a b", "b a"), ("ab c", "a bc"), ("won 3", "won 4"), ("東京", "京都")]
)
def test_texts_shorter_than_a_shingle_have_their_own_signatures(pair):
    first, second = map(sign, pair)
    assert first.text_hash != second.text_hash
    assert not set(first.bands) & set(second.bands)


@pytest.mark.parametrize(
    "expected",
    [
        ["Sign up now!", "Gov. Lee and J. Smith met in the U.S. capital."],
        ["A line that is\nwrapped.", "A headline", "Its text"],
        ["橋が閉鎖された。", "船は動く。"],
    ],
)
def test_passages_end_with_sentences_and_paragraphs(expected):
    assert passages("\n".join(expected)) == expected


def test_an_abbreviation_ends_no_passage_and_numbers_do_not_change_a_key():
    assert passages("Sign up now! Gov. Lee spoke.") == ["Sign up now!", "Gov. Lee spoke."]
    first, second = find_passages(scan("Copyright 2016 Gazette. Copyright 2024 Gazette.")).keys
    assert first == second


@given(st.lists(st.integers(-9, 9)), st.lists(st.integers(-9, 9)))
def test_set_operations_equal_numpys(members, values):
    members, values = np.array(members, np.int64), np.array(values, np.int64)
    assert distinct(members).tolist() == np.unique(members).tolist()
    assert contains(distinct(members), values).tolist() == np.isin(values, members).tolist()


@pytest.mark.parametrize(("sentences", "tolerance"), [(10, 0), (200, 0.1)])
def test_sketches_give_the_overlap_exactly_for_short_texts_and_closely_for_long(sentences, tolerance):
    longer = article("a", sentences=sentences)
    shorter = longer[: len(longer) // 2] + article("b", sentences=sentences // 4)
    first, second = (set(shingles(scan(text).hashes)) for text in (longer, shorter))
    estimate = minhash.estimate_shared(sign(longer).sketch, sign(shorter).sketch, len(second))
    assert estimate / len(second) == pytest.approx(len(first & second) / len(second), abs=tolerance + 1e-9)


def test_bands_agree_as_often_as_the_square_of_the_jaccard_index():
    agreeing, expected = [], []
    for topic in range(200):
        whole, part = sign(article(topic)), sign(article(topic, sentences=random.Random(topic).randint(3, 9)))
        agreeing.append((whole.bands == part.bands)[: minhash.BANDS].mean())
        expected.append((part.size / whole.size) ** 2)
    assert np.mean(agreeing) == pytest.approx(np.mean(expected), abs=0.03)


def test_lexical_cosines_equal_scikit_learns():
    texts = [article("a"), article("a", 1), article("a", 2) + " " + article("b")]
    stop_words = get_language("en").stop_words

    def stems(text):
        return [word[:5] for word in re.findall(r"\w+", text.lower()) if word not in stop_words]

    rows = TfidfVectorizer(analyzer=stems, sublinear_tf=True, use_idf=False).fit_transform(texts)
    vectors = [tfidf.vector(tfidf.content_terms(scan(text), "en"), tfidf.TermWeights()) for text in texts]
    assert tfidf.cosines(vectors) == pytest.approx((rows @ rows.T).toarray(), abs=1e-5)


@given(st.text("aÉж1 .-,'\n東のกัे", max_size=30))
def test_the_scan_reads_the_words_that_the_tokenizer_gives(text):
    text = "x" + re.sub(r"(?<![^\W\d])[ัे]+", "", text)  # a mark needs a letter to stand on
    assert len(scan(text).hashes) == len(words(text))


@pytest.mark.parametrize(
    "spellings",
    [
        ("+2.4%", "-2.4%", "2.4", "2-4%", "2,4%", "2/4"),
        ("$5", "£5", "-$5", "5 €", "5", "<5", ">5"),
        ("3:1", "3-1", "3 1"),
    ],
)
def test_the_marks_that_change_a_number_change_the_text(spellings):
    assert len({text_hash(f"It was {number} then.") for number in spellings}) == len(spellings)


def test_the_shape_of_a_dash_and_the_space_before_a_unit_do_not():
    assert text_hash("−2 and 3–1 at 4 % in COVID-19") == text_hash("-2 and 3-1 at 4% in covid 19")
