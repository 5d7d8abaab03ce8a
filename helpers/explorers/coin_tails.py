"""Four views of one coin's tail: the LMGF, Chernoff's bound, the Legendre transform, the tilt."""

import numpy as np
from scipy import stats
from scipy.special import logsumexp

from helpers._core.inputs import Floats
from helpers._core.messages import Message
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import choice, slider
from helpers.explorers.toolkit.readout import Readout, probability
from helpers.plots.style import GREEN, GREY, H0_COLOUR, INK, METHOD_STYLES, THRESHOLD_STYLE, key
from helpers.sequences.distribution import ScoreDistribution

COIN = ScoreDistribution([0] * 9 + [1])
GAMMA = 0.5
_PLAIN = {"color": H0_COLOUR}
_TILTED = {"color": GREEN}
_CLT = {"color": GREY, **METHOD_STYLES["clt"]}


def _look_alikes() -> dict[str, tuple[Floats, Floats]]:
    """Values and chances of three scores that share the coin's mean and variance."""
    grid = COIN.mean + np.linspace(-1.8, 1.8, 25)
    bell = stats.norm.pdf(grid, COIN.mean, COIN.std)
    return {
        "coin": (COIN.values, COIN.chances),
        "bell": (grid, bell / bell.sum()),
        "mirrored coin": (2 * COIN.mean - COIN.values, COIN.chances),
    }


def lmgf_explorer() -> Explorer:
    """The terms of E exp(s·t), and the log of their sum."""
    figure = new_figure(3.4)
    terms_ax, lmgf_ax = figure.subplots(1, 2)
    terms_ax.set(xlim=(-1.1, 1.3), ylim=(0, 2.1), xlabel="score t", title="Add the green bars…")
    lmgf_ax.set(xlim=(-3, 3), ylim=(-0.4, 1.2), xlabel="s", title="…and take the log: φ(s)")
    terms_ax.legend(handles=key({"chance": _PLAIN, "chance × exp(s·t)": _TILTED}), loc="upper left")
    lmgf_ax.legend(handles=key({"φ(s)": _PLAIN, "parabola μs + σ²s²/2": _CLT}), loc="upper left")
    grid, shapes = np.linspace(-3, 3, 121), _look_alikes()

    def parabola(s: float | Floats) -> float | Floats:
        return COIN.mean * s + COIN.variance * s**2 / 2

    lmgf_ax.axhline(0, color=GREY, linewidth=0.6)
    lmgf_ax.axvline(0, ymax=0.7, color=GREY, linewidth=0.6)

    def draw(s: float, shape: str) -> Readout:
        values, chances = shapes[shape]
        terms = chances * np.exp(s * values)
        total = terms.sum()
        terms_ax.vlines(values - 0.03, 0, chances, linewidth=7, **_PLAIN)
        terms_ax.vlines(values + 0.03, 0, terms, linewidth=7, **_TILTED)
        lmgf_ax.plot(grid, logsumexp(np.outer(grid, values), b=chances, axis=1), **_PLAIN)
        lmgf_ax.plot(grid, parabola(grid), **_CLT)
        lmgf_ax.plot(s, np.log(total), "o", markersize=10, clip_on=False, **_TILTED)
        lmgf = Message(
            "LMGF",
            "The green bars add up to {total:.3f}, so φ({s:z.1f}) = {lmgf:z.3f}. "
            "The parabola gives {parabola:z.3f}.",
            total=total,
            s=s,
            lmgf=np.log(total),
            parabola=parabola(s),
        )
        moments = Message(
            "moments",
            "These scores have mean {mean:.2f} and standard deviation {std:.2f}.",
            mean=chances @ values,
            std=np.sqrt(np.cov(values, aweights=chances, ddof=0)),
        )
        return Readout([lmgf, moments])

    return Explorer(
        figure,
        draw,
        alt="Left: each score's chance, and that chance times exp(s t). Right: the LMGF, which "
        "follows a parabola near s = 0 and then rises above it.",
        s=slider("s", 2.0, -3.0, 3.0, 0.1, form=".1f"),
        shape=choice("scores", shapes),
    )


