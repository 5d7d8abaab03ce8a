"""The LMGF, the rate, the tilt and the prefactor."""

import numpy as np

from helpers.exercises.checking import Case

EXERCISES = {
    "safe_lmgf": [
        Case(
            (np.array([0.0, 1.0, 2.0]), 1.0),
            1.308994,
            {
                "That is the log of the sum. For a mean, subtract the log of the number of "
                "scores.": 2.407606,
                "That is the mean of s·t. Take exp, then the mean, and the log last.": 1.0,
                "Dividing inside a log is subtracting outside it.": 0.802535,
            },
        ),
        Case(
            (np.array([0.0, 30.0]), 40.0),
            1199.306853,
            {"exp(s·t) overflowed. Hand s·t to logsumexp, which never forms it.": np.inf},
            rtol=1e-6,
        ),
        Case(
            (np.array([20.0, 30.0]), -50.0),
            -1000.693147,
            {"exp(s·t) rounded to 0. Hand s·t to logsumexp, which never forms it.": -np.inf},
            rtol=1e-6,
        ),
    ],
    "coin_rate": [
        Case(
            (0.1, 0.5),
            0.510826,
            {
                "That is the CLT's exponent, (γ − μ)²/2σ².": 0.888889,
                "p and γ have changed places.": 0.368064,
                "That is log(bound)/n. The rate is its negative, sγ − φ(s).": -0.510826,
                "That is the best s. Now put it into sγ − φ(s).": 2.197225,
                "Use natural logs.": 0.221849,
            },
            rtol=1e-3,
        ),
        Case((0.02, 0.3), 0.576885, rtol=1e-3),
        Case((0.5, 0.9), 0.368064, rtol=1e-3),
    ],
    "tilted_moments": [
        Case(
            (np.array([0.0, 1.0, 2.0]), 1.0),
            (1.575210, 0.424405),
            {
                "Measure the spread around the tilted mean, not the plain one.": (
                    1.575210,
                    0.755272,
                ),
                "The variance needs the weights too.": (1.575210, 0.666667),
                "That is the standard deviation. Return its square.": (1.575210, 0.651463),
                "Divide the weights by their sum, so that they are chances.": (
                    17.496394,
                    2820.247,
                ),
            },
        ),
        Case((np.array([-1.0, 3.0]), 0.0), (1.0, 4.0)),
        Case((np.array([-1.0, 3.0]), -0.5), (-0.523188, 1.679897)),
    ],
    "log_ldp_error": [
        Case(
            (10, 0.3, 0.5, 4.0),
            -5.070231,
            {
                "That is Chernoff's bound. Add the log of the prefactor.": -3.0,
                "φ″ is the variance itself: do not square it.": -5.763378,
                "The prefactor divides, so its log is subtracted.": -0.929769,
                "Return the log of the error.": 0.00628097,
            },
        ),
        Case(
            (10, 0.3, -0.5, 4.0),
            -5.070231,
            {"For β the tilt is negative: use |s|.": np.nan},
        ),
        Case(
            (1000, 2.0, 0.5, 4.0),
            -2004.372816,
            {"exp(−nI) rounded to 0. Add the logs, and never call exp.": -np.inf},
            rtol=1e-6,
        ),
    ],
}
