"""`report --baseline`."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from tests.reports.files import two_models

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]
BOTH = ("--score", "new", "--baseline", "old")


@pytest.mark.parametrize(
    ("gaps", "options", "outcome"),
    [
        ((2.5, 2), (), "better"),
        ((2, 2.5), (), "worse"),
        ((2, 2), ("--margin", 0.03), "no worse"),
        ((2, 2), ("--margin", 0.001), "undecided"),
        ((2.5, 2), ("--max-fpr", 0.05), "better"),
    ],
)
def test_the_page_leads_with_the_outcome(report, gaps, options, outcome):
    file = two_models(*gaps)
    found = report(file, *BOTH, *options)
    comparison = found.numbers["comparison"]
    assert found.headings[0] == "The new model against the old"
    assert comparison["outcome"] == outcome and comparison["summary"]["text"] in found.printed
    for model, threshold in zip(("new", "old"), comparison["thresholds"], strict=True):
        labels, scores, measures = file["label"], file[model], comparison["measures"]
        assert measures["auc"][model] == approx(roc_auc_score(labels, scores))
        assert measures["recall"][model] == approx(np.mean(scores[labels == 1] >= threshold))


def test_each_model_can_have_its_own_threshold(report):
    found = report(two_models(2, 2), *BOTH, "--threshold", 0.5, "--baseline-threshold", -1)
    assert found.numbers["comparison"]["thresholds"] == [0.5, -1]


def right_or_wrong(new_alone, old_alone, cases):
    counts = [new_alone, old_alone, cases - new_alone - old_alone]
    order = np.random.default_rng(0).permutation(cases)
    new, old = np.repeat([[1, 0, 1], [0, 1, 1]], counts, axis=1)[:, order]
    return {"new": new, "old": old}


def test_a_file_of_right_and_wrong_gets_tangos_interval_as_r_gives_it(report):
    found = report(right_or_wrong(40, 20, 160), *BOTH)
    accuracy = found.numbers["comparison"]["measures"]["accuracy"]
    assert (accuracy["low"], accuracy["high"]) == approx((0.0308645, 0.2180643), abs=1e-6)
    assert accuracy["outcome"] == "better" and "probabilit" not in found.text


def test_an_undecided_comparison_says_how_many_cases_would_decide(report):
    found = report(right_or_wrong(25, 25, 1000), *BOTH, "--margin", 0.01)
    assert found.numbers["comparison"]["outcome"] == "undecided"
    assert found.numbers["comparison"]["measures"]["accuracy"]["more"] == 4020 - 1000


def test_results_that_share_a_user_are_not_compared_as_independent(report):
    user = np.random.default_rng(0).permutation(np.repeat(np.arange(20), 50))
    file = {"user": user, "new": (user >= 2).astype(int), "old": (user < 17).astype(int)}
    found = report(file, *BOTH)
    assert "--group user" in found.text and "95% interval " not in found.printed
    for numbers in found.numbers, report(file, *BOTH, "--group", "user").numbers:
        assert numbers["comparison"]["outcome"] == "undecided"
