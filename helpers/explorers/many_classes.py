"""A sequence of one digit: which rivals cause its errors, and how tight the union bound is."""

import numpy as np

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Message
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import slider, stops
from helpers.explorers.toolkit.readout import Readout, probability
from helpers.plots.style import GREEN, GREY, INK, METHOD_STYLES, PURPLE, key

FLOOR = 1e-8
FEWEST_ERRORS = 10  # a smaller count is too noisy to draw
STYLES = {
    "sum (union bound)": {"color": PURPLE, **METHOD_STYLES["exact"]},
    "counted": {"color": INK, **METHOD_STYLES["empirical"]},
    "largest pairwise error": {"color": GREEN, **METHOD_STYLES["exact"]},
}


def rival_explorer(ns: Integers, pairwise: Floats, counts: Integers, runs: int) -> Explorer:
    """Each rival's share of the union bound, and both bounds against n.

    Parameters
    ----------
    ns : the lengths of a sequence, in increasing order.
    pairwise : at [k, j, i], the chance that digit j beats the true digit k in a sequence of
        ns[i] images. It is 0 where j is k.
    counts : at [k, i], how many simulated sequences of ns[i] images of digit k were misread.
    runs : how many sequences were simulated for each count.
    """
    digits, lengths = np.arange(len(pairwise)), ns.tolist()
    largest, total = pairwise.max(axis=1), pairwise.sum(axis=1)
    figure = new_figure(3.4)
    bars, curves = figure.subplots(1, 2, width_ratios=(2, 3))
    bars.set(xlim=(-0.6, digits[-1] + 0.6), ylim=(0, 1), xticks=digits)
    bars.set(xlabel="rival", ylabel="share of the sum")
    curves.set(xlim=(0, ns[-1] + 1), ylim=(FLOOR, 1), yscale="log", xticks=ns)
    curves.set(xlabel="images in the sequence, n", ylabel="error")
    curves.legend(handles=key(STYLES), loc="upper right", borderaxespad=0)

    def draw(digit: int, n: int) -> Readout:
        at = lengths.index(n)
        low, high, count = largest[digit, at], total[digit, at], counts[digit, at]
        seen = np.where(counts[digit] >= FEWEST_ERRORS, counts[digit] / runs, np.nan)
        for values, style in zip(
            (total[digit], seen, largest[digit]), STYLES.values(), strict=True
        ):
            curves.plot(ns, values, **style)
        curves.vlines(n, FLOOR, max(high, 1e-3), color=GREY, linewidth=1)  # clear of the legend
        ending = ", or {error:.2g}." if count >= FEWEST_ERRORS else ", too few to draw."
        counted = Message(
            "counted",
            "Counted: {wrong_runs:,} of {runs:,} sequences were misread" + ending,
            wrong_runs=count,
            runs=runs,
            error=count / runs,
        )
        if high == 0:
            ran_out = Message(
                "data ran out",
                "The data ran out: no rival wins in this sample, but one may on new images.",
            )
            return Readout([counted], warnings=[ran_out])
        rival = pairwise[digit, :, at].argmax()
        colours = np.where(digits == rival, GREEN, GREY).tolist()
        bars.vlines(digits, 0, pairwise[digit, :, at] / high, colors=colours, linewidth=18)
        bounds = Message(
            "bounds",
            "The strongest rival is {rival}. The error lies between {low} and {high}, "
            "a factor of {factor:.2f}.",
            rival=rival,
            low=probability(np.log(low)),
            high=probability(np.log(high)),
            factor=high / low,
        )
        return Readout([bounds, counted])

    return Explorer(
        figure,
        draw,
        alt="Bars show each rival's share of the union bound. Beside them, counted errors follow "
        "two falling bounds, which draw together as the sequence grows.",
        digit=slider("true digit", len(digits) // 2, 0, len(digits) - 1),
        n=stops("images n", lengths[0], lengths),
    )
