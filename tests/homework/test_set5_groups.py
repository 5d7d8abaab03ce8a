"""Set 5: other sound methods earn full marks, and the usual mistakes lose theirs."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, SplineTransformer
from statsmodels.stats.proportion import proportion_confint

from helpers import SequenceTest
from helpers.course.content import ROOT
from helpers.sequences.rate_curves import rate_curve
from tests.homework.test_sets import SEEDS, cells_of, files_of, mark, model

SCRIPT = ROOT / "homework" / "set5_groups.py"
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group(SCRIPT.stem)]
each_seed = pytest.mark.parametrize("seed", SEEDS)


def read(seed, name):
    return pd.read_csv(io.BytesIO(files_of(SCRIPT, seed)[f"{name}.csv"]))


def answers(seed):
    return {name: value for cell in model(SCRIPT, seed)[2] for name, value in cell.items()}


def lost(seed, **changes):
    cells = [cell | changes for cell in model(SCRIPT, seed)[2]]
    return round(20 * (1 - mark(SCRIPT, seed, cells)[0]))


def stated(seed, pattern):
    return float(re.search(pattern, " ".join(cell.source for cell in cells_of(SCRIPT, seed)))[1])


def in_the_fleet(seed, log_odds):
    return expit(log_odds + logit(stated(seed, r"(\d+)% are worn") / 100))


def wrong_blocks(seed):
    """A row for each healthy pump, and a column for each of its disjoint runs."""
    n = int(stated(seed, r"(\d+) recordings in a row"))
    return answers(seed)["healthy"].score.to_numpy().reshape(500, -1, n).mean(axis=2) >= 0


def balanced(scores, worn):
    return rate_curve(SequenceTest(scores[worn == 0], scores[worn == 1])).balanced_rate


@each_seed
def test_other_sound_methods_earn_full_marks(seed):
    ours, bench, fleet = answers(seed), read(seed, "bench"), read(seed, "fleet")
    near, rng = bench.worn[ours["near"]], np.random.default_rng(0)
    spline = make_pipeline(QuantileTransformer(subsample=None), SplineTransformer(8))
    spline = make_pipeline(spline, LogisticRegression(C=100)).fit(bench[["score"]], bench.worn)
    shares, means = wrong_blocks(seed).mean(axis=1), ours["healthy"].groupby("pump").score.mean()
    (pumps, k), between, within = ours["offer"], ours["between"], ours["within"]
    assert not lost(
        seed,
        worn_interval=proportion_confint(near.sum(), len(near), method="wilson"),
        chances=in_the_fleet(seed, spline.decision_function(fleet)),
        bent_rate=balanced(spline.decision_function(bench[["score"]]), bench.worn),
        alpha=shares.mean(),
        alpha_interval=np.quantile(rng.choice(shares, (2000, 500)).mean(axis=1), [0.025, 0.975]),
        pump_share=means.var() / ours["healthy"].score.var(),
        floor=np.mean(means >= 0),
        offer_alpha=stats.norm.sf(0, means.mean(), np.sqrt((between + within / k) / pumps)),
    )
    half, rest = bench[::2], bench[1::2]
    stairs = ours["isotonic_fit"](half)
    assert not lost(
        seed,
        worn_interval=proportion_confint(near.sum(), len(near), method="normal"),
        chances=pd.Series(in_the_fleet(seed, logit(stairs.predict(fleet.score)))),
        bent_rate=balanced(logit(stairs.predict(rest.score)), rest.worn),
        alpha_interval=proportion_confint(shares.sum(), 500, method="beta"),
    )


@each_seed
def test_the_usual_mistakes_lose_their_marks(seed):
    ours, bench, fleet = answers(seed), read(seed, "bench"), read(seed, "fleet")
    platt = LogisticRegression().fit(bench[["score"]], bench.worn).decision_function(fleet)
    assert lost(seed, stated_chances="about right") == 3
    assert lost(seed, chances=ours["on_the_bench"]) == 4
    assert lost(seed, chances=np.zeros(400)) == 4
    assert lost(seed, chances=in_the_fleet(seed, platt)) >= 2
    assert lost(seed, platt_rate=ours["bent_rate"], bent_rate=ours["platt_rate"]) == 3
    wrong = wrong_blocks(seed)
    by_runs = proportion_confint(wrong.sum(), wrong.size, method="wilson")
    assert lost(seed, alpha=ours["forecast"], alpha_interval=by_runs, floor=0) == 6
    pumps, k = ours["offer"]
    assert lost(seed, offer_alpha=ours["grouped"].pooled.errors(0.0, pumps * k).alpha) == 3


@pytest.mark.parametrize("name", ["stated_chances", "offer"])
def test_the_decisions_differ_among_seeds(name):
    assert len({answers(seed)[name] for seed in SEEDS}) > 1
