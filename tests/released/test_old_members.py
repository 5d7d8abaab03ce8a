"""What released programs could do with tests, plans and guarantees still works."""

import dataclasses
import math
import pickle

import pytest

from helpers import Plan, ScoreDistribution, SequenceTest
from helpers.sequences.guarantee import Twin
from helpers.sequences.planning import GuaranteedPlan

COINS = SequenceTest([0] * 90 + [1] * 10, [0] * 10 + [1] * 190)
GUARANTEE = COINS.guarantee(clip=(0, 1))
RELEASED_FIELDS = {
    "n": 19,
    "gamma": 0.5,
    "method": "guaranteed",
    "target_alpha": 0.1,
    "target_beta": 0.1,
    "log_alpha": math.log(0.05),
    "log_beta": math.log(0.02),
    "ess0": 100.0,
    "ess1": 200.0,
    "data_ran_out": False,
    "notes": ("A note.",),
    "warnings": (),
    "clip": (0.0, 1.0),
    "confidence_level": 0.95,
}


def test_tails_still_answers_but_is_not_offered():
    assert COINS.tails(gamma=0.5)[0].rate == pytest.approx(math.log(5 / 3))
    assert "tails" not in dir(COINS) and "rates" in dir(COINS)


def test_a_worst_case_distribution_is_no_sample_but_keeps_a_samples_old_members():
    worst = GUARANTEE.h0
    assert isinstance(worst, Twin) and not isinstance(worst, ScoreDistribution)
    assert not {"scores", "counts", "effective_sample_size"} & set(dir(worst))
    assert worst.scores.tolist() == [0, 1] and worst.counts.tolist() == [1, 1]
    assert worst.effective_sample_size(0.5) == pytest.approx(2)
    assert worst.negated.mean == pytest.approx(-worst.mean)


def test_a_guaranteed_plan_has_its_own_fields_and_every_released_one():
    plan = GUARANTEE.plan(0.1, 0.1)
    assert type(plan) is GuaranteedPlan and isinstance(plan, Plan)
    assert (plan.sample_size0, plan.sample_size1) == (plan.ess0, plan.ess1) == (100, 200)
    assert plan.method == "guaranteed" and plan.data_ran_out is False
    assert plan.notes == plan.warnings == ()
    assert not {"ess0", "ess1", "data_ran_out"} & set(dir(plan))
    assert dataclasses.replace(plan, n=1000).n == 1000


def test_a_plug_in_plan_is_not_guaranteed():
    plan = pickle.loads(pickle.dumps(COINS.plan(0.1, 0.1)))
    assert type(plan) is Plan and not isinstance(plan, GuaranteedPlan)
    assert plan.clip is None and plan.confidence_level is None


def by_released_constructor():
    return Plan(*RELEASED_FIELDS.values())


def by_released_pickle():
    plan = object.__new__(Plan)
    vars(plan).update(RELEASED_FIELDS)
    return pickle.loads(pickle.dumps(plan))


@pytest.mark.parametrize("make", [by_released_constructor, by_released_pickle])
def test_a_released_plan_with_a_clip_becomes_a_guaranteed_plan(make):
    plan = make()
    assert type(plan) is GuaranteedPlan and plan.sample_size1 == 200
    assert {name: getattr(plan, name) for name in RELEASED_FIELDS} == RELEASED_FIELDS
    assert str(plan).startswith("Guaranteed plan: clip the scores to [0.0, 1.0]")
