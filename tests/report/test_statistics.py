import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import f1_score

import stembench
from benchmarks.simulation import nearly_identical, ordinary, two_points_apart
from stembench_report.gaps import Gap, Runs
from stembench_report.pairs import judge, remedy
from stembench_report.row_scores import row_scores

TRUTH = np.arange(2000) % 2


def predictions(accuracy, seeds=5, seed_noise=0.001, luck=0):
    """Runs that get the same rows wrong, but for a little luck."""
    random = np.random.default_rng(luck)
    skill = random.normal(accuracy, seed_noise, (seeds, 1)) + random.normal(0, 0.003, (seeds, 2000))
    return np.where(np.linspace(0, 1, 2000) < skill, TRUTH, 1 - TRUTH)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=2, max_size=12))
def test_pseudo_values_are_those_of_leaving_each_row_out(pairs):
    truth, predicted = np.array(pairs).T
    for average in ("macro", "weighted"):
        options = {"average": average, "labels": np.unique(truth), "zero_division": 0}
        whole = f1_score(truth, predicted, **options)
        without = np.array(
            [
                f1_score(np.delete(truth, i), np.delete(predicted, i), **options)
                for i in range(len(truth))
            ]
        )
        score, rows = row_scores(truth, predicted, f"{average}_f1")
        assert score == pytest.approx(whole)
        assert rows == pytest.approx(len(truth) * whole - (len(truth) - 1) * without)


def test_the_interval_follows_the_formula_in_the_docs():
    a, b = (predictions(0.9 + luck / 50, luck=luck) for luck in (0, 1))
    tables, (seeds, rows) = [(a == TRUTH) * 1.0, (b == TRUTH) * 1.0], a.shape
    v_a, v_b = (table.mean(axis=1).var(ddof=1) / seeds for table in tables)
    v_t = (tables[0] - tables[1]).mean(axis=0).var(ddof=1) / rows
    residuals = [t - t.mean(axis=0) - t.mean(axis=1)[:, None] + t.mean() for t in tables]
    r = sum((one**2).sum() / (seeds - 1) / (rows - 1) for one in residuals) / seeds / rows
    v = v_a + v_b + max(0, v_t - r) + 3 / rows**2
    df = v**2 / ((v_a**2 + v_b**2) / (seeds - 1) + v_t**2 / (rows - 1))
    d = tables[0].mean() - tables[1].mean()

    [row] = stembench.compare(TRUTH, {"a": a, "b": b}).itertuples()
    assert (row.low, row.high) == pytest.approx(stats.t.interval(0.95, df, d, v**0.5))
    assert (row.difference, row.p) == pytest.approx((d, 2 * stats.t.sf(abs(d) / v**0.5, df)))


@pytest.mark.parametrize(
    ("world", "metric", "classes", "rows", "seeds"),
    [
        (ordinary, "accuracy", "balanced", 2000, 3),
        (ordinary, "macro_f1", "95:5", 200, 5),
        (ordinary, "weighted_f1", "30 uneven", 200, 10),
        (nearly_identical, "accuracy", "balanced", 200, 3),
    ],
)
def test_equal_methods_are_seldom_called_different(world, metric, classes, rows, seeds):
    false_alarms, _ = world(metric, classes, rows, seeds, 0).rates(400)
    _, coverage = world(metric, classes, rows, seeds, 0.001).rates(400)
    two_errors = 2 * (0.07 * 0.93 / 400) ** 0.5
    assert false_alarms <= 0.07 + two_errors
    assert coverage >= 0.93 - two_errors


def test_two_points_are_found():
    assert two_points_apart("accuracy", "balanced").rates(100)[0] >= 0.9


def test_each_verdict_and_holms_correction():
    table = stembench.compare(
        TRUTH,
        {
            "base": predictions(0.85),
            "twin": predictions(0.85, luck=1),
            "good": predictions(0.9, luck=2),
            "noisy": predictions(0.85, seed_noise=0.05, luck=3),
        },
    )
    assert list(table) == ["a", "b", "difference", "low", "high", "p", "p_holm", "verdict"]
    verdicts = table.set_index(["a", "b"]).verdict
    assert list(verdicts["base"]) == ["equivalent", "worse", "undecided"]
    assert table.p_holm.min() == pytest.approx(6 * table.p.min())


def test_one_run_has_no_randomness_and_two_are_too_few():
    names = np.array(["no", "yes"])
    given = {
        "a": predictions(0.9)[0],
        "b": predictions(0.7, seeds=1),
        "c": predictions(0.5, seeds=2),
    }
    table = stembench.compare(
        list(names[TRUTH]), {k: names[v] for k, v in given.items()}, "macro_f1"
    )
    assert list(table.verdict) == ["better", "undecided", "undecided"]
    assert list(table.p.isna()) == [False, True, True]


def test_identical_predictions_are_equivalent_only_on_enough_rows():
    verdicts = [stembench.compare(y, {"a": y, "b": y}).verdict[0] for y in (TRUTH, TRUTH[:50])]
    assert verdicts == ["equivalent", "undecided"]


@pytest.mark.parametrize(
    ("other", "options", "message"),
    [
        (TRUTH[:5], {}, "seeds by 2000 rows"),
        (predictions(0.9).T, {}, "seeds by 2000 rows"),
        (TRUTH.astype(str), {}, "labels of the same type"),
        (TRUTH * 0.5 + 0.2, {}, "not probabilities"),
        (TRUTH, {"metric": "macro-f1"}, "Did you mean 'macro_f1'"),
    ],
)
def test_predictions_that_do_not_fit_are_refused(other, options, message):
    with pytest.raises(stembench.BadInput, match=message):
        stembench.compare(TRUTH, {"a": TRUTH, "b": other}, **options)


def test_the_remedy_goes_after_the_larger_noise():
    def remedy_for(a, b, rows=2000, can_fold=True):
        methods = {
            name: Runs.of(TRUTH[-rows:], runs[:, -rows:], "accuracy", len(runs) > 1)
            for name, runs in {"a": a, "b": b}.items()
        }
        [pair] = judge(methods, [("a", "b")], 0.01)
        assert pair.verdict == "undecided"
        return remedy(pair, 1, 0.01, can_fold)

    steady = predictions(0.85)
    assert (
        remedy_for(predictions(0.87, 3, seed_noise=0.02, luck=5), steady)
        .removesuffix(" seeds")
        .isdigit()
    )
    assert remedy_for(steady[:2], steady) == "3 seeds or more"
    same = steady[:1]
    assert remedy_for(same, same, rows=100) == "folds: 5"
    assert remedy_for(same, same, rows=100, can_fold=False) == "5 times the labelled rows"


def test_a_forecast_for_five_times_the_rows_matches_a_study_of_that_size():
    def mean_variance(rows, times):
        random, world = np.random.default_rng(0), ordinary("accuracy", "balanced", rows, 5, 0)
        gaps = [world.draw(random) for _ in range(100)]
        return np.mean([Gap.grown(gap, 0, times).variance for gap in gaps])

    assert mean_variance(1000, 5) == pytest.approx(mean_variance(5000, 1), rel=0.25)
