"""How far a tail estimate can be trusted."""

import numpy as np

from helpers.exercises.checking import Case

EXERCISES = {
    "tilt_ess": [
        Case(
            (np.log([1.0, 1.0, 2.0, 4.0]), 1.0),
            2.909091,
            {
                "1/Σw² needs weights that add up to 1.": 0.0454545,
                "Square the sum on top.": 0.363636,
                "That is upside down.": 0.34375,
            },
        ),
        Case((np.array([-3.0, 0.0, 5.0]), 0.0), 3.0),
        Case(
            (np.array([0.0, 30.0, 30.0]), 40.0),
            2.0,
            {"exp(s·t) overflowed. Subtract the largest s·t first.": np.nan},
        ),
    ],
    "doubt_factor": [
        Case(
            (20.0, 100, 10),
            50.40044,
            {
                "That is for one observation. The exponent is n·I, so n multiplies its error.": (
                    1.479938
                ),
                "That is the doubt in the exponent. Take exp of it.": 3.92,
                "That is one standard error. A 95% interval reaches 1.96 of them.": 7.389056,
                "Subtract 1/m under the root.": 80.05335,
            },
            rtol=1e-3,
        ),
        Case((50.0, 50, 30), 1.0),
        Case((100.0, 1000, 5), 2.533761, rtol=1e-3),
    ],
    "fewest_sticky_frames": [
        Case(
            (0.01, 0.5, 1e-6),
            15,
            {
                "n frames have n − 1 repeats. Add the first frame, and round up.": 14,
                "Round up to a whole number of frames.": 14.287712,
                "The first frame is already wrong with chance α₁ only: use it.": 21,
            },
        ),
        Case((0.02, 0.9, 1e-4), 52),
    ],
    "vote_guarantee": [
        Case(
            (8, 200, 4),
            0.001739916061,
            {
                "A tie goes to H1, so it is no miss. More than half must be wrong.": 0.03225739023,
                "That uses the estimate of p. Use the top of its interval.": 0.00024832,
            },
        ),
        Case((0, 100, 5), 0.0004496033324),
    ],
}
