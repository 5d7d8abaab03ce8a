"""Set 2 gives full marks to other sound methods, and takes the right marks from the usual slips."""

import io

import pandas as pd
import pytest
from scipy import stats
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from helpers.course.content import ROOT
from tests.homework.test_sets import SEEDS, files_of, mark, model

SCRIPT = ROOT / "homework" / "set2_leaks.py"
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group(SCRIPT.stem)]
each_seed = pytest.mark.parametrize("seed", SEEDS)


def table(seed, name):
    return pd.read_csv(io.BytesIO(files_of(SCRIPT, seed)[name]))


def answers(seed):
    return {name: value for cell in model(SCRIPT, seed)[2] for name, value in cell.items()}


def lost(seed, **changes):
    cells = [cell | changes for cell in model(SCRIPT, seed)[2]]
    return round(20 * (1 - mark(SCRIPT, seed, cells)[0]))


def sensor_error(seed, by_pump=True, drop=True):
    archive = table(seed, "archive.csv")
    X = archive.drop(columns=["pump", "worn", *(answers(seed)["leaks"] if drop else [])])
    cv = GroupKFold(5, shuffle=True, random_state=1) if by_pump else KFold(5)
    recipe = make_pipeline(StandardScaler(), KNeighborsClassifier(5))
    splits = cv.split(X, groups=archive.pump if by_pump else None)
    return 1 - cross_val_score(recipe, X, archive.worn, cv=splits).mean()


def f1_interval(seed, method, by_pump=True):
    hours = table(seed, "hours.csv")
    hours["tp"] = hours.cavitating * hours.alarm
    units = hours.groupby("pump").sum() if by_pump else hours

    def f1(tp, positives, alarms, axis):
        return 2 * tp.sum(axis) / (positives + alarms).sum(axis)

    columns = units.tp.values, units.cavitating.values, units.alarm.values
    draws = 2000 if by_pump else 200
    found = stats.bootstrap(columns, f1, paired=True, n_resamples=draws, method=method, rng=1)
    return tuple(found.confidence_interval)


def adjusted_p(seed, **options):
    found = answers(seed)
    cells = pd.crosstab(found["right"][found["winner"]], found["right"].current)
    return found["entries"].shape[1] * mcnemar(cells, **options).pvalue


@each_seed
def test_other_sound_methods_earn_full_marks(seed):
    archive, in_service = table(seed, "archive.csv"), table(seed, "in_service.csv")
    distances = {name: stats.ks_2samp(archive[name], in_service[name])[0] for name in in_service}
    others = {
        "leaks": sorted(distances, key=distances.get)[-2:],
        "sensor_error": sensor_error(seed),
    }
    for binomial, bootstrap, correction in ("wilson", "BCa", True), ("beta", "basic", False):
        others |= {
            "oil_interval": proportion_confint(
                160 * answers(seed)["oil_error"], 160, method=binomial
            ),
            "f1_interval": f1_interval(seed, bootstrap),
            "honest_p": adjusted_p(seed, exact=False, correction=correction),
        }
        assert lost(seed, **others) == 0, binomial


@each_seed
def test_the_usual_slips_lose_their_marks(seed):
    found = answers(seed)
    runs = found["split_errors"]
    slips = {
        "sensor_error": sensor_error(seed, by_pump=False),
        "oil_interval": stats.t.interval(0.95, 49, runs.mean(), stats.sem(runs)),
        "f1_interval": f1_interval(seed, "percentile", by_pump=False),
        "honest_p": found["paired_p"],
    }
    assert lost(seed, **slips) == 4 + 3 + 4 + 4
    assert lost(seed, sensor_error=sensor_error(seed, drop=False)) == 4


def test_the_decisions_differ_among_seeds():
    for name in "good_enough", "beats_guessing", "buy", "replace":
        assert answers(0)[name] != answers(2 if name == "beats_guessing" else 1)[name], name
