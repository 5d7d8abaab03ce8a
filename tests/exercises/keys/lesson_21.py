import numpy as np
from scipy import optimize

from helpers import corrected_proportion
from tests.exercises.key import Key


def by_search(judged, sensitivity, specificity):
    def gap(accuracy):
        return accuracy * sensitivity + (1 - accuracy) * (1 - specificity) - judged

    return np.clip(optimize.brentq(gap, -5, 5), 0, 1)


def inverted(judged, sensitivity, specificity):
    return (judged + specificity - 1) / (sensitivity + specificity - 1)


def clipped(formula):
    return lambda *given: np.clip(formula(*given), 0, 1)


def marked(seed, accuracy, judge_error, checked=50, cases=120):
    """A model's answers, a judge's verdicts, the checked places, and the true labels there."""
    rng = np.random.default_rng(seed)
    labels = rng.random(cases) < 0.5
    answers = labels ^ (rng.random(cases) > accuracy)
    verdicts = labels ^ (rng.random(cases) < judge_error)
    places = rng.choice(cases, checked, replace=False)
    return answers, verdicts, places, labels[places]


def by_interval(result, target):
    if result.high < target:
        return "reject"
    return "undecided" if result.low < target else "accept"


def audit(
    judged=np.equal,
    right=np.equal,
    unchecked=lambda passed: np.nan,
    decide=by_interval,
    level=0.95,
    ends=("low", "high"),
):
    def run(answers, verdicts, checked, labels, target):
        passed = judged(answers, verdicts)
        truth = np.zeros(len(passed)) + unchecked(passed)
        truth[checked] = right(answers[checked], labels)
        result = corrected_proportion(passed, truth, confidence_level=level)
        return *(getattr(result, end) for end in ends), decide(result, target)

    return run


def audit_by_lookup(answers, verdicts, checked, labels, target):
    known = dict(zip(checked, labels, strict=True))
    truth = [answer == known[k] if k in known else None for k, answer in enumerate(answers)]
    result = corrected_proportion(~(answers ^ verdicts), truth)
    return result.low, result.high, by_interval(result, target)


def graded(seed, accuracy, judge_error):
    answers, verdicts, checked, labels = marked(seed, accuracy, judge_error, 23, 70)
    return answers == verdicts, checked, answers[checked] == labels


def powered(formula):
    """`formula` takes the shares passed of all cases and of the checked, and the share right."""
    return lambda passed, checked, right, weight: formula(
        passed.mean(), passed[checked].mean(), right.mean(), weight
    )


def by_residuals(passed, checked, right, weight):
    return np.mean(weight * passed) + np.mean(right - weight * passed[checked])


def against_the_unchecked(passed, checked, right, weight):
    return right.mean() + weight * (np.delete(passed, checked).mean() - passed[checked].mean())


KEYS = {
    "rogan_gladen": Key(
        calls=[
            (0.74, 0.9, 0.9),
            (0.85, 0.95, 0.6),
            (0.5, 0.8, 0.97),
            (0.96, 0.93, 0.7),
            (0.1, 0.99, 0.8),
            (0.62, 1.0, 0.45),
        ],
        right=[by_search, clipped(inverted), lambda q, se, sp: np.interp(q, [1 - sp, se], [0, 1])],
        mistakes={
            "An accuracy lies between 0 and 1. Clip your answer to that range.": inverted,
            "You swapped the sensitivity and the specificity.": clipped(
                lambda q, se, sp: inverted(q, sp, se)
            ),
            "You computed what the judge would report. Solve that formula for θ.": (
                lambda q, se, sp: q * se + (1 - q) * (1 - sp)
            ),
            "The judge also passes some wrong answers. Subtract 1 − specificity, and divide by "
            "the line's slope.": clipped(lambda q, se, sp: q / se),
        },
        near_misses=[
            lambda q, se, sp: q,
            clipped(lambda q, se, sp: q + sp - 1),
            clipped(lambda q, se, sp: (q + sp - 1) / se),
            clipped(lambda q, se, sp: q / (se + sp - 1)),
            clipped(lambda q, se, sp: (q + sp - 1) / (se + sp)),
        ],
    ),
    "audit_with_judge": Key(
        calls=[
            (*marked(0, 0.9, 0.05), 0.7),
            (*marked(1, 0.6, 0.1), 0.85),
            (*marked(2, 0.8, 0.1), 0.75),
            (*marked(3, 0.85, 0.2), 0.9),
            (*marked(4, 0.95, 0.3), 0.8),
            (*marked(5, 0.7, 0.05), 0.65),
            (*marked(6, 0.7, 0.05), 0.78),
        ],
        right=[audit_by_lookup, audit(), lambda *given: list(audit()(*given))],
        mistakes={
            "You estimated the share of pros. Pass whether each answer agrees with the verdict, "
            "and with the label.": audit(
                judged=lambda answers, verdicts: verdicts, right=lambda answers, labels: labels
            ),
            "You marked the unchecked answers as wrong. Their truth is NaN.": audit(
                unchecked=lambda passed: 0
            ),
            "You took the judge's word as the truth of the unchecked answers. Their truth is "
            "NaN.": audit(unchecked=lambda passed: passed),
            "You decided by the estimate. Compare the interval's ends with the target.": audit(
                decide=lambda result, target: "accept" if result.value >= target else "reject"
            ),
            "An interval that holds the target is undecided.": audit(
                decide=lambda result, target: "accept" if result.low >= target else "reject"
            ),
        },
        near_misses=[
            audit(level=0.9),
            audit(ends=("value", "high")),
            audit(ends=("high", "low")),
            audit(right=np.not_equal),
            audit(judged=np.logical_and),
        ],
        # An end of the interval never equals the target exactly, and the two strata may swap names.
        harmless=[
            "answers == verdicts -> answers != verdicts",
            "result.low >= target -> result.low > target",
            "result.high < target -> result.high <= target",
        ],
    ),
    "prediction_powered": Key(
        calls=[
            (*graded(0, 0.8, 0.1), 1.0),
            (*graded(1, 0.7, 0.2), 0.5),
            (*graded(2, 0.9, 0.3), 0.0),
            (*graded(3, 0.6, 0.1), 0.8),
            (*graded(4, 0.85, 0.15), 0.3),
            (*graded(5, 0.5, 0.25), 1.0),
        ],
        right=[
            by_residuals,
            powered(lambda q, few, right, weight: right + weight * (q - few)),
            powered(lambda q, few, right, weight: weight * q - (weight * few - right)),
        ],
        mistakes={
            "Your adjustment has the wrong sign. If the checked cases passed less often than all "
            "the cases, the estimate must go up.": powered(
                lambda q, few, right, weight: right - weight * (q - few)
            ),
            "Multiply the adjustment by `weight`.": powered(
                lambda q, few, right, weight: right + q - few
            ),
            "Take q from all the cases, the checked ones included.": against_the_unchecked,
            "You averaged the judged and the checked accuracy, which keeps part of the judge's "
            "bias.": powered(lambda q, few, right, weight: weight * q + (1 - weight) * right),
        },
        near_misses=[
            powered(lambda q, few, right, weight: right),
            powered(lambda q, few, right, weight: q),
            powered(lambda q, few, right, weight: q + weight * (right - few)),
            powered(lambda q, few, right, weight: right + weight * q - few),
            powered(lambda q, few, right, weight: right * q / few),
        ],
    ),
}