def chernoff_explorer() -> Explorer:
    """An exponential that covers the step at γ, and the bound on α_n that it gives."""
    figure = new_figure(3.4)
    cover_ax, error_ax = figure.subplots(1, 2)
    cover_ax.set(
        xlim=(-0.03, 1), ylim=(0, 3), xlabel="mean score T", title="A curve above the step…"
    )
    cover_ax.plot([-0.03, GAMMA, GAMMA, 1], [0, 0, 1, 1], color=INK, clip_on=False)
    cover_ax.text(0.98, 0.75, "1 if T ≥ γ", ha="right")
    cover_ax.legend(
        handles=key({"exp(ns(T − γ))": _TILTED, "chances of T": _PLAIN}), loc="upper left"
    )
    lengths, means = np.arange(2, 41, 2), np.linspace(0, 1, 401)
    truth = stats.binom.sf(lengths * GAMMA - 1, lengths, COIN.mean)
    error_ax.set(xlim=(0, 41), yscale="log", ylim=(1e-11, 1e3), xlabel="flips n")
    error_ax.set_title("…and its mean is a bound")
    error_ax.plot(lengths, truth, ".", **_PLAIN)
    dots = {"marker": ".", "linestyle": "none", **_PLAIN}
    error_ax.legend(handles=key({"bound": _TILTED, "true error": dots}), loc="lower left")

    def draw(s: float, n: int) -> Readout:
        exponent = s * GAMMA - COIN.lmgf(s)
        outcomes = np.arange(n + 1) / n
        chances = stats.binom.pmf(np.arange(n + 1), n, COIN.mean)
        terms, wrong = chances * np.exp(n * s * (outcomes - GAMMA)), outcomes >= GAMMA
        cover_ax.vlines(outcomes, 0, chances, linewidth=5, **_PLAIN)
        cover_ax.plot(means, np.minimum(np.exp(n * s * (means - GAMMA)), 10), **_TILTED)
        error_ax.plot([0, 41], [1, np.exp(-41 * exponent)], **_TILTED)
        error_ax.plot([n, n], [chances[wrong].sum(), terms.sum()], "o-", color=INK, linewidth=1)
        bound = Message(
            "bound",
            "Exponent sγ − φ(s) = {exponent:z.3f}. At n = {n} the bound is "
            "{bound:.2e}, and the true error is {true_error:.2e}.",
            exponent=exponent,
            n=n,
            bound=terms.sum(),
            true_error=chances[wrong].sum(),
        )
        shares = Message(
            "shares",
            "Of the bound, {left_share:.0%} comes from left of the "
            "step and {right_share:.0%} from the step onwards.",
            left_share=terms[~wrong].sum() / terms.sum(),
            right_share=terms[wrong].sum() / terms.sum(),
        )
        useless = {"useless bound": "A bound of 1 or more is true, but says nothing."}
        return Readout([bound, shares], warnings=useless if exponent <= 1e-12 else {})

    return Explorer(
        figure,
        draw,
        alt="Left: an exponential curve lies above a step at the threshold. Right: on a log "
        "scale, the bound is a straight line above the true errors.",
        s=slider("s", 0.6, 0.0, 5.0, 0.1, form=".1f"),
        n=slider("flips n", 10, 2, 40, 2),
    )


