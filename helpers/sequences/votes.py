"""The vote test, whose errors can be bounded at every n from two counts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats
from scipy.special import rel_entr

from helpers._core.inputs import Floats, Integers, open_probability, whole_numbers
from helpers._core.results import ErrorPair, Numbers, format_bound
from helpers.sequences._tails.tail import SampleTail, reaches_zero
from helpers.sequences.printed_bounds import bounds_table, rounded_down
from helpers.sequences.printing import in_full
from helpers.sequences.sequence import MAX_N, SequenceTest, error_tails
from helpers.sequences.simulation import clopper_pearson

_SMALLEST_SAFE_TAIL = 1e-200


@dataclass(frozen=True, eq=False)
class VoteBound(ErrorPair):
    """Upper bounds on a majority vote's α_n and β_n.

    `p0` and `p1` bound the chance of one wrong vote, and `i0` and `i1` are lower bounds on the
    error exponents that follow from them.

    >>> round(vote_bound(SequenceTest([0] * 100, [1] * 100), 0.5, n=11).p0, 4)
    0.0362
    """

    gamma: float
    n: Numbers
    confidence_level: float
    p0: float
    p1: float
    i0: float
    i1: float
    log_alpha: Numbers
    log_beta: Numbers

    def __str__(self) -> str:
        lines = [
            f"Majority vote at γ = {in_full(self.gamma)}, with {100 * self.confidence_level:g}% "
            "confidence in all bounds together",
            bounds_table(self.n, self),
        ]
        for k, (chance, rate) in enumerate([(self.p0, self.i0), (self.p1, self.i1)]):
            exponent = f"error exponent at least {rounded_down(rate)}"
            outcome = exponent if rate else "the error need not vanish"
            lines.append(
                f"H{k}: a vote is wrong with chance at most {format_bound(chance)}; {outcome}"
            )
        return "\n".join(lines)


def vote_bound(
    test: SequenceTest, gamma: float, n: ArrayLike, *, confidence_level: float = 0.95
) -> VoteBound:
    """Each score of γ or more votes for H1, which wins with half of the n votes or more.

    The bounds hold for new data if the scores are held out, γ was chosen without them, and all
    observations are independent draws from the same population.

    Parameters
    ----------
    test, gamma : the scores, and the threshold of each vote.
    n : the number of votes, or an array of such numbers.
    confidence_level : the share of samples for which all the bounds hold together.

    >>> bound = vote_bound(SequenceTest([0] * 100, [1] * 100), 0.5, n=11)
    >>> print(f"{bound.alpha:.1e}")
    8.9e-07
    """
    ns = whole_numbers(n, "n", most=MAX_N)
    level = open_probability(confidence_level, "confidence_level")
    tails = error_tails(test, gamma)
    p0, p1 = (_chance_at_most(tail, level) for tail in tails)
    log_alpha, log_beta = _log_at_least((ns + 1) // 2, ns, p0), _log_at_least(ns // 2 + 1, ns, p1)
    return VoteBound(
        tails[0].gamma, ns[()], level, p0, p1, _rate(p0), _rate(p1), log_alpha, log_beta
    )


def _chance_at_most(tail: SampleTail, level: float) -> float:
    """The upper end of a two-sided interval, so that each class takes half of the risk."""
    scores = tail.distribution
    wrong = scores.counts[reaches_zero(tail.offsets, 0.0, tail.inclusive)].sum()
    return float(clopper_pearson(wrong, scores.scores.size, level)[1])


def _rate(chance: float) -> float:
    return float(rel_entr(0.5, [chance, 1 - chance]).sum()) if chance < 0.5 else 0.0


def _log_at_least(needed: Integers, n: Integers, chance: float) -> Floats:
    """log P[Binomial(n, chance) ≥ needed], also where scipy's `logsf` rounds to −inf."""
    needed, lengths = np.ravel(needed), np.ravel(n)
    tails = stats.binom.sf(needed - 1, lengths, chance)
    logs = np.log(np.maximum(tails, _SMALLEST_SAFE_TAIL))
    if (deep := tails < _SMALLEST_SAFE_TAIL).any():
        # This far out, each term is a small enough share of the last for a short sum.
        count, lengths = needed[deep], lengths[deep]
        first = stats.binom.logpmf(count, lengths, chance)
        term, total = np.ones(first.shape), np.ones(first.shape)
        while term.max() > 1e-17:
            term *= (lengths - count) / (count + 1) * chance / (1 - chance)
            total += term
            count += 1
        logs[deep] = first + np.log(total)
    return logs.reshape(np.shape(n))[()]
