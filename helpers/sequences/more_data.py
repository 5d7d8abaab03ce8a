"""Why a sample gives no guaranteed rule, and how much larger it would have to be to give one."""

import math
from bisect import bisect_left
from functools import cache

import numpy as np

from helpers._core.inputs import Floats
from helpers._core.messages import Argument, Message
from helpers.sequences.guarantee import chernoff_clip, confidence_bands
from helpers.sequences.plan_search import Targets
from helpers.sequences.planning import MAX_N
from helpers.sequences.sequence import SequenceTest

_SIZES = [int(float(f"{size:.2g}")) for size in np.geomspace(30, 200_000, 41)]
# The first sample that gives any rule gives one of about 100,000 observations, which is no use.
# So a rule counts if it is this short, or within this factor of what a huge sample would give.
_SHORT, _FACTOR = 200, 4
_ENOUGH_TO_COMPARE = 30  # observations of a class


def why_no_rule(test: SequenceTest, targets: Targets, unit: str) -> Message:
    """`unit` is "cases" or "groups". The fact `more` is how many further ones it would take."""
    samples = test.h0.scores, test.h1.scores
    negatives, positives = map(len, samples)
    facts = {"negatives": negatives, "positives": positives, "unit": unit}
    start = (
        "Nothing can be guaranteed from so few {unit}: {negatives:,} negative and {positives:,} "
        "positive. "
    )
    if found := _size_for_a_rule(samples, targets):
        size, n = found
        is_guess = min(negatives, positives) < _ENOUGH_TO_COMPARE
        caveat = " So small a class hides its own spread, so it may take far more." * is_guess
        return Message(
            "too few",
            start + "It would take about {more:,} more {unit}, to make at least {needed:,} of each "
            "class. If they score like these, a rule would then average up to about {n:,} of them."
            + caveat,
            more=max(size - negatives, 0) + max(size - positives, 0),
            needed=size,
            n=n,
            **facts,
        )
    if more := sum(max(_ENOUGH_TO_COMPARE - len(sample), 0) for sample in samples):
        return Message(
            "too few",
            start + "They do not show that positives score higher. It would take at least "
            "{more:,} more {unit}, to make {needed} of each class, before the size for a rule can "
            "be estimated. Check too that the right class is positive, or name it with {positive}.",
            more=more,
            needed=_ENOUGH_TO_COMPARE,
            positive=Argument("positive"),
            **facts,
        )
    return Message(
        "classes alike",
        "Nothing can be guaranteed: positives score so little above negatives, if at all, that "
        "even {size:,} such {unit} of each class would give no rule of {limit:,} observations or "
        "fewer. Relax the targets, or improve the classifier.",
        size=max(_SIZES[-1], min(negatives, positives)),
        limit=MAX_N,
        unit=unit,
    )


def _size_for_a_rule(samples: tuple[Floats, Floats], targets: Targets) -> tuple[int, int] | None:
    """The size that each class must reach to give a useful rule, and about that rule's n."""
    ordered = [np.sort(sample) for sample in samples]

    @cache
    def length(size: int) -> float:
        scores0, scores1 = (_grown(sample, size) for sample in ordered)
        return chernoff_clip(confidence_bands(scores0, scores1, 0.95), targets)[1]

    sizes = [size for size in _SIZES if size > min(map(len, samples))]
    if not sizes or length(sizes[-1]) > MAX_N:
        return None
    useful = min(max(_SHORT, _FACTOR * length(sizes[-1])), MAX_N)
    size = sizes[bisect_left(sizes, True, key=lambda size: length(size) <= useful)]
    return size, int(float(f"{math.ceil(length(size)):.2g}"))


def _grown(ordered: Floats, size: int) -> Floats:
    """A sample of at least `size` with the same empirical distribution."""
    size = max(size, len(ordered))
    return ordered[((np.arange(size) + 0.5) * len(ordered) / size).astype(int)]
