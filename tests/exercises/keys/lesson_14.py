from fractions import Fraction
from functools import partial
from statistics import quantiles

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression, minimize
from scipy.special import expit, logit
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss

from tests.exercises.key import Key

SCORES = np.array([-90.0, -40, -25, -10, 5, 20, 45, 80, -120, -60, -15, 10, 30, 60, 100])
LABELS = np.array([0, 0, 1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1, 1])
STAIRS = {"y_min": 0.001, "y_max": 0.999, "out_of_bounds": "clip"}


def overconfident(seed, count, m, prior=0.5):
    rng = np.random.default_rng(seed)
    labels = (rng.random(count) < prior).astype(int)
    return np.round(30 * rng.normal(1.4 * labels - 0.5)), labels, m


def losses_by_scipy(scores, labels, m):
    def loss(chances, truth):
        return -np.mean(np.log(np.where(truth == 1, chances, 1 - chances)))

    def cost(line):  # with scikit-learn's default penalty
        return m * loss(expit(line[0] * scores[:m] + line[1]), labels[:m]) + line[0] ** 2 / 2

    line = minimize(cost, [0, 0], method="Nelder-Mead", tol=1e-10).x
    knots, places, counts = np.unique(scores[:m], return_inverse=True, return_counts=True)
    steps = isotonic_regression(np.bincount(places, labels[:m]) / counts, weights=counts).x
    by_stairs = np.interp(scores[m:], knots, steps.clip(0.001, 0.999))
    return loss(expit(np.polyval(line, scores[m:])), labels[m:]), loss(by_stairs, labels[m:])


def recalibrator(
    fit=lambda m: slice(m),
    judge=lambda m: slice(m, None),
    loss=log_loss,
    state=lambda line, column: line.predict_proba(column)[:, 1],
    platt=LogisticRegression,
    stairs=STAIRS,
):
    def recalibration_losses(scores, labels, m):
        line = platt().fit(scores[fit(m), None], labels[fit(m)])
        steps = IsotonicRegression(**stairs).fit(scores[fit(m)], labels[fit(m)])
        new, truth = scores[judge(m)], labels[judge(m)]
        return loss(truth, state(line, new[:, None])), loss(truth, steps.predict(new))

    return recalibration_losses


def bayes_in_fractions(chances, old, new):
    old, new = Fraction(old), Fraction(new)
    weights = [(p * new / old, (1 - p) * (1 - new) / (1 - old)) for p in map(Fraction, chances)]
    return [positive / (positive + negative) for positive, negative in weights]


def by_odds(chances, old, new):
    odds = chances / (1 - chances) * new / (1 - new) * (1 - old) / old
    return odds / (1 + odds)


def paired_rates(seed, count, old, new, target):
    """The resamples around each end of the interval are alike, so every kind of quantile agrees."""
    rng = np.random.default_rng(seed)
    rates = np.round(
        [old, new] * np.exp(rng.normal(0, 0.1, (count, 3)) @ [[1, 1], [1, 0], [0, 1]]), 3
    )
    order, end = np.argsort(1 / rates[:, 0] - 1 / rates[:, 1], kind="stable"), count // 40
    for ranked in order, order[::-1]:
        rates[ranked[end - 2 : end + 2]] = rates[ranked[end]]
    return *rates.T, target


def saver(
    saving=lambda old, new: 1 / old - 1 / new,
    depth=lambda target: -np.log(target),
    ends=lambda saved: np.percentile(saved, [2.5, 97.5]),
):
    return lambda old, new, target: tuple(ends(depth(target) * saving(old, new)))


def saved_by_sorting(old, new, target):
    saved = sorted(np.log(target) / b - np.log(target) / a for a, b in zip(old, new, strict=True))
    return [saved[int(0.025 * len(saved))], saved[int(0.975 * len(saved))]]


def saved_without_pairs(old, new, target):
    before, after = (np.quantile(-np.log(target) / rates, [0.025, 0.975]) for rates in (old, new))
    return tuple(before - after[::-1])


def gap_by_sklearn(labels, chances, bins):
    shares, stated = calibration_curve(labels, chances, n_bins=bins)
    counts = np.histogram(chances, bins, (0, 1))[0]
    return np.average(abs(shares - stated), weights=counts[counts > 0])


def gap_by_pandas(labels, chances, bins):
    which = pd.cut(chances, np.linspace(0, 1, bins + 1), include_lowest=True)
    return pd.Series(labels - chances).groupby(which, observed=True).sum().abs().sum() / len(labels)


def gap_finder(
    place=lambda chances, bins: np.minimum(np.floor(chances * bins), bins - 1),
    gap=lambda labels, chances: abs(labels.mean() - chances.mean()),
    weight=np.sum,
    used=lambda which, bins: set(which),
):
    def calibration_gap(labels, chances, bins):
        which = place(chances, bins)
        members = [which == one for one in used(which, bins)]
        gaps = [gap(labels[inside], chances[inside]) for inside in members]
        return np.average(gaps, weights=[weight(inside) for inside in members])

    return calibration_gap


