from fractions import Fraction
from functools import partial

import numpy as np
from scipy import stats
from sklearn.metrics import recall_score

from tests.exercises.key import Key
from tests.exercises.keys.lesson_04 import arrays


def flags(*lines):
    return np.array([[mark == "1" for mark in line] for line in lines])


def tails(confidence_level):
    return np.array([1 - confidence_level, 1 + confidence_level]) / 2


def interpolated(values, confidence_level):
    return tuple(np.interp(tails(confidence_level), np.linspace(0, 1, len(values)), sorted(values)))


def on_each(measure):
    return lambda labels, decisions, resamples: [
        measure(labels[rows], decisions[rows]) for rows in resamples
    ]


def patients_scans(seed, count, shape, confidence_level, limit):
    """Rows in no order. Hard patients have more scans, so that scans and patients weigh apart."""
    rng = np.random.default_rng(seed)
    chances = rng.beta(*shape, size=count)
    scans = rng.integers(3, 7, size=count) + (6 * chances).astype(int)
    patients = rng.permutation(np.repeat(np.arange(count), scans))
    wrong = rng.random(len(patients)) < chances[patients]
    return wrong, patients, confidence_level, limit, np.random.default_rng(seed)


def pooled(times, errors, scans):
    return times @ errors / (times @ scans)


def by_counts(wrong, patients, confidence_level, limit, rng, *, measure=pooled, share=1, end=1):
    scans, errors = np.bincount(patients), np.bincount(patients, wrong)
    times = rng.multinomial(int(share * len(scans)), np.full(len(scans), 1 / len(scans)), 20_000)
    ends = [*np.quantile(measure(times, errors, scans), tails(confidence_level)), wrong.mean()]
    return *ends[:2], ends[end] <= limit


def by_rows(wrong, patients, confidence_level, limit, rng):
    own = [wrong[patients == patient] for patient in np.unique(patients)]
    values = sorted(
        np.concatenate([own[k] for k in drawn]).mean()
        for drawn in rng.choice(len(own), (2000, len(own)))
    )
    cut = int(1000 * (1 - confidence_level))
    return [values[cut], values[-1 - cut], int(values[-1 - cut] < limit)]


def by_scipy(wrong, patients, confidence_level, limit, rng, *, method="percentile"):
    low, high = stats.bootstrap(
        (np.bincount(patients, wrong), np.bincount(patients)),
        lambda errors, scans, axis: errors.sum(axis) / scans.sum(axis),
        paired=True,
        n_resamples=2000,
        confidence_level=confidence_level,
        method=method,
        rng=rng,
    ).confidence_interval
    return low, high, not high > limit


def at_confidence(change):
    return lambda wrong, patients, confidence_level, *rest: by_counts(
        wrong, patients, change(confidence_level), *rest
    )


def row_errors(wrong, out):
    return (wrong & out).sum(0) / out.sum(0)


def combined(centre):
    return lambda own, lows, highs, estimate: tuple(
        estimate + centre(ends - own) for ends in (lows, highs)
    )


