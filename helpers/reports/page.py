"""One self-contained page on a file of scores, to hand to a reviewer."""

import base64
import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from html import escape
from importlib.metadata import version

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from scipy import stats

from helpers._core.results import format_probability
from helpers.evaluation.auc import auc_interval
from helpers.evaluation.confusion import confusion_counts, format_share
from helpers.plots.confusion import plot_confusion
from helpers.plots.report import plot_calibration, plot_errors_in_a_group, plot_promise
from helpers.plots.roc import plot_roc
from helpers.plots.style import use_style
from helpers.scores.labelled import LabelledScores
from helpers.sequences.groups import GroupedTest
from helpers.sequences.sequence import SequenceTest
from helpers.sequences.trust import TrustVerdict

_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 52em;
  margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
h1 { font-size: 1.6em } h2 { font-size: 1.2em; border-bottom: 1px solid #ccc }
p { margin: 0.4em 0 } img { width: 100% } section { break-inside: avoid }
th { text-align: left; vertical-align: top; padding-right: 1em } td { padding-bottom: 0.4em }
.rule { border-left: 5px solid #222; padding: 0.3em 1em; font-size: 1.1em }
footer { color: #555; font-size: 0.85em; margin-top: 2em }
@page { margin: 16mm } @media print { body { font-size: 10pt; margin: 0; max-width: none } }
"""


def report_page(cases: LabelledScores, verdict: TrustVerdict, alpha: float, beta: float) -> str:
    """`verdict` is that of `cases`, for the targets `alpha` and `beta`."""
    rule, *parts = verdict.parts()
    assumed = [f"It is assumed {text}" for name, text in parts if name == "Assumed"]
    rows = "".join(
        f"<tr><th>{name}</th><td>{escape(text)}</td></tr>"
        for name, text in parts
        if name != "Assumed"
    )
    targets = (
        f"H0 is the negative class, and H1 the positive. The targets are α ≤ {_chance(alpha)}, for "
        f"deciding H1 under H0, and β ≤ {_chance(beta)}, for deciding H0 under H1."
    )
    grouped = None if cases.groups is None else GroupedTest(cases)
    with rc_context():
        use_style()
        sections = {
            "The rule to use": f'{_text(targets)}<p class="rule">{escape(rule[1])}</p>'
            f"<table>{rows}</table>",
            "What was read": _text(*repr(cases).splitlines()),
            "One score": "".join(_one_score(cases, verdict, grouped)),
            "Calibration": "".join(_calibration(cases)),
            **dict(_error_curves(cases, verdict, grouped)),
            "What was assumed": _text(*assumed, *_METHOD),
        }
    title = escape(f"How good is the classifier behind {cases.source or 'these scores'}?")
    body = "\n".join(f"<section><h2>{name}</h2>{html}</section>" for name, html in sections.items())
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{_STYLE}</style></head>\n<body><h1>{title}</h1>\n{body}\n"
        f"<footer>Made by vanishing-errors {version('vanishing-errors')}.</footer></body></html>\n"
    )


_METHOD = (
    "No file can show that its scores are held out, or like tomorrow's. Dependence is looked for "
    "within named groups and in the order of the rows, and may go unseen.",
    "A rule's bounds are the errors of the worst distribution within a 95% confidence band around "
    "each class's scores. They assume nothing about the tails, and stay valid although the clip, n "
    "and γ were chosen from these scores.",
)


def _one_score(
    cases: LabelledScores, verdict: TrustVerdict, grouped: GroupedTest | None
) -> Iterator[str]:
    gamma = cases.natural_threshold
    counts = confusion_counts(cases.labels, cases.scores >= gamma)
    yield _picture(
        "The confusion matrix, and the ROC curve with a dot at the same threshold.",
        partial(plot_confusion, counts, title=f"at γ = {gamma:.4g}"),
        partial(plot_roc, cases.labels, cases.scores, threshold=gamma),
    )
    if gamma != cases.usual_threshold:
        yield _text(
            "This threshold is midway between the classes' medians, so it was not fixed beforehand."
        )
    wrong = (counts.fp, counts.fp + counts.tn), (counts.fn, counts.fn + counts.tp)
    if grouped:
        errors = grouped.errors(gamma, 1)
        ends = [(one.value, one.low, one.high) for one in (errors.h0, errors.h1)]
    else:
        ends = [(k / m, *stats.binomtest(k, m).proportion_ci()) for k, m in wrong]
    for name, (value, low, high) in zip(("False alarms, α", "Misses, β"), ends, strict=True):
        interval = f", 95% interval [{format_share(low)}, {format_share(high)}]"
        yield _text(f"{name}: {format_share(value)}{'' if verdict.rows_depend else interval}.")
    if verdict.rows_depend:
        yield _text("The rows are not independent, so no interval is given, for the AUC either.")
    elif min(m for _, m in wrong) > 1:
        auc = auc_interval(cases.labels, cases.scores, groups=cases.groups)
        method = "DeLong's" if grouped is None else "Obuchowski's"
        if auc.warnings:
            auc = auc_interval(cases.labels, cases.scores, groups=cases.groups, method="newcombe")
            method = "Newcombe's"
        yield _text(f"{auc}, by {method} method.")
    if grouped:
        yield _text("The intervals count groups, and α and β give each group the same weight.")


def _calibration(cases: LabelledScores) -> Iterator[str]:
    alt = "The share of positive cases in each tenth of the scores."
    yield _picture(alt, partial(plot_calibration, cases), height=2.6)
    prevalence = cases.labels.mean()
    if cases.could_be_probabilities:
        yield _text(
            f"{alt} Calibrated probabilities lie on the dotted line. Their Brier score is "
            f"{np.mean((cases.scores - cases.labels) ** 2):.3g}, where always saying the share of "
            f"positives, {prevalence:.1%}, would give {prevalence * (1 - prevalence):.3g}."
        )
    else:
        yield _text(
            f"{alt} These scores are not probabilities: read a score's chance off the curve."
        )
    yield _text("The rule does not need calibrated scores.")


def _error_curves(
    cases: LabelledScores, verdict: TrustVerdict, grouped: GroupedTest | None
) -> Iterator[tuple[str, str]]:
    test = grouped.across() if grouped else SequenceTest(cases.scores0, cases.scores1)
    if verdict.guarantee or verdict.plan:
        alt = "Each error against the number of observations averaged, on a log scale."
        caption = (
            "Only the rule's curve is a promise." if verdict.guarantee else "No curve is a promise."
        )
        panels = (partial(plot_promise, test, verdict, side) for side in (0, 1))
        yield "Many scores", _picture(alt, *panels) + _text(f"{alt} {caption}")
    if grouped and min(np.median(sizes) for sizes in grouped.sizes) >= 2:
        gamma = cases.natural_threshold
        alt = f"Each error of n scores in a row from one group, at γ = {gamma:.4g}."
        panels = (partial(plot_errors_in_a_group, grouped, gamma, side) for side in (0, 1))
        remarks = "Where no dot is drawn, no group erred.", *grouped.errors(gamma, 2).warnings
        yield "Many scores from one group", _picture(alt, *panels) + _text(alt, *remarks)


def _picture(alt: str, *panels: Callable[..., object], height: float = 3.3) -> str:
    figure, stream = Figure(figsize=(10, height)), io.BytesIO()
    axes: Iterable = figure.subplots(1, len(panels), squeeze=False).flat
    for draw, ax in zip(panels, axes, strict=True):
        draw(ax=ax)
    figure.savefig(stream, format="png", dpi=160)
    source = base64.b64encode(stream.getvalue()).decode()
    return f'<img alt="{escape(alt)}" src="data:image/png;base64,{source}">'


def _text(*paragraphs: str) -> str:
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)


def _chance(target: float) -> str:
    return format_probability(np.log(target))
