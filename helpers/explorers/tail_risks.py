"""Explorers of how far a tail estimate can be trusted."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

import numpy as np
from scipy.special import softmax

from helpers._core.inputs import Floats
from helpers._core.messages import Message
from helpers._core.results import format_probability
from helpers.examples.d3f import D3F
from helpers.examples.mnist import SIDE, Bytes
from helpers.explorers.remarks import tail_warnings
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import fitted_threshold, round_steps, slider, stops
from helpers.explorers.toolkit.readout import Readout, probability
from helpers.plots.digits import in_a_row, plot_digits
from helpers.plots.pen import fill_steps
from helpers.plots.style import AMBER, GREEN, GREY, H0_COLOUR, INK, METHOD_STYLES, THRESHOLD_STYLE
from helpers.sequences.rate_bands import RateBand
from helpers.sequences.sequence import SequenceTest, error_tails
from helpers.sequences.votes import vote_bound

_LENGTH = 10


def _false_alarms(scores0: Floats) -> SequenceTest:
    """A test for α alone: its one H1 score lies far above any threshold, and costs no time."""
    return SequenceTest(scores0, [1e100])


def _cautions(test: SequenceTest, gamma: float) -> list[Message]:
    return tail_warnings(error_tails(test, gamma)[:1])


def tail_weight_explorer(images: Bytes, scores: Floats) -> Explorer:
    """The highest-scoring H0 images, and their share of the tilt's weight."""
    order, shown = np.argsort(scores)[::-1], 10
    ranked = scores[order]
    figure = new_figure(3.6)
    axes = figure.subplot_mosaic("BC\nDC", width_ratios=(3, 2), height_ratios=(3, 1))
    bar_ax, total_ax = axes["B"], axes["C"]
    form = "z.1f" if np.ptp(scores) > 5 else ".3g"
    plot_digits(images[order[:shown]], [f"{one:{form}}" for one in ranked[:shown]], ax=axes["D"])
    axes["D"].set(xlabel="the ten highest scores", aspect="auto")
    bar_ax.set(xlim=(-0.5, shown - 0.5), ylim=(0, 1), xticks=[], ylabel="share of the weight")
    total_ax.set(xscale="log", xlim=(0.9, len(scores)), ylim=(0, 1.02))
    total_ax.set(xlabel="the k highest scores", ylabel="their total weight")
    total_ax.xaxis.set_major_formatter("{x:g}")
    ranks = np.arange(1, len(scores) + 1)
    total_ax.plot(ranks, ranks / len(scores), color=GREY, linewidth=1)
    total_ax.text(len(scores), 0.03, "no tilt", color=GREY, ha="right")

    def draw(gamma: float, removed: int) -> Readout:
        kept = ranked[removed:]
        test = _false_alarms(kept)
        errors, rates = test.errors(gamma, _LENGTH), test.rates(gamma)
        bar_ax.plot(range(removed), [0.06] * removed, "x", color=INK, markersize=12)
        if gamma < test.h0.largest:
            weights = softmax(kept * (test.h0.tilt(gamma).s if rates.i0 else 0))
            bar_ax.vlines(range(removed, shown), 0, weights[: shown - removed], GREEN, linewidth=26)
            total_ax.plot(ranks[: len(kept)], np.cumsum(weights), color=GREEN)
            total_ax.axvline(rates.ess0, **THRESHOLD_STYLE)
            total_ax.text(rates.ess0 / 1.1, 0.95, "ESS", ha="right")
        line = Message(
            "tail",
            "ESS = {ess:.1f} of {scores:,} scores. I0 = {i0:.2f}, and α = {alpha} at n = {n}.",
            ess=rates.ess0,
            scores=len(kept),
            i0=rates.i0,
            alpha=probability(errors.log_alpha),
            n=_LENGTH,
        )
        return Readout([line], warnings=_cautions(test, gamma))

    return Explorer(
        figure,
        draw,
        alt="The ten highest-scoring zeros, under bars that show their weights. A curve shows that "
        "a few scores hold most of the weight.",
        gamma=fitted_threshold(scores.mean(), scores.max() + scores.std(), usual=(-8, 10)),
        removed=slider("highest removed", 0, 0, 5),
    )


