"""When each of the AUC's intervals covers too little.

`sizes` is each class's number of cases, or its effective number of groups.
"""

import numpy as np

from helpers._core.inputs import Integers
from helpers._core.messages import Message
from helpers.evaluation.newcombe import model_variance
from helpers.scores.labelled import LabelledScores

# DeLong's interval covers too little when the smaller class's size times (1 − AUC) is below this:
# about 89% at 1. The logit scale, which is used for groups, holds up further.
FEW_MISPLACED = {False: 5, True: 1}
# A class counts as the more spread when its placements have this many times the other's variance.
MORE_SPREAD = 3
# With this many times the variance of Newcombe's model, his 95% interval covers about 89%.
BEYOND_THE_MODEL = 1.5
_USE_COMBINED = ' Use method="combined".'


def delong_warnings(
    auc: float, variance: float, sizes: list[float], of_sizes: list[Message], *, grouped: bool
) -> list[Message]:
    """The last warning also names the cure."""
    warnings = list(of_sizes)
    if variance == 0:
        why = "All scores are equal" if auc == 0.5 else "The classes do not overlap"
        template = (
            "{why}, so the estimated variance is 0. New cases may differ: the interval's zero "
            "width is not certainty."
        )
        warnings.append(Message("zero variance", template, why=why))
    elif not warnings and min(sizes) * min(auc, 1 - auc) < FEW_MISPLACED[grouped]:
        template = (
            "With an AUC this near {end}, the variance rests on a few cases, and the interval "
            "tends to be too narrow."
        )
        warnings.append(Message("extreme AUC", template, end=round(auc)))
    if warnings:
        last = warnings[-1]
        warnings[-1] = Message(last.kind, last.template + _USE_COMBINED, **last.facts)
    return warnings


def newcombe_warnings(
    auc: float, variance: float, sizes: list[float], half_wins: Integers, cases: LabelledScores
) -> list[Message]:
    """Spread is measured by placements, so that it does not depend on the scores' scale."""
    assumed, rare = model_variance(auc, sizes), int(sizes[1] < sizes[0])
    wins = [half_wins[cases.labels == label] for label in (0, 1)]
    spreads = [np.var(wins[label] / len(wins[1 - label])) for label in (0, 1)]
    is_more_spread = sizes[0] != sizes[1] and spreads[rare] > MORE_SPREAD * spreads[1 - rare]
    if is_more_spread and variance > assumed:
        template = (
            "The {side} class is both the rarer and the more spread, and there Newcombe's interval "
            "tends to be too narrow."
        )
        side = "positive" if rare else "negative"
        return [Message("rare class more spread", template + _USE_COMBINED, side=side)]
    if variance > BEYOND_THE_MODEL * assumed:
        template = (
            "The AUC's estimated variance is {ratio:.2g} times what Newcombe's interval assumes, "
            "so that interval tends to be too narrow."
        )
        return [
            Message("variance beyond model", template + _USE_COMBINED, ratio=variance / assumed)
        ]
    return []


def no_overlap(cases: LabelledScores, sizes: list[float], level: float) -> Message:
    return Message(
        "no overlap",
        "The classes do not overlap, so the AUC's interval rests on a model of how they might. A "
        "kind of {unit} that makes up as much as {percent:.2g}% of the {side} class could be "
        "missing from the sample, and could be ranked quite differently.",
        unit="case" if cases.groups is None else "group",
        percent=100 * (1 - (1 - level) ** (1 / min(sizes))),
        side="positive" if sizes[1] <= sizes[0] else "negative",
    )
