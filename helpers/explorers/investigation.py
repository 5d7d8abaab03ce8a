"""The whole analysis of one file of scores, as the output of one notebook cell."""

import inspect
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from scipy.special import logit

from helpers._core.inputs import finite_number
from helpers.evaluation.auc import auc_interval
from helpers.explorers.errors import MAX_LONGEST, error_explorer
from helpers.plots.style import HYPOTHESIS_COLOURS
from helpers.plots.verdicts import plot_block_means, plot_single_decisions
from helpers.scores.classifiers import to_log_odds
from helpers.scores.files import load_scores
from helpers.scores.labelled import LabelledScores
from helpers.scores.sources import Source
from helpers.sequences.distribution import ScoreDistribution
from helpers.sequences.observations import count_mixed_groups, observations_for_a_rule
from helpers.sequences.trust import TrustVerdict, trust_verdict

# Comparing two models is the report's job, so `baseline` is not an option here.
_READING_OPTIONS = set(inspect.signature(load_scores).parameters) - {"path", "baseline"}
_BLOCKS_DRAWN, _SHORTEST_BLOCK = 150, 12


def investigate(
    file: Source,
    alpha: float = 1e-6,
    beta: float = 1e-6,
    threshold: float | None = None,
    log_odds: bool = False,
    **reading: Any,
) -> TrustVerdict | None:
    """Show a file's verdict, error explorer and figures, or one line on why it was refused.

    Unless `log_odds` is set, the verdict's rule is the one that `vanishing-errors report` gives
    for the same file and targets.

    Parameters
    ----------
    file : held-out labels and scores, in any form that `load_scores` reads.
    alpha, beta : the largest chances of a false alarm and of a miss that you would accept.
    threshold : for deciding on one case, on the file's own scale. By default it is 0.5 for
        probabilities, and 0 for other scores.
    log_odds : whether to turn probabilities into log-odds before they are averaged.
    reading : options of `load_scores`, such as `positive` or `group`.

    Returns
    -------
    The `TrustVerdict`, whose `rule` can be saved and applied, or None if the file was refused.

    >>> investigate("scores.csv", postive="ill")  # doctest: +ELLIPSIS
    The scores were not analysed. There is no option postive=. The options are alpha, beta, ...
    """
    try:
        _require_known_options(reading)
        cases = load_scores(file, **reading)
        # This refuses huge scores, before any sum of them overflows.
        ScoreDistribution([cases.scores.min(), cases.scores.max()])
        if threshold is not None:
            threshold = _checked_threshold(threshold, cases)
        if log_odds and cases.could_be_probabilities:
            cases = to_log_odds(cases)
            threshold = None if threshold is None else float(logit(threshold))
        verdict = trust_verdict(cases, alpha=alpha, beta=beta, gamma=threshold)
    except ValueError as refusal:
        print(f"The scores were not analysed. {refusal}")
        return None
    print(f"WHAT WAS READ from {cases.source or 'the table'}\n{cases}\n{_auc_text(cases, verdict)}")
    print(f"\nTHE VERDICT\n{verdict}")
    _show_explorer(cases, verdict)
    plot_single_decisions(cases, verdict.vote_gamma)
    if cases.has_order:
        _plot_order(cases)
    return verdict


def _require_known_options(reading: dict[str, Any]) -> None:
    if unknown := sorted(set(reading) - _READING_OPTIONS):
        known = ", ".join(["alpha", "beta", "threshold", "log_odds", *sorted(_READING_OPTIONS)])
        raise ValueError(f"There is no option {unknown[0]}=. The options are {known}.")


def _checked_threshold(threshold: float, cases: LabelledScores) -> float:
    threshold = finite_number(threshold, "threshold")
    if cases.could_be_probabilities and not 0 < threshold < 1:
        raise ValueError(
            "The file's scores are probabilities, so threshold must be above 0 and below 1, not "
            f"{threshold:g}."
        )
    return threshold


def _auc_text(cases: LabelledScores, verdict: TrustVerdict) -> str:
    if verdict.rows_depend:
        return "The AUC has no interval, because the rows are not independent cases."
    try:
        return str(auc_interval(cases.labels, cases.scores, groups=cases.groups, method="combined"))
    except ValueError as refusal:
        return f"The AUC has no interval. {refusal}"


def _show_explorer(cases: LabelledScores, verdict: TrustVerdict) -> None:
    if count_mixed_groups(cases):
        print("\nThere is no explorer, because some groups hold both classes.")
        return
    # A very large file is rounded a little, so that the sliders keep up.
    observations = observations_for_a_rule(cases.coarsened(), is_in_order=verdict.could_check_order)
    gamma, n = (verdict.plan.gamma, verdict.plan.n) if verdict.plan else (None, 5)
    longest = min(max(2 * n, 30), MAX_LONGEST)
    try:
        explorer = error_explorer(
            observations.test, gamma=gamma, n=min(n, longest), longest=longest, floor=1e-12
        )
    except ValueError as refusal:
        print(f"\nThere is no explorer. {refusal}")
    else:
        display(explorer)


def _plot_order(cases: LabelledScores) -> None:
    _, axes = plt.subplots(1, 2, figsize=(10, 3.2), sharey=True)
    for label, scores in enumerate([cases.scores0, cases.scores1]):
        n = min(len(scores), max(_SHORTEST_BLOCK, len(scores) // _BLOCKS_DRAWN))
        title = f"H{label}, in the order of the rows"
        plot_block_means(scores, n, title=title, colour=HYPOTHESIS_COLOURS[label], ax=axes[label])
