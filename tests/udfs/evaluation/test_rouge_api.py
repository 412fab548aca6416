import math

import numpy as np
import pandas as pd
import pytest

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.evaluation.report import compare, describe
from mdsum_udfs.evaluation.rouge import rouge, scoring
from mdsum_udfs.settings import Settings

REFERENCE = "police killed the gunman"


@pytest.mark.parametrize(
    ("prediction", "metric", "expected"),
    [
        ("police kill the gunman", "rougeL", 3 / 4),
        ("the gunman kill police", "rougeL", 2 / 4),
        ("police kill the gunman", "rougeS", 3 / 6),
        ("the gunman kill police", "rougeS", 1 / 6),
        ("the gunman police killed", "rougeS", 2 / 6),
        ("the gunman police killed", "rougeS0", 2 / 3),
        ("the gunman police killed", "rougeSU", (2 + 2) / (6 + 3)),
        ("the gunman\npolice killed", "rougeL", 2 / 4),
        ("the gunman\npolice killed", "rougeLsum", 1),
    ],
)
def test_known_values(prediction, metric, expected):
    assert rouge(prediction, REFERENCE, metrics=[metric], stem=False)[f"{metric}_f"] == pytest.approx(expected)


@pytest.mark.parametrize("mode", ["rouge-score", "perl"])
@pytest.mark.parametrize(
    ("prediction", "reference", "language", "expected"),
    [
        ("東京で地震", "大阪で地震", None, 3 / 5),
        ("Мост ЗАКРЫТ в 2024", "мост открыт в 2024", None, 3 / 4),
        ("पुल बंद है", "पुल खुला है", None, 2 / 3),
        ("été déjà", "été dû", "fr", 1 / 2),
    ],
)
def test_other_scripts_and_declared_languages_get_a_real_score(prediction, reference, language, expected, mode):
    scores = rouge(prediction, reference, language=language, rouge=mode)
    assert scores["rouge1_f"] == pytest.approx(expected, abs=1e-5)
    assert scores["tokenizer"] == "unicode"


@pytest.mark.parametrize("language", [None, "en", "EN-gb"])
def test_english_with_a_foreign_word_keeps_the_usual_tokenizer(language):
    scores = rouge("the café in 東京 closed", "the caf in closed", language=language)
    assert (scores["rouge2_f"], scores["tokenizer"]) == (1, "ascii")


def test_a_row_keeps_its_own_language_even_one_with_no_code():
    languages = ["English", "Klingon", " ", None]
    scores = scoring.score_pairs(["a"] * 4, [["a"]] * 4, Settings(language="fr"), languages)
    assert scores["tokenizer"].tolist() == ["ascii", "unicode", "unicode", "unicode"]


@pytest.mark.parametrize("prediction", [None, "", " \n"])
def test_an_empty_prediction_scores_zero_and_is_marked(prediction):
    scores = rouge(prediction, REFERENCE)
    assert {value for name, value in scores.items() if name.startswith("rouge")} == {0}
    assert scores["empty"]
    assert math.isnan(scores["redundancy"])


def test_redundancy_is_occurrences_per_distinct_word_without_stop_words():
    assert rouge("The storm hit. The storm left storms.", REFERENCE)["redundancy"] == 5 / 4


@pytest.mark.parametrize(("options", "length"), [({"rouge_words": 3}, 3), ({"rouge_bytes": 7}, 2), ({}, 5)])
def test_limits_shorten_both_texts(options, length):
    scores = rouge(" one two\nthree four five", " one two\nthree six seven", **options)
    assert scores["length"] == length
    assert scores["rouge1_f"] == pytest.approx(1 if options else 3 / 5)


def test_sentences_can_be_found_within_a_line():
    texts = ("The river rose. Crews shut the bridge.", "Crews shut the bridge. The river rose.")
    assert rouge(*texts)["rougeLsum_f"] == pytest.approx(4 / 7)
    assert rouge(*texts, split_sentences=True)["rougeLsum_f"] == 1


@pytest.mark.parametrize(
    "prediction",
    [
        "Mr. Hale said: “It is safe.”\nCrews shut the U.S. bridge.\nThe river rose 2.5 feet!",
        "Mr. Hale said: “It is safe.” Crews shut the U.S. bridge. The river rose 2.5 feet!",
        "Mr. Hale said:\n“It is safe.” Crews shut\nthe U.S. bridge. The river\nrose 2.5 feet!",
        'mr . hale said : " it is safe . " crews shut the u . s . bridge . the river rose 2.5 feet !',
    ],
)
def test_resplit_texts_score_alike_whatever_their_lines_case_and_spacing(prediction):
    reference = "The river rose 2.5 feet. Crews shut the U.S. bridge. It is safe, Mr. Hale said."
    by_hand = rouge(
        "Mr Hale said It is safe\nCrews shut the U S bridge\nThe river rose 2 5 feet",
        "The river rose 2 5 feet\nCrews shut the U S bridge\nIt is safe Mr Hale said",
    )
    assert by_hand["rougeLsum_f"] == pytest.approx(15 / 18)
    assert rouge(prediction, reference, split="sentences") == by_hand