def band_coverage_explorer(
    bands: Sequence[RateBand], true_rate: Callable[[Floats], Floats]
) -> Explorer:
    """Bands from many samples of one population, at the same γs, and its true error exponent."""
    gammas = bands[0].gamma
    truth = true_rate(gammas)
    lows, highs = np.array([b.low for b in bands]), np.array([b.high for b in bands])
    ess = np.median([band.ess for band in bands], axis=0)
    too_high, too_low = lows > truth, highs < truth
    coverage = 1 - np.mean(too_high | too_low, axis=0)
    figure = new_figure(3.4)
    band_ax, coverage_ax = figure.subplots(1, 2, width_ratios=(2, 1))
    shown = min(len(bands), 80)
    band_ax.set(xlim=(-1, shown), ylim=(0.5, 2), ylabel="band ÷ true exponent")
    band_ax.set_xlabel(f"the first {shown} samples (▲: the whole band is higher still)")
    band_ax.axhline(1, **THRESHOLD_STYLE)
    coverage_ax.semilogx(ess, coverage, "o-", color=H0_COLOUR)
    coverage_ax.axhline(bands[0].confidence_level, color=GREY, linewidth=1)
    coverage_ax.set(
        ylim=(min(0.3, coverage.min() - 0.02), 1), xlabel="median ESS", ylabel="coverage"
    )
    coverage_ax.xaxis.set_major_formatter("{x:g}")

    def draw(gamma: float) -> Readout:
        k = list(gammas).index(gamma)
        low, high = (np.minimum(ends[:shown, k] / truth[k], 3) for ends in (lows, highs))
        missed = (too_high | too_low)[:shown, k]
        for which, colour, width in (~missed, H0_COLOUR, 1.5), (missed, AMBER, 4):
            band_ax.vlines(np.flatnonzero(which), low[which], high[which], colour, linewidth=width)
        above = np.flatnonzero(low >= 2)
        band_ax.plot(above, np.full(above.size, 1.96), "^", color=AMBER)
        coverage_ax.plot(ess[k], coverage[k], "o", color=INK, markersize=14, fillstyle="none")
        held = Message(
            "coverage",
            "True error exponent {true_rate:.3g}, median ESS {ess:.0f}. Of {bands} bands, "
            "{coverage:.0%} hold the truth.",
            true_rate=truth[k],
            ess=ess[k],
            bands=len(bands),
            coverage=coverage[k],
        )
        misses = Message(
            "misses",
            "Bands that fail (thick, amber): {too_hopeful} too optimistic, "
            "{too_gloomy} too pessimistic.",
            too_hopeful=too_high[:, k].sum(),
            too_gloomy=too_low[:, k].sum(),
        )
        return Readout([held, misses])

    return Explorer(
        figure,
        draw,
        alt="Left: bootstrap intervals from many samples, of which most that fail lie above the "
        "true error exponent. Right: coverage falls as the effective sample size does.",
        gamma=stops("threshold γ", gammas[len(gammas) // 2], gammas),
    )


def shift_explorer(d3f: D3F, images: Bytes) -> Explorer:
    """H0's images moved by a few pixels, and what becomes of their scores at γ = 0."""
    reach = 3
    padded = np.pad(images, [(0, 0), (reach, reach), (reach, reach)])
    figure = new_figure(3.5)
    digit_ax, score_ax = figure.subplots(2, 1, height_ratios=(1, 3))
    strip = plot_digits(images[:10], ax=digit_ax).images[0]
    strip.set(animated=True, interpolation="nearest")
    digit_ax.vlines(SIDE * np.arange(1, 10) - 0.5, 0, SIDE - 1, GREY, linewidth=1, animated=True)

    def moved(right: int, down: int) -> Bytes:
        return padded[:, reach - down :, reach - right :][:, :SIDE, :SIDE]

    scores_at = cache(lambda right, down: d3f(moved(right, down)))
    extremes = [scores_at(*shift) for shift in product((-reach, 0, reach), repeat=2)]
    edges = round_steps(float(np.min(extremes, initial=0)), float(np.max(extremes, initial=0)), 80)

    def shares(scores: Floats) -> Floats:
        return np.histogram(scores, edges)[0] / len(scores)

    def row(name: str, scores: Floats) -> list[str]:
        test = _false_alarms(scores)
        errors = map(format_probability, test.errors(0, [1, _LENGTH]).log_alpha)
        return [name, f"{test.h0.mean:.1f}", f"{test.rates(0).i0:.2f}", *errors]

    before, style = scores_at(0, 0), {"color": H0_COLOUR, "alpha": 0.5, "linewidth": 0}
    score_ax.stairs(shares(before), edges, color=INK, linewidth=1.5, label="as tested")
    score_ax.fill_between([], [], label="shifted", **style)
    score_ax.axvline(0, **THRESHOLD_STYLE)
    top = 1.2 * max(shares(scores).max() for scores in extremes)
    score_ax.set(xlim=edges[[0, -1]], ylim=(0, top), xlabel="score t", ylabel="share of zeros")
    score_ax.legend(loc="upper right")
    table = [["", "μ0", "I0", "α at n = 1", f"α at n = {_LENGTH}"], row("as tested", before)]

    def draw(right: int, down: int) -> Readout:
        scores = scores_at(right, down)
        strip.set_data(in_a_row(moved(right, down)[:10]))
        fill_steps(edges, shares(scores), 0, score_ax, **style)
        lost = {"crossed": "μ0 has crossed γ: more observations now make the error more likely."}
        return Readout([], [*table, row("shifted", scores)], lost if scores.mean() > 0 else {})

    return Explorer(
        figure,
        draw,
        alt="Ten zeros moved a little off centre. The histogram of all the zeros' scores has "
        "moved towards the threshold.",
        right=slider("pixels right", 1, -reach, reach),
        down=slider("pixels down", 0, -reach, reach),
    )


def vote_explorer(test: SequenceTest) -> Explorer:
    """From the first m H0 scores: the mean's estimated α_n, and the vote's guaranteed one."""
    scores, lengths, floor = test.h0.scores, np.array([1, 5, 11, 15, 21]), 1e-30
    figure = new_figure(3.4)
    ax = figure.subplots()
    ax.set(yscale="log", xlim=(0.5, 21.5), ylim=(floor, 3), xticks=lengths)
    ax.set(xlabel="observations n", ylabel="error $α_n$")
    (bound_line,) = ax.plot([], [], "s-", color=GREEN, label="vote: guaranteed", animated=True)
    (mean_line,) = ax.plot(
        [], [], color=H0_COLOUR, label="mean: estimated", animated=True, **METHOD_STYLES["exact"]
    )
    ax.legend(loc="lower left")

    def draw(m: int, gamma: float) -> Readout:
        sample = _false_alarms(scores[:m])
        bound, errors = vote_bound(sample, gamma, lengths), sample.errors(gamma, lengths)
        bound_line.set_data(lengths, bound.alpha)
        mean_line.set_data(lengths, np.where(errors.alpha > 0, errors.alpha, np.nan))
        if not errors.alpha.any():
            ax.text(21, floor * 100, "the estimate is 0 at every n", color=H0_COLOUR, ha="right")
        vote = Message(
            "vote",
            "Wrong votes: {wrong_votes} of {m:,}, so the chance of a wrong vote is at most "
            "{highest_chance:.3g}. The vote's error exponent is at least {vote_rate:.2f}.",
            wrong_votes=np.sum(scores[:m] >= gamma),
            m=m,
            highest_chance=bound.p0,
            vote_rate=bound.i0,
        )
        mean = Message(
            "mean",
            "The mean's estimated error exponent is {mean_rate:.2f}.",
            mean_rate=sample.rates(gamma).i0,
        )
        return Readout([vote, mean], warnings=_cautions(sample, gamma))

    middle = (test.h0.mean + test.h1.mean) / 2
    reach = max(abs(test.h1.mean - test.h0.mean) / 3, test.h0.std)
    sizes = [size for size in (10, 30, 100, 300) if size < scores.size] + [scores.size]
    return Explorer(
        figure,
        draw,
        alt="On a log scale, the vote's guaranteed error falls along a straight line, less steeply "
        "than the mean's estimated error.",
        m=stops("sample size m", scores.size, sizes),
        gamma=fitted_threshold(middle - reach, middle + reach, usual=(-6, 6)),
    )