def legendre_explorer() -> Explorer:
    """The widest gap between the line sγ and φ(s), which is the rate function at γ."""
    figure = new_figure(3.6)
    gap_ax, rate_ax = figure.subplots(1, 2, sharey=True)
    grid, gammas = np.linspace(-2.5, 6.5, 91), np.linspace(0, 1, 101)
    gap_ax.set(xlim=(-2.5, 6.5), ylim=(-0.5, 4.5), xlabel="s", title="The widest gap…")
    rate_ax.set(xlim=(0, 1.12), xlabel="threshold γ", title="…is the rate function I(γ)")
    curve = COIN.lmgf(grid)
    gap_ax.plot(grid, curve, **_PLAIN)
    rate_ax.plot(gammas, COIN.rate(gammas), **_PLAIN)
    rate_ax.plot(gammas, (gammas - COIN.mean) ** 2 / (2 * COIN.variance), **_CLT)
    rate_ax.axhline(0, color=GREY, linewidth=0.6)
    line, tangent = {"color": INK, "linewidth": 1.5}, {"color": GREY, "linewidth": 1}
    gap = {"linewidth": 5, "solid_capstyle": "butt", **_TILTED}
    gap_ax.legend(
        handles=key({"φ(s)": _PLAIN, "line sγ": line, "tangent": tangent}), loc="upper left"
    )
    rate_ax.legend(handles=key({"I(γ)": _PLAIN, "the CLT's exponent": _CLT}), loc="upper left")

    def draw(gamma: float) -> Readout:
        gamma = round(gamma, 2)
        rate = COIN.rate(gamma)
        gap_ax.plot(grid, gamma * grid, **line)
        gap_ax.fill_between(
            grid, curve, np.maximum(curve, gamma * grid), alpha=0.15, linewidth=0, **_TILTED
        )
        rate_ax.plot([gamma, gamma], [0, min(rate, 10)], **gap)
        if gamma > COIN.largest:
            endless = "The gap grows without end: I is infinite. No mean can be above 1."
            return Readout({"infinite rate": endless})
        if gamma == COIN.largest:
            creeping = "The gap creeps up to I = {rate:.3f} = log 10: all flips are heads."
            return Readout([Message("all heads", creeping, rate=rate)])
        s = COIN.tilt(gamma).s
        gap_ax.plot(grid, gamma * grid - rate, **tangent)
        gap_ax.plot([s, s], [s * gamma - rate, s * gamma], **gap)
        widest = Message(
            "widest gap",
            "The gap is widest at s = {s:z.2f}, where φ has slope {slope:g}: I = {rate:.3f}.",
            s=s,
            slope=gamma,
            rate=rate,
        )
        lower = (
            "γ is below the mean, so s < 0: this is the exponent of the lower tail, T ≤ γ. "
            "The error exponent of α is 0."
        )
        return Readout([widest], warnings={"lower tail": lower} if gamma < COIN.mean - 1e-9 else {})

    return Explorer(
        figure,
        draw,
        alt="Left: a line through the origin rises above the LMGF, and a green bar marks the "
        "widest gap. Right: a bar of the same height reaches the rate function.",
        gamma=slider("threshold γ", 0.5, 0.02, 1.1, 0.02),
    )


def tilt_explorer() -> Explorer:
    """The coin reweighted by exp(s·t), and where the mean of n flips then falls."""
    figure = new_figure(3.4)
    flip_ax, mean_ax = figure.subplots(1, 2, width_ratios=(1, 3))
    flip_ax.set(xlim=(-0.6, 1.6), ylim=(0, 1), xticks=[0, 1], xlabel="score t", ylabel="chance")
    flip_ax.set_title("One flip")
    flip_ax.vlines(COIN.values - 0.17, 0, COIN.chances, linewidth=18, **_PLAIN)
    mean_ax.set(xlim=(-0.02, 1.02), ylim=(0, 0.45), xlabel="mean score T", title="n flips")
    mean_ax.axvspan(GAMMA, 1.02, color=GREY, alpha=0.12, linewidth=0)
    mean_ax.axvline(GAMMA, **THRESHOLD_STYLE)
    mean_ax.text(GAMMA + 0.02, 0.41, "error: T ≥ γ")
    mean_ax.legend(handles=key({"real coin": _PLAIN, "tilted coin": _TILTED}), loc="upper right")

    def draw(s: float, n: int) -> Readout:
        tilted = COIN.chances * np.exp(s * COIN.values - COIN.lmgf(s))
        flip_ax.vlines(COIN.values + 0.17, 0, tilted, linewidth=18, **_TILTED)
        heads, width, tails = np.arange(n + 1), min(8, 170 / n), []
        for chance, side, style in (COIN.mean, -1, _PLAIN), (tilted[1], 1, _TILTED):
            places = heads / n + side * width / 900
            mean_ax.vlines(places, 0, stats.binom.pmf(heads, n, chance), linewidth=width, **style)
            tails.append(probability(stats.binom.logsf(n * GAMMA - 1, n, chance)))
        coin = Message(
            "tilted coin", "The tilted coin shows heads with chance {heads:.3f}.", heads=tilted[1]
        )
        errors = Message(
            "tails",
            "Chance that T ≥ γ: {real_tail} with the real coin, {tilted_tail} with the tilted.",
            real_tail=tails[0],
            tilted_tail=tails[1],
        )
        return Readout([coin, errors])

    return Explorer(
        figure,
        draw,
        alt="Left: the chances of one flip, real and tilted. Right: the distribution of the mean "
        "of n flips, which the tilt moves towards the threshold.",
        s=slider("tilt s", 1.2, 0.0, 4.0, 0.1, form=".1f"),
        n=slider("flips n", 40, 10, 100, 10),
    )