def test_the_signature_gives_the_range_of_reference_counts():
    scores = pd.DataFrame({"cluster_id": ["a", "b"], **rouge(["x", "y"], ["x", ["x", "y", "z"]])})
    assert "|nrefs:1-3|" in describe(scores, Settings(), "1.2")["signature"]
    assert "|nrefs:unknown|" in describe(scores.drop(columns="reference_count"), Settings(), "1.2")["signature"]


def test_references_can_be_averaged_or_the_best_taken():
    references = ["a b c d", "a x"]
    assert rouge("a b", references)["rouge1_p"] == 1
    assert rouge("a b", references, multi_reference="average")["rouge1_p"] == 3 / 4


def test_a_text_of_nothing_but_distinct_words_outgrows_the_word_table():
    numbers = [str(number) for number in range(100_000)]
    scores = rouge(" ".join(numbers), " ".join(numbers[-10:]))
    assert (scores["length"], scores["rougeL_r"], scores["rouge1_p"], scores["redundancy"]) == (100_000, 1, 1e-4, 1)


def test_scores_do_not_depend_on_the_batch(monkeypatch):
    predictions = ["rain fell\non the hills", "東京で地震", None, "hills and rain", float("nan")]
    references = [["the hills had rain", "rain"], "地震", "snow", "rain on hills", "snow"]
    together = pd.DataFrame(rouge(pd.Series(predictions), references))
    monkeypatch.setattr(scoring, "_BATCH_CHARACTERS", 1)
    pd.testing.assert_frame_equal(together, pd.DataFrame(rouge(predictions, references)))
    assert together["empty"].tolist() == [False, False, True, False, True]


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((["a", "b"], ["a"]), {}, "2 predictions, but references for 1"),
        (("a", []), {}, "needs a reference"),
        ((["a"], [None]), {}, "prediction 0 needs a reference"),
        (([["a"]], ["a"]), {}, "must be one string"),
        (("a", "a"), {"metrics": "rougeW"}, "cannot hold 'rougeW'"),
        (("a", "a"), {"rouge_words": 5, "rouge_bytes": 5}, "only one of"),
        (("a " * 70_000, "a " * 70_000), {}, "too long to compare"),
    ],
    ids=range(7),
)
def test_misuse_is_refused_with_its_cause(arguments, options, cause):
    with pytest.raises(UsageError, match=cause):
        rouge(*arguments, **options)


def scores_of(predictions, **options):
    columns = rouge(predictions, [REFERENCE] * len(predictions), **options)
    return pd.DataFrame({"cluster_id": list(map(str, range(len(predictions)))), **columns})


def test_metrics_count_empty_predictions_and_ignore_the_order_of_rows():
    scores = scores_of([REFERENCE, "police killed a a", None, ""])
    metrics = describe(scores, Settings(), "1.2")
    assert metrics == describe(scores[::-1], Settings(), "1.2")
    assert (metrics["count"], metrics["empty"], metrics["length"]) == (4, 2, 2)
    assert metrics["means"]["rouge1_f"] == 1.5 / 4
    assert metrics["means_without_empty"]["rouge1_f"] == 1.5 / 2
    assert metrics["signature"] == (
        "scorer:rouge-score|tokenizer:ascii|stem:porter|sentences:lines|limit:none|references:best|nrefs:1|version:1.2"
    )


def test_the_signature_records_a_named_set_of_flags():
    metrics = describe(scores_of(["police"], rouge="duc-2004"), Settings(rouge="duc-2004"), "1.2")
    assert {"scorer:ROUGE-1.5.5", "stem:porter+wordnet", "limit:665b"} < set(metrics["signature"].split("|"))
    assert metrics["script_averages"]["rouge1_r"] == 0.25


def test_metrics_of_no_rows_hold_no_numbers():
    metrics = describe(scores_of([]), Settings(), "1.2")
    assert (metrics["count"], metrics["means"], metrics["length"]) == (0, {}, None)


def test_a_further_measure_is_averaged_and_compared_where_it_exists():
    first = scores_of([REFERENCE] * 3).assign(coverage=[0.5, np.nan, 1.0])
    second = scores_of(["police a a a"] * 3).assign(coverage=[0.25, np.nan, 0.25])
    assert describe(first, Settings(), "1.2")["means"]["coverage"] == 0.75
    tests = compare(first, second[::-1], Settings())
    assert (tests["coverage"]["difference"], tests["rouge1_f"]["difference"]) == (0.5, 0.75)
