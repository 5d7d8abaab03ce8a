import numpy as np
import pytest
from scipy import stats

from helpers import paired_difference, paired_sample_size
from helpers.evaluation.paired import TangoDifference
from tests.evaluation.paired_worlds import GROUPED, likely_tables, outcomes_of


def tango(b, c, n):
    return TangoDifference(b / n, c / n, n).interval(0.95)


@pytest.mark.parametrize(
    ("table", "ends"),
    [
        ((40, 20, 160), (0.0308645, 0.2180643)),
        ((3, 0, 50), (-0.0156284, 0.1621709)),
        ((0, 0, 100), (-0.0369935, 0.0369935)),
    ],
)
def test_the_interval_is_that_of_propcis(table, ends):
    new, old = outcomes_of(*table)
    found, mirrored = paired_difference(new, old), paired_difference(old == 1, list(new))
    assert found.value == pytest.approx((table[0] - table[1]) / table[2])
    assert (found.low, found.high) == pytest.approx(ends, abs=2e-7)
    assert (-mirrored.high, -mirrored.low) == pytest.approx(ends, abs=2e-7)


@pytest.mark.parametrize("level", [0.8, 0.95, 0.999])
@pytest.mark.parametrize(("b", "n"), [(0, 1), (1, 1), (7, 20), (20, 20), (0, 100_000)])
def test_where_every_pair_disagrees_it_is_wilsons(b, n, level):
    found = paired_difference(*outcomes_of(b, n - b, n), confidence_level=level)
    wilson = np.array(stats.binomtest(b, n).proportion_ci(level, "wilson"))
    assert [found.low, found.high] == pytest.approx(2 * wilson - 1, abs=1e-9)


def test_it_excludes_zero_when_mcnemars_test_rejects():
    for b, c in np.ndindex(15, 15):
        found = tango(b, c, 40)
        assert (found.low > 0 or found.high < 0) == (
            (b - c) ** 2 > stats.chi2.isf(0.05, 1) * (b + c)
        )


@pytest.mark.parametrize(
    ("n", "new", "old"), [(20, 0.3, 0.1), (50, 0.02, 0.06), (100, 0.001, 0.03), (300, 0.03, 0.03)]
)
def test_exact_coverage(n, new, old):
    found = [(tango(b, c, n), chance) for b, c, chance in likely_tables(n, new, old)]
    assert sum(chance for each, chance in found if each.low <= new - old <= each.high) > 0.94


@pytest.mark.parametrize(("disagreement", "size"), [(0.05, 4020), (0.02, 1785)])
def test_nams_sample_size(disagreement, size):
    found = paired_sample_size(margin=0.01, disagreement=disagreement, power=0.8)
    assert found == size and type(found) is int


@pytest.mark.slow
@pytest.mark.parametrize(
    ("margin", "disagreement", "difference", "power"),
    [(0.01, 0.02, 0, 0.8), (0.05, 0.1, -0.01, 0.9), (0, 0.1, 0.05, 0.8), (0.03, 0.1, 0.02, 0.8)],
)
def test_the_sample_size_has_its_exact_power(margin, disagreement, difference, power):
    n = paired_sample_size(margin, disagreement, power, difference=difference)
    tables = likely_tables(n, (disagreement + difference) / 2, (disagreement - difference) / 2)
    exact = sum(chance for b, c, chance in tables if tango(b, c, n).low > -margin)
    assert power - 0.01 <= exact <= power + 0.03  # the normal approximation errs on the safe side


def test_with_no_disagreement_the_size_is_the_first_that_will_do():
    n = paired_sample_size(0.01, 0, confidence_level=0.95)
    assert tango(0, 0, n).low > -0.01 >= tango(0, 0, n - 1).low


def test_many_groups_give_students_t_on_their_sums():
    new, old, groups = GROUPED["200 groups that are all alike"].outcomes(np.random.default_rng(1))
    means = (new.astype(int) - old).reshape(200, 5).mean(axis=1)
    low, high = stats.ttest_1samp(means, 0).confidence_interval()
    found = paired_difference(new, old, groups.astype(str))
    assert found.low <= low and high <= found.high
    assert found.high - found.low < 1.08 * (high - low)


def test_groups_of_one_are_cases():
    new, old = outcomes_of(5, 2, 30)
    assert paired_difference(new, old, range(30)) == paired_difference(new, old)


def test_groups_that_never_disagree_count_as_one_case_each():
    found = paired_difference(np.ones(5000), np.ones(5000), np.arange(5000) // 50)
    assert (found.low, found.high) == pytest.approx((-0.0369935, 0.0369935), abs=2e-7)


def test_groups_that_all_differ_alike_leave_a_width():
    found = paired_difference(np.ones(30), np.arange(30) % 3 > 0, np.arange(30) // 3)
    assert found.low < 0.1 and found.high > 0.5


def test_one_group_says_nothing():
    found = paired_difference([1, 1, 1], [0, 0, 1], ["a"] * 3)
    assert (found.low, found.high) == (-1, 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", GROUPED)
def test_coverage_with_groups(name):
    assert GROUPED[name].coverage(500, np.random.default_rng(2)) >= 0.94


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: paired_difference([0.2, 0.9], [1, 0]), "right_new must say whether"),
        (lambda: paired_difference([1, 0], [1, np.nan]), "right_old has 1 missing"),
        (lambda: paired_difference([1, 0], [1]), "differ in length"),
        (lambda: paired_difference([1, 0], [1, 1], [1]), "groups differ in length"),
        (lambda: paired_difference([], []), "empty"),
        (lambda: paired_difference([1], [1], confidence_level=95), "confidence_level"),
        (lambda: paired_sample_size(0, 0.1), "No number of cases"),
        (lambda: paired_sample_size(-0.01, 0.1), "largest loss"),
        (lambda: paired_sample_size(0.01, 5), "share of the cases"),
        (lambda: paired_sample_size(0.01, 0.1, 80), "power"),
        (lambda: paired_sample_size(0.01, 0.1, difference=0.2), "cannot differ by"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()
