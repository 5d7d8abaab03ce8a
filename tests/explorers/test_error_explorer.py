"""The error explorer's counts, scale and notes. Lesson 10's companion holds its opening picture."""

import itertools
import math
import re

import numpy as np
import pytest
from scipy import stats

from helpers import SequenceTest
from helpers.explorers.error_picture import CURVES
from helpers.explorers.error_survey import RESAMPLED, ErrorSurvey
from helpers.explorers.errors import error_explorer, error_readout
from helpers.sequences.sampled_means import count_in_tails
from helpers.sequences.sequence import error_tails
from tests.explorers.error_panels import drawn

COINS = SequenceTest([0] * 8 + [1] * 2, [0] * 3 + [1] * 7)
pytestmark = pytest.mark.slow


def test_counts_at_many_thresholds_give_ties_to_h1():
    tenths, gammas = SequenceTest([0.1] * 8 + [0.3] * 2, [0.1] * 3 + [0.3] * 7), [0.1, 0.2, 0.3]
    n = np.arange(1, 7)[:, None]
    heads = np.ceil(n * [0, 0.5, 1])
    chances = stats.binom.sf(heads - 1, n, 0.2), stats.binom.cdf(heads - 1, n, 0.7)
    for side, chance in enumerate(chances):
        counts = count_in_tails(
            [error_tails(tenths, one)[side] for one in gammas], 6, 25_001, rng=0
        )
        assert np.all(abs(counts - 25_001 * chance) <= 4 * np.sqrt(25_001 * chance * (1 - chance)))


@pytest.mark.parametrize(("given", "menu"), [(1e-20, [1e-20, 1e-8]), (3e-7, [3e-7, 1e-8, 1e-20])])
def test_every_floor_shows_the_same_errors(given, menu):
    explorer = error_explorer(COINS, gamma=0.44, n=10, longest=10, floor=given)
    assert [*map(float, explorer.controls["floor"].options)] == menu
    assert float(explorer.values["floor"]) == given
    for floor in explorer.controls["floor"].options:
        panel, truth = drawn(explorer.set(floor=floor), 0), math.log10(stats.binom.sf(4, 10, 0.2))
        assert panel["exact"][10] == pytest.approx(truth)
        assert panel["chosen"] == {10: pytest.approx(truth, abs=0.03)}
        (scale,) = [
            one for ax in explorer.figure.axes for one in ax.collections if one.get_visible()
        ]
        powers = scale.get_offsets()[:, 1] * math.log10(float(floor))
        assert np.allclose(powers, np.round(powers)) and len(powers) >= 4


def test_any_chosen_n_has_its_own_point():
    explorer = error_explorer(COINS, gamma=0.44, longest=100, trials=1000)
    for sampling, n in itertools.product([RESAMPLED, "importance sampling"], [1, 37, 98]):
        panels = [drawn(explorer.set(sampling=sampling, n=n), side) for side in (0, 1)]
        assert [list(panel["chosen"]) for panel in panels] == [[n], [n]]


@pytest.mark.parametrize("trials", [0, 0.5, 10**9])
def test_trials_are_checked(trials):
    with pytest.raises(ValueError, match="trials"):
        error_explorer(COINS, trials=trials)


@pytest.mark.parametrize("kind", ["digits", "votes"])
def test_notes_agree_with_the_table(kind, held_out_scores):
    test = COINS if kind == "votes" else SequenceTest(*held_out_scores)
    h0, h1, steps = test.h0, test.h1, np.array([-0.04, 0, 0.04, 0.3])
    marks = [h0.mean + h0.std * steps, h1.mean - h1.std * steps]
    marks += [h0.largest - h0.std * steps, h1.smallest + h1.std * steps, [(h0.mean + h1.mean) / 2]]
    survey, met = ErrorSurvey(test, 12, np.unique(np.concatenate(marks)), 1000), set()
    for gamma, n in itertools.product(survey.gammas, [1, 2, 3, 12]):
        readout = error_readout(survey, gamma, n, RESAMPLED, ["empirical", *CURVES])
        words = " ".join([*readout.lines, *readout.warnings])
        assert not re.search("pole|ldp|clt|overstates|understates", words)
        assert set(re.findall(r"n = (\d+)", words)) <= {str(n)}
        for error, exponent in ("α", "i0"), ("β", "i1"):
            value, gap = readout.cell("LDP", error), readout.cell("LDP", f"{error} against exact")
            shown = {
                f"LDP does not apply to {error}": value == "does not apply",
                f"{error} does not vanish": readout.printed[exponent] == "0",
                f"data ran out for {error}": readout.cell("exact", error) == "0",
            }
            assert {note: note in readout.named for note in shown} == shown, readout
            # The names of these notes are given apart from their words, so the two must agree.
            phrases = f"apply to {error}", f"{error} does not vanish", f"{error} = 0 holds"
            assert [phrase in words for phrase in phrases] == [*shown.values()], readout
            if f"LDP unreliable for {error}" in readout.named:
                assert "too" in gap or abs(int(gap.rstrip("%"))) >= 9, readout
                met.add("unreliable")
            met |= {note for note in shown if shown[note]}
        assert "LDP" not in " ".join(error_readout(survey, gamma, n, RESAMPLED, ["clt"]).lines)
    assert len(met) == 7


def test_a_note_names_the_end_that_gamma_is_near(held_out_scores):
    test = SequenceTest(*held_out_scores)
    assert "too near μ0" in str(test.errors(test.h0.mean + 1.5, 1, "ldp"))
    assert "too near the largest H0 score" in str(test.errors(test.h0.largest - 0.01, 1, "ldp"))


@pytest.mark.parametrize("gamma", [-1, 0.44, 0.99, 1, 2])
def test_the_readout_keeps_every_note_and_warning_of_the_exact_errors(gamma):
    survey, exact = ErrorSurvey(COINS, 5, np.array([gamma]), 100), COINS.errors(gamma, 5)
    readout = error_readout(survey, gamma, 5, RESAMPLED, ["exact"])
    assert readout.warnings == list(exact.warnings)
    assert readout.lines == [readout.named["exponents"], *exact.notes]


@pytest.mark.parametrize("gamma", [0.4003, 0.3997, 0.1 + 0.2, 1 / 3])
def test_it_opens_exactly_on_the_given_threshold(gamma):
    """Just above 0.4 a false alarm needs five heads in ten, and just below it needs four."""
    explorer = error_explorer(COINS, gamma=gamma, n=10, longest=10)
    labels = [label for label, _ in explorer.controls["gamma"].options]
    assert explorer.values["gamma"] == gamma and len(set(labels)) == len(labels)
    truth = stats.binom.sf(math.ceil(10 * gamma - 1e-9) - 1, 10, 0.2)
    assert float(explorer.readout.cell("exact", "α")) == pytest.approx(truth, rel=0.01)
    assert drawn(explorer, 0)["chosen"] == {10: pytest.approx(math.log10(truth), abs=0.03)}
