"""Set 6: other sound methods earn full marks, and the usual mistakes lose theirs."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq

from helpers import SequenceTest
from helpers.course.content import ROOT
from tests.homework.test_sets import SEEDS, cells_of, files_of, mark, model

SCRIPT = ROOT / "homework" / "set6_promises.py"
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group(SCRIPT.stem)]
each_seed = pytest.mark.parametrize("seed", SEEDS)


def answers(seed):
    return {name: value for cell in model(SCRIPT, seed)[2] for name, value in cell.items()}


def lost(seed, **changes):
    cells = [cell | changes for cell in model(SCRIPT, seed)[2]]
    return round(20 * (1 - mark(SCRIPT, seed, cells)[0]))


def flakes_of(seed):
    return pd.read_csv(io.BytesIO(files_of(SCRIPT, seed)["flakes.csv"]))


def exit_tilt(twin, sign):
    return brentq(lambda s: twin.chances @ np.exp(sign * s * twin.values) - 1, 0.01, 10)


@each_seed
def test_other_sound_methods_earn_full_marks(seed):
    ours, flakes = answers(seed), flakes_of(seed)
    test, clip = ours["test"], ours["clip"]
    by_hand = test.guarantee(0.7 * np.array(clip)).plan(1e-6, 1e-6)
    sure = test.guarantee(clip)
    by_tilts = 0, -np.log(1e4) / exit_tilt(sure.h1, -1), np.log(1e4) / exit_tilt(sure.h0, 1)
    walked = sure.sequential(*by_tilts)
    text = " ".join(cell.source for cell in cells_of(SCRIPT, seed))
    run = int(re.search(r"\*\*(\d+) independent flakes", text)[1])
    true, rival = ours["closest_pair"]
    lead = (flakes[rival] - flakes[true])[flakes.plastic == true]
    assert not lost(
        seed,
        unseen_risk=ours["patched"].n * 3 / len(ours["scores0"]),
        rule_clip=by_hand.clip,
        rule_n=by_hand.n,
        rule_gamma=by_hand.gamma,
        undecided=np.mean(np.all(np.abs(ours["sums"][:50_000]) < 9.21, axis=1)),
        stopping_rule=by_tilts,
        mean_flakes=(walked.mean_n0 + walked.mean_n1) / 2,
        worst_error=SequenceTest(lead, -lead).errors(0.0, run, "saddlepoint").alpha,
    )


@each_seed
def test_the_usual_mistakes_lose_their_marks(seed):
    ours, flakes = answers(seed), flakes_of(seed)
    clipped = SequenceTest(ours["clipped0"], ours["clipped1"])
    fixed, quick = clipped.plan(1e-6, 1e-6), clipped.plan_sequential(1e-4, 1e-4)
    face_value = ours["test"].errors(0.0, ours["patched"].n)
    read_as = flakes.drop(columns="plastic").idxmax(axis=1)
    confusions = flakes.assign(read_as=read_as)[read_as != flakes.plastic]
    commonest = confusions.value_counts(["plastic", "read_as"]).idxmax()
    mistakes = {
        "unseen_risk": ours["outlier_share"],
        "patched_bounds": (face_value.alpha, face_value.beta),
        "rule_clip": ours["clip"],
        "rule_n": fixed.n,
        "rule_gamma": fixed.gamma,
        "theta": 1,
        "quick_alpha": 1e-4,
        "stopping_rule": (quick.gamma, quick.lower, quick.upper),
        "mean_flakes": (quick.mean_n0 + quick.mean_n1) / 2,
        "closest_pair": commonest,
        "closest_rate": ours["pair_rates"][commonest],
        "worst_error": np.exp(-ours["closest_rate"]),
    }
    assert lost(seed, **mistakes) == 18  # all but the undecided bales


def test_a_safe_but_wasteful_rule_loses_its_marks():
    ours = answers(SEEDS[0])
    gamma, lower, upper = ours["stopping_rule"]
    slow = ours["test"].guarantee(ours["clip"]).sequential(gamma, 2 * lower, 2 * upper)
    changes = {
        "rule_n": 2 * ours["rule_n"],
        "stopping_rule": (gamma, slow.lower, slow.upper),
        "mean_flakes": (slow.mean_n0 + slow.mean_n1) / 2,
    }
    assert lost(SEEDS[0], **changes) == 6


@pytest.mark.parametrize("name", ["quick_is_safe", "closest_pair", "sorter_passes"])
def test_the_decisions_differ_among_seeds(name):
    assert len({answers(seed)[name] for seed in SEEDS}) > 1