KEYS = {
    "percentile_interval": Key(
        calls=arrays(
            (np.arange(101.0), 0.9),
            ([16.0, 0, 4, 1, 9], 0.5),
            ([0.25] * 5, 0.95),
            ([3.0, -8, 0, -1, 20, -2, 5, 1, 1, 2, 4], 0.8),
            ([0.9, 0.7, 0.95, 0.99, 0.85, 0.97], 0.6),
            (np.arange(40.0, -1, -1) ** 2, 0.95),
        ),
        right=[
            interpolated,
            lambda values, share: np.percentile(values, [50 - 50 * share, 50 + 50 * share]),
            lambda values, share: [
                sorted(values)[round(tail * (len(values) - 1))] for tail in tails(share)
            ],
        ],
        mistakes={
            "That cuts 1 - level from each side. Cut half of it from each.": (
                lambda values, share: tuple(np.quantile(values, [1 - share, share]))
            ),
            "That is the 95% interval. Use the confidence level that is given.": (
                lambda values, share: interpolated(values, 0.95)
            ),
            "np.percentile wants percentages. For shares, use np.quantile.": (
                lambda values, share: tuple(np.percentile(values, tails(share)))
            ),
            "The lower end comes first.": lambda values, share: interpolated(values, share)[::-1],
        },
        near_misses=[
            lambda values, share: (values.min(), values.max()),
            lambda values, share: values.mean() + stats.norm.ppf(tails(share)) * values.std(),
            lambda values, share: values.min() + tails(share) * np.ptp(values),
            lambda values, share: interpolated(values, 1 - share),
            lambda values, share: interpolated(np.unique(values), share),
            lambda values, share: np.quantile(values, [(1 - share) / 2, share]),
            lambda values, share: values[np.round(tails(share) * (len(values) - 1)).astype(int)],
        ],
    ),
    "resampled_recalls": Key(
        calls=[
            (*flags(labels, decisions), np.array([list(map(int, rows)) for rows in resamples]))
            for labels, decisions, *resamples in [
                ("11100", "10011", "00133", "01224", "03344"),
                ("101", "101", "011", "220"),
                ("0110", "1001", "0123", "1100"),
                ("1111", "1010", "0002", "1330", "3210"),
                ("010101", "011001", "135024", "331000", "555312"),
                ("1100", "0110", "1012"),
            ]
        ],
        right=[
            on_each(recall_score),
            on_each(lambda labels, called: Fraction(int(called[labels].sum()), int(labels.sum()))),
            lambda labels, called, rows: 1 - (labels > called)[rows].sum(1) / labels[rows].sum(1),
        ],
        mistakes={
            "That is the precision. Recall divides by the positives, TP + FN.": on_each(
                lambda labels, called: np.sum(labels & called) / called.sum()
            ),
            "Count the positives in each resample, not in the test set.": (
                lambda labels, called, rows: (labels & called)[rows].sum(1) / labels.sum()
            ),
            "Pick the labels and the decisions with the same rows.": (
                lambda labels, called, rows: (labels & called[rows]).sum(1) / labels.sum()
            ),
            "A row that is drawn twice counts twice.": lambda labels, called, rows: on_each(
                recall_score
            )(labels, called, map(np.unique, rows)),
            "That is the recall on the test set itself. Index with the rows.": (
                lambda labels, called, rows: [called[labels].mean()] * len(rows)
            ),
        },
        near_misses=[
            on_each(lambda labels, called: np.mean(labels == called)),
            on_each(lambda labels, called: np.mean(labels & called)),
            on_each(lambda labels, called: called.sum() / labels.sum()),
            on_each(lambda labels, called: 1 - called[labels].mean()),
            lambda *given: sorted(on_each(recall_score)(*given)),
            lambda *given: np.mean(on_each(recall_score)(*given)),
        ],
    ),
    "patient_bootstrap": Key(
        calls=[
            patients_scans(0, 20, (0.3, 1), 0.8, 0.3),
            patients_scans(1, 30, (0.3, 1), 0.95, 0.6),
            patients_scans(2, 16, (0.3, 0.5), 0.5, 0.2),
            patients_scans(3, 30, (0.2, 2), 0.9, 0.35),
            patients_scans(4, 30, (0.3, 1.5), 0.95, 0.25),
            patients_scans(5, 20, (0.2, 0.6), 0.6, 0.55),
        ],
        right=[by_counts, by_rows, by_scipy],
        mistakes={
            "That resamples single scans. Draw whole patients.": lambda wrong, patients, *rest: (
                by_counts(wrong, np.arange(len(wrong)), *rest)
            ),
            "That averages the patients' own errors. Divide all the errors by all the scans.": (
                partial(
                    by_counts, measure=lambda times, errors, n: pooled(times, errors / n, n / n)
                )
            ),
            "A patient who is drawn twice counts twice.": partial(
                by_counts, measure=lambda times, *counts: pooled(times > 0, *counts)
            ),
            "Divide by the resample's own number of scans.": partial(
                by_counts, measure=lambda times, errors, scans: times @ errors / scans.sum()
            ),
            "Use the confidence level that is given.": at_confidence(lambda given: 0.95),
            "Cut half of 1 - confidence_level from each side.": at_confidence(
                lambda given: 2 * given - 1
            ),
            "Decide on the interval's upper end, not on the estimate.": partial(by_counts, end=2),
            "Every resample is the test set itself. Draw with replacement.": partial(
                by_counts, measure=lambda times, *counts: pooled(np.ones_like(times), *counts)
            ),
        },
        near_misses=[
            partial(by_counts, share=0.5),
            partial(by_counts, share=2),
            partial(by_counts, end=0),
            partial(by_counts, measure=lambda *given: 1 - pooled(*given)),
            at_confidence(lambda given: (1 + given) / 2),
            lambda wrong, patients, *rest: by_counts(wrong, np.sort(patients) // 3, *rest),
        ],
        rtol=0.0,
        atol=0.02,
        harmless=["high <= limit -> high < limit"],
    ),
    "out_of_bag_average": Key(
        calls=[
            (flags(*wrong.split()), flags(*out.split()))
            for wrong, out in [
                ("100 011 000 100", "110 100 101 100"),
                ("100 110", "110 010"),
                ("11 11", "10 01"),
                ("01 10", "10 01"),
                ("1010 0011 1001", "1100 1010 1110"),
                ("10110 01100 11010", "10011 01010 11000"),
            ]
        ],
        right=[
            lambda wrong, out: np.ma.array(wrong, mask=~out).mean(0).mean(),
            lambda wrong, out: np.nanmean(row_errors(wrong, out)),
            lambda wrong, out: np.mean(
                [row[tests].mean() for row, tests in zip(wrong.T, out.T, strict=True) if any(tests)]
            ),
        ],
        mistakes={
            "Count a mistake only where the row was out of bag.": lambda wrong, out: np.mean(
                (wrong.sum(0) / out.sum(0))[out.any(0)]
            ),
            "That is the mean over resamples. Find each row's error, and average those.": (
                lambda wrong, out: row_errors(wrong.T, out.T).mean()
            ),
            "That pools all the decisions. Find each row's error first, and average those.": (
                lambda wrong, out: wrong[out].mean()
            ),
            "A row that was never out of bag has no error of its own: leave it out of the mean.": (
                lambda wrong, out: row_errors(wrong, out).mean()
            ),
            "Leave out a row that was never out of bag. Do not count its error as 0.": (
                lambda wrong, out: np.nan_to_num(row_errors(wrong, out)).mean()
            ),
        },
        near_misses=[
            lambda wrong, out: wrong.mean(),
            lambda wrong, out: (wrong & out).mean(),
            lambda wrong, out: np.nanmedian(row_errors(wrong, out)),
            lambda wrong, out: np.nanmean(row_errors(wrong, ~out)),
            lambda wrong, out: np.nanmean(row_errors(wrong, out) >= 0.5),
            lambda wrong, out: np.nanmean(row_errors(~wrong, out)),
        ],
    ),
    "combine_subsets": Key(
        calls=arrays(
            ([0.10, 0.16], [0.09, 0.13], [0.12, 0.20], 0.11),
            ([0.0, 0, 0], [-1.0, -1, -4], [1.0, 2, 6], 5.0),
            ([0.5], [0.4], [0.8], 0.3),
            ([-2.0, 1, 7], [-3.0, -4, 6], [0.0, 2, 13], -1.0),
            ([0.9, 0.8, 0.95, 0.7], [0.85, 0.78, 0.8, 0.69], [0.91, 0.85, 0.96, 0.72], 0.86),
            ([1.0, 3], [1.0, 2], [1.0, 5], 2.0),
        ),
        right=[
            lambda own, lows, highs, estimate: tuple(
                ends.mean() - own.mean() + estimate for ends in (lows, highs)
            ),
            lambda own, lows, highs, estimate: (np.array([lows, highs]) - own + estimate).mean(1),
            lambda own, lows, highs, estimate: [
                estimate - sum(own - lows) / len(own),
                estimate + sum(highs - own) / len(own),
            ],
        ],
        mistakes={
            "That averages the ends where they fall. Re-centre them first.": (
                lambda own, lows, highs, estimate: (lows.mean(), highs.mean())
            ),
            "Those are the offsets. Add the estimate from all the rows.": (
                lambda own, lows, highs, estimate: combined(np.mean)(own, lows, highs, 0)
            ),
            "That mirrors the interval. Add each offset, with its sign.": (
                lambda *given: combined(lambda offsets: -offsets.mean())(*given)[::-1]
            ),
        },
        near_misses=[
            combined(np.median),
            combined(np.sum),
            combined(lambda offsets: abs(offsets).mean()),
            combined(lambda offsets: offsets[0]),
            lambda own, lows, highs, estimate: (lows.min(), highs.max()),
            lambda own, lows, highs, estimate: estimate + np.mean(highs - lows) * np.r_[-0.5, 0.5],
        ],
    ),
}
