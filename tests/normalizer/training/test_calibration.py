import numpy as np
import pytest

from unslang.pack.columns import FEATURES
from unslang.training.calibration import Line, calibrate, fit_line
from unslang.training.examples import Examples
from unslang.training.fitting import fit, with_line


def chance(log_odds):
    return 1 / (1 + np.exp(-log_odds))


def batch(seed, offset, size=2000):
    """Rows whose first feature gives their log-odds, but for `offset`."""
    random = np.random.default_rng(seed)
    rows = np.zeros((size, len(FEATURES)), np.uint8)
    rows[:, 0] = random.integers(0, 9, size)
    right = random.random(size) < chance(rows[:, 0] - 4.0 + offset)
    return Examples(rows, right, np.ones(size), np.arange(size))


def fit_all(found):
    return fit([(examples, 1) for _, examples in found], FEATURES)


def test_the_line_undoes_overconfidence():
    random = np.random.default_rng(0)
    said = random.normal(0, 3, 20_000)
    right = random.random(len(said)) < chance(0.5 * said - 1)
    assert fit_line(chance(said), right) == pytest.approx((0.5, -1), abs=0.06)


def test_staged_examples_do_not_inflate_a_confidence():
    found = [("corpus", batch(0, 0)), ("corpus", batch(1, 0)), ("slips", batch(2, 3, 6000))]
    ranker, unseen = fit_all(found), batch(3, 0, 10_000)

    def right_at_eight_in_ten(ranker):
        said = np.array(ranker.confidences(unseen.rows))
        band = (said > 0.65) & (said < 0.95)
        return unseen.right[band].mean() - said[band].mean()

    assert right_at_eight_in_ten(ranker) < -0.1
    assert abs(right_at_eight_in_ten(with_line(ranker, calibrate(found, fit_all)))) < 0.07


def test_a_small_corpus_leaves_the_scores_as_they_are():
    assert calibrate([("corpus", batch(0, 0, 100)), ("slips", batch(1, 3))], fit_all) == Line()
