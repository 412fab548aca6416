import msgspec
import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from mdsum_udfs.models.trees import Trees, TreeTables

RANDOM = np.random.default_rng(0)
ROWS = RANDOM.random((2000, 5), np.float32)
COUNTS = RANDOM.poisson(3 * ROWS[:, 0] * ROWS[:, 3])


def stored(fitted):
    return Trees(msgspec.json.decode(msgspec.json.encode(TreeTables.of(fitted)), type=TreeTables), 5)


def test_stored_trees_predict_counts_as_scikit_learn_does():
    fitted = HistGradientBoostingRegressor(loss="poisson", max_iter=10).fit(ROWS, COUNTS)
    assert np.exp(stored(fitted).scores(ROWS)) == pytest.approx(fitted.predict(ROWS))


def test_stored_trees_give_the_log_odds_of_a_classifier_for_any_number_of_rows():
    fitted = HistGradientBoostingClassifier(max_iter=10).fit(ROWS, COUNTS > 0)
    trees, expected = stored(fitted), fitted.decision_function(ROWS)
    for count in (0, 1, 64, 65):
        assert trees.scores(ROWS[:count]) == pytest.approx(expected[:count])


def test_rows_of_another_width_are_refused():
    with pytest.raises(ValueError, match="need 5 features, not 4"):
        stored(HistGradientBoostingRegressor(max_iter=1).fit(ROWS, COUNTS)).scores(ROWS[:, :4])
