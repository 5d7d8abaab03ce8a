"""The best of many models that only guess."""

import numpy as np
from matplotlib.ticker import PercentFormatter
from scipy import stats

from helpers._core.messages import Message
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import slider, stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.style import AMBER, GREEN, GREY, INK, PURPLE, key

MODELS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000)
SIZES = (20, 50, 100, 200, 500, 1_000)
LEVEL = 0.05
NEW_CASES = 10_000  # so many that the winner cannot be lucky a second time
_KEY: dict[str, dict] = {
    "the winner": {"marker": "*", "ls": "none", "color": PURPLE, "markersize": 17, "zorder": 5},
    "winner, on new cases": {"marker": "D", "ls": "none", "color": GREEN, "ms": 9, "zorder": 4},
    "cut-off for one test": {"ls": ":", "color": AMBER, "linewidth": 2.5},
    "Bonferroni's cut-off": {"ls": "--", "color": INK, "linewidth": 1.5},
}


def useless_models_explorer() -> Explorer:
    """Every model tosses a coin for each test case, so its true accuracy is one half."""
    figure = new_figure(3.3)
    ax = figure.subplots()
    ax.set(xscale="log", xlim=(0.85, 1_200), ylim=(0.08, 1), xlabel="model number")
    ax.set_ylabel("accuracy on the test set")
    ax.set_xticks([1, 10, 100, 1_000], ["1", "10", "100", "1,000"])
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    truth = ax.axhline(0.5, color=GREY, linewidth=1, label="true accuracy of all")
    ax.legend(handles=[truth, *key(_KEY)], loc="upper left", bbox_to_anchor=(1, 1))
    winner, retest, alone, strict = _KEY.values()

    def draw(models: int, n: int, contest: int) -> Readout:
        # More models join the same contest, so the best so far can only rise.
        rng = np.random.default_rng(contest)
        right = rng.binomial(n, 0.5, max(MODELS))[:models]
        afresh = rng.binomial(NEW_CASES, 0.5, max(MODELS)) / NEW_CASES
        best, numbers = int(right.argmax()), np.arange(1, models + 1)
        pvalues = stats.binom.sf(right - 1, n, 0.5)

        ax.plot(numbers, right / n, ".", color=GREY, markersize=6, markeredgewidth=0)
        ax.step(numbers, np.maximum.accumulate(right) / n, where="post", color=PURPLE, lw=1.5)
        ax.plot(best + 1, right[best] / n, **winner)
        ax.plot(best + 1, afresh[best], **retest)
        for style, level in (alone, LEVEL), (strict, LEVEL / models):
            ax.axhline((stats.binom.isf(level, n, 0.5) + 1) / n, **style)
        scores = Message(
            "winner",
            "The winner scores {accuracy:.1%}, with p = {pvalue:.2g}. "
            "On {new_cases:,} new cases it scores {new_accuracy:.1%}.",
            accuracy=right[best] / n,
            pvalue=pvalues[best],
            new_cases=NEW_CASES,
            new_accuracy=afresh[best],
        )
        bars = Message(
            "bars",
            "Of M = {models:,}, {pass_alone} reach the cut-off for one test (p ≤ {level}), "
            "and {pass_bonferroni} reach Bonferroni's (p ≤ {level}/{models:,}).",
            models=models,
            level=LEVEL,
            pass_alone=np.sum(pvalues <= LEVEL),
            pass_bonferroni=np.sum(pvalues <= LEVEL / models),
        )
        return Readout([scores, bars])

    return Explorer(
        figure,
        draw,
        alt="The accuracies of many guessing models scatter around 50%. The best of them clears "
        "the cut-off for one test, but not Bonferroni's, and falls back to about 50% on new cases.",
        models=stops("useless models M", 100, MODELS),
        n=stops("test cases n", 100, SIZES),
        contest=slider("contest number", 3, 1, 20),
    )