KEYS = {
    "recalibration_losses": Key(
        calls=[
            (SCORES, LABELS, 8),
            (SCORES, LABELS, 11),
            (2 * SCORES[::-1] + 70, LABELS[::-1], 6),
            (
                np.array([-80.0, 90, -20, 30, 10, -40, 50, 20]),
                np.array([0, 1, 1, 0, 1, 0, 1, 0]),
                5,
            ),
            overconfident(0, 60, 25),
            overconfident(1, 120, 90, prior=0.25),
            overconfident(2, 150, 40, prior=0.7),
        ],
        right=[
            losses_by_scipy,
            recalibrator(),
            recalibrator(
                platt=partial(LogisticRegression, C=100, solver="newton-cholesky"),
                state=lambda line, column: expit(line.decision_function(column)),
                loss=lambda labels, chances: -np.log(abs(1 - labels - chances)).mean(),
            ),
        ],
        mistakes={
            "Those are the losses on the fitted cases. Use the others.": recalibrator(judge=slice),
            "Leave the first m cases out of the losses.": recalibrator(judge=lambda m: slice(None)),
            "Fit to the first m cases only.": recalibrator(fit=lambda m: slice(None)),
            "Keep the staircase between 0.001 and 0.999.": recalibrator(
                stairs={"out_of_bounds": "clip"}
            ),
            'A score beyond the fitted ones needs out_of_bounds="clip".': recalibrator(
                stairs=STAIRS | {"out_of_bounds": "nan"}
            ),
            "LogisticRegression's predict gives decisions. Use predict_proba.": recalibrator(
                state=LogisticRegression.predict
            ),
            "Column 0 holds the probabilities of H0. Take column 1.": recalibrator(
                state=lambda line, column: line.predict_proba(column)[:, 0]
            ),
            "Those are Brier scores. Return log losses.": recalibrator(loss=brier_score_loss),
            "Return Platt's loss first.": lambda *given: recalibrator()(*given)[::-1],
        },
        near_misses=[
            recalibrator(fit=lambda m: slice(m + 1)),
            recalibrator(judge=lambda m: slice(m - 1, None)),
            recalibrator(fit=lambda m: slice(-m, None), judge=lambda m: slice(-m)),
            recalibrator(stairs=STAIRS | {"y_min": 0.01, "y_max": 0.99}),
            recalibrator(stairs=STAIRS | {"y_min": None}),
            recalibrator(stairs=STAIRS | {"y_max": None}),
            recalibrator(platt=partial(LogisticRegression, fit_intercept=False)),
            recalibrator(platt=partial(LogisticRegression, class_weight="balanced")),
            recalibrator(loss=partial(log_loss, normalize=False)),
            recalibrator(state=lambda line, column: expit(column[:, 0])),
        ],
        rtol=5e-3,
    ),
    "move_prior": Key(
        calls=[
            (np.array(chances), old, new)
            for chances, old, new in [
                ([0.2, 0.5, 0.9], 0.2, 0.6),
                ([0.9, 0.5], 0.5, 0.01),
                ([0.0, 0.75, 1.0], 0.75, 0.1),
                ([1.0, 0.3, 0.0], 0.01, 0.9),
                ([0.4, 0.7], 0.3, 0.3),
                ([0.00001, 0.9999], 0.1, 0.5),
                ([0.6, 0.05, 0.6, 0.95], 0.9, 0.002),
            ]
        ],
        right=[
            bayes_in_fractions,
            lambda chances, old, new: expit(logit(chances) - logit(old) + logit(new)),
            lambda chances, old, new: np.where(chances == 1, 1, by_odds(chances, old, new)),
        ],
        mistakes={
            "Subtract the old prior's log-odds, too.": lambda p, old, new: expit(
                logit(p) + logit(new)
            ),
            "The two priors are the wrong way round.": lambda p, old, new: bayes_in_fractions(
                p, new, old
            ),
            "The negatives' share changes too.": lambda p, old, new: expit(
                logit(p) + np.log(new / old)
            ),
            "A probability cannot exceed 1. Rescale the odds.": lambda p, old, new: p * new / old,
            "Those are log-odds. Turn them into probabilities.": (
                lambda p, old, new: logit(p) - logit(old) + logit(new)
            ),
            "A probability of 1 has infinite odds, and ∞/∞ is NaN.": by_odds,
            "Do not clip: a probability of 0 or 1 must stay as it is.": lambda p, old, new: by_odds(
                p.clip(0.001, 0.999), old, new
            ),
        },
        near_misses=[
            lambda p, old, new: p,
            lambda p, old, new: p - old + new,
            lambda p, old, new: np.minimum(p * new / old, 1),
            lambda p, old, new: expit(logit(p) - old + new),
            lambda p, old, new: expit(p - logit(old) + logit(new)),
            lambda p, old, new: expit(logit(p) - logit(old)),
            lambda p, old, new: expit(logit(p) + logit(old) + logit(new)),
            lambda p, old, new: expit(logit(p) - logit(p.mean()) + logit(new)),
            lambda p, old, new: np.nan_to_num(by_odds(p, old, new)),
        ],
    ),
    "images_saved": Key(
        calls=[
            paired_rates(0, 160, 0.5, 0.9, 1e-6),
            paired_rates(1, 160, 0.7, 0.75, 1e-6),
            paired_rates(2, 200, 0.8, 0.4, 1e-3),
            paired_rates(3, 240, 2.0, 3.5, 1e-9),
            paired_rates(4, 200, 0.1, 0.12, 0.07),
            paired_rates(5, 160, 1.5, 1.2, 1e-4),
        ],
        right=[
            saver(ends=lambda saved: quantiles(saved, n=40, method="inclusive")[::38]),
            saved_by_sorting,
            saver(
                saving=lambda old, new: (new - old) / (old * new),
                ends=partial(np.quantile, q=[0.025, 0.975], method="inverted_cdf"),
            ),
        ],
        mistakes={
            "A saving is the old number of images minus the new number.": saver(
                saving=lambda old, new: 1 / new - 1 / old
            ),
            "That is a 90% interval. Leave 2.5% on each side.": saver(
                ends=partial(np.quantile, q=[0.05, 0.95])
            ),
            "np.percentile wants 2.5 and 97.5, and np.quantile 0.025 and 0.975.": saver(
                ends=partial(np.percentile, q=[0.025, 0.975])
            ),
            "Use the natural log.": saver(depth=lambda target: -np.log10(target)),
            "Keep the pairs: subtract before you take quantiles.": saved_without_pairs,
            "That is the gain in rate. Turn each rate into a number of images.": saver(
                saving=lambda old, new: new - old, depth=lambda target: 1
            ),
        },
        near_misses=[
            saver(saving=lambda old, new: 1 / (new - old)),
            saver(saving=lambda old, new: 1 / np.sort(old) - 1 / np.sort(new)),
            saver(saving=lambda old, new: 1 / old.mean() - 1 / new),
            saver(saving=lambda old, new: abs(1 / old - 1 / new)),
            saver(depth=lambda target: np.log(1e6)),
            saver(ends=lambda saved: (saved.min(), saved.max())),
            saver(ends=lambda saved: saved.mean() + np.array([-1.96, 1.96]) * saved.std()),
            saver(ends=lambda saved: np.quantile(np.ceil(saved), [0.025, 0.975])),
            saver(ends=partial(np.quantile, q=[0.975, 0.025])),
        ],
        rtol=1e-3,
    ),
    "calibration_gap": Key(
        # No chance lies on the border of two bins, since the statement gives it to neither.
        calls=[
            (np.array(labels), np.array(chances), bins)
            for labels, chances, bins in [
                ([0, 1, 1, 1, 0], [0.1, 0.3, 0.6, 0.8, 0.9], 2),
                ([0, 0, 1, 0], [0.0, 0.15, 0.85, 1.0], 5),
                ([1, 0, 0, 1], [0.12, 0.17, 0.24, 0.93], 10),
                ([1, 0, 0, 1], [0.25, 0.25, 0.75, 0.75], 1),
                ([1, 0, 0, 1, 1, 0], [0.0, 0.3, 0.4, 0.45, 0.7, 0.95], 3),
                ([0, 1, 0, 1, 1, 0, 1], [0.55, 0.6, 0.7, 0.72, 0.8, 0.9, 0.97], 4),
                ([1, 0, 1, 0, 0, 0], [0.45, 0.1, 0.55, 0.6, 0.1, 0.2], 2),
            ]
        ],
        right=[gap_by_sklearn, gap_by_pandas, gap_finder()],
        mistakes={
            "Weight each bin by its number of cases.": gap_finder(weight=lambda inside: 1),
            "Gaps above and below the diagonal must not cancel.": (
                lambda labels, chances, bins: abs(np.mean(labels - chances))
            ),
            "A distance is never negative. Take each gap's absolute value.": (
                lambda labels, chances, bins: np.mean(labels - chances)
            ),
            "Take each bin's means first, and then the distance.": (
                lambda labels, chances, bins: np.mean(abs(labels - chances))
            ),
            "A probability of 1 belongs in the last bin.": gap_finder(
                place=lambda chances, bins: np.floor(chances * bins)
            ),
            "An empty bin has no mean. Leave it out.": gap_finder(
                used=lambda which, bins: range(bins)
            ),
        },
        near_misses=[
            gap_finder(place=lambda chances, bins: np.round(chances * bins)),
            gap_finder(place=lambda chances, bins: np.ceil(chances * bins)),
            gap_finder(place=lambda p, bins: np.argsort(np.argsort(p)) * bins // len(p)),
            gap_finder(place=lambda p, bins: np.digitize(p, np.histogram(p, bins)[1][1:-1])),
            gap_finder(gap=lambda labels, chances: (labels.mean() - chances.mean()) ** 2),
            gap_finder(gap=lambda labels, chances: abs(labels.mean() - np.median(chances))),
            lambda labels, chances, bins: gap_by_sklearn(labels, chances, 10),
            lambda labels, chances, bins: gap_by_sklearn(labels, chances, bins) * len(labels),
        ],
    ),
}
