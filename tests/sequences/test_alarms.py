"""CUSUM's run lengths, against published values, Markov chains and simulation."""

import math
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from helpers import SequenceTest

# Evenly spread quantiles stand in for the Gaussian itself.
BELL = stats.norm.ppf((np.arange(100_000) + 0.5) / 100_000)


def by_markov_chain(steps, chances, top):
    """The mean time for W to go from 0 to `top` or more, on whole numbers.

    States are removed one at a time, with no subtraction, so that 1e12 keeps its digits.
    """
    moves, alarm, time = np.zeros((top, top)), np.zeros(top), np.ones(top)
    for step, chance in zip(steps, chances, strict=True):
        after = np.maximum(np.arange(top) + step, 0)
        inside = after < top
        np.add.at(moves, (np.flatnonzero(inside), after[inside]), chance)
        alarm[~inside] += chance
    for last in range(top - 1, 0, -1):
        into = moves[:last, last] / (alarm[last] + moves[last, :last].sum())
        moves[:last, :last] += np.outer(into, moves[last, :last])
        alarm[:last] += into * alarm[last]
        time[:last] += into * time[last]
    return time[0] / alarm[0]


def on_a_fine_grid(scores, gamma, threshold, cells=600):
    """Brook and Evans's (1972) chain, with each step shared between its two nearest cells."""
    steps = (scores - gamma) / (threshold / (cells - 0.5))
    below, share = np.floor(steps).astype(int), steps % 1
    first = below.min()
    chances = np.bincount(np.append(below, below + 1) - first, np.append(1 - share, share))
    return by_markov_chain(np.arange(len(chances)) + first, chances / len(scores), cells)


def test_the_chain_has_the_closed_form_for_two_in_a_row():
    p = Fraction(1, 10)
    assert by_markov_chain([-1, 1], [0.9, 0.1], 2) == approx(float((1 + p) / p**2))


@pytest.mark.slow
@pytest.mark.parametrize(("threshold", "run", "delay"), [(4, 335.4, 8.38), (5, 930.9, 10.38)])
def test_the_published_run_lengths_of_a_gaussian(threshold, run, delay):
    found = SequenceTest(BELL, BELL + 1).cusum(0.5, threshold)
    assert (found.mean_run_length, found.mean_delay) == approx((run, delay), rel=0.01)


@pytest.mark.parametrize("seed", range(12))
def test_a_lattice_is_exact_at_any_depth(seed):
    rng = np.random.default_rng(seed)
    scores0, scores1 = rng.integers(-6, 3, 40), rng.integers(-2, 7, 40)
    top = int(rng.integers(1, 50))
    found = SequenceTest(scores0 / 10, scores1 / 10).cusum(0.0, top / 10)
    run, delay = (by_markov_chain(one, [1 / 40] * 40, top) for one in (scores0, scores1))
    assert (found.mean_run_length, found.mean_delay) == approx((run, delay), rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("target", [1e3, 1e6, 1e12])
@pytest.mark.parametrize("shape", [stats.norm(), stats.expon(-1), stats.uniform(-2, 4)])
def test_a_plan_on_real_scores_meets_its_target_by_a_markov_chain(shape, target):
    rng = np.random.default_rng(0)
    scores0, scores1 = shape.rvs(2000, rng), 1.5 + shape.rvs(2000, rng)
    plan = SequenceTest(scores0, scores1).plan_cusum(mean_run_length=target)
    run, delay = (on_a_fine_grid(one, plan.gamma, plan.threshold) for one in (scores0, scores1))
    assert (plan.mean_run_length, plan.mean_delay) == approx((run, delay), rel=0.02)
    assert target <= run <= 1.5 * target


@pytest.mark.slow
@pytest.mark.parametrize(("gap", "decimals"), [(0.25, 15), (0.25, 2), (0.5, 15)])
def test_a_long_walk_is_settled_and_agrees_with_a_markov_chain(gap, decimals):
    rng = np.random.default_rng(0)
    scores = [rng.normal(mean, size=2000).round(decimals) for mean in (0, gap)]
    plan = SequenceTest(*scores).plan_cusum(1e6)
    run, delay = (on_a_fine_grid(one, plan.gamma, plan.threshold) for one in scores)
    assert (plan.mean_run_length, plan.mean_delay) == approx((run, delay), rel=0.02)
    assert 1e6 <= run <= 1.2e6 and "could not be computed" not in str(plan)


@pytest.mark.slow
@pytest.mark.parametrize("atom", [-1e-9, 1e-9])
def test_an_atom_next_to_gamma_only_adds_time(atom):
    """A third of the scores leave W where it was, so every wait is half as long again."""
    scores = np.random.default_rng(0).normal(-0.5, size=1000)
    found = SequenceTest(np.append(scores, [atom] * 500), [1]).cusum(0, 25)
    assert found.mean_run_length == approx(1.5 * on_a_fine_grid(scores, 0, 25), rel=0.02)


@pytest.mark.slow
def test_a_plans_gamma_is_the_likelihood_ratios_for_two_gaussians():
    plan = SequenceTest(BELL, BELL + 1).plan_cusum(930.9)
    assert (plan.gamma, plan.threshold) == approx((0.5, 5), rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("shape", [stats.norm(), stats.t(2)], ids=["Gaussian", "heavy"])
def test_a_guaranteed_plan_holds_in_the_population(shape):
    population = shape.ppf((np.arange(200_000) + 0.5) / 200_000)
    for seed in range(4):
        rng = np.random.default_rng(seed)
        test = SequenceTest(shape.rvs(1000, rng) - 1.5, shape.rvs(1000, rng) + 1.5)
        plan = test.guarantee(clip=(-2, 2)).plan_cusum(mean_run_length=1e6)
        run, delay = (
            on_a_fine_grid(np.clip(population + mean, -2, 2), plan.gamma, plan.threshold, 200)
            for mean in (-1.5, 1.5)
        )
        assert run >= plan.mean_run_length >= 1e6 and delay <= plan.mean_delay


@pytest.mark.parametrize("scores", [([0, 1], [5, 6]), ([0, 0], [0, 1])])
def test_a_run_that_is_endless_for_want_of_data_says_so(scores):
    plan = SequenceTest(*scores).plan_cusum(1e6)
    assert plan.mean_run_length == math.inf and plan.warnings[0].kind == "data ran out"
    assert plan.mean_delay == approx(1 if scores[1][0] else 2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda test: test.cusum(0.1, 3), "wrong way under H0"),
        (lambda test: test.cusum(0.95, 3), "wrong way under H1"),
        (lambda test: test.guarantee((0, 1)).cusum(0.12, 3), "worst-case mean"),
        (lambda test: test.cusum(0.5, 0), "above 0"),
        (lambda test: test.cusum(math.nan, 3), "finite"),
        (lambda test: test.cusum(0.5, 1e9), "past the limit"),
        (lambda test: test.plan_cusum(1), "above 1"),
        (lambda test: SequenceTest([1, 2], [0, 1]).plan_cusum(100), "wrong way round"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(SequenceTest([0] * 90 + [1] * 10, [0] * 10 + [1] * 90))
