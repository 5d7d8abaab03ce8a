"""What holds for the readout of every explorer. Its numbers are tested by subject, next door."""

import importlib
import inspect
import pkgutil
import re
from html import escape
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import ipywidgets
import numpy as np
import pytest

import helpers.explorers
from helpers import GroupedTest, LabelledScores, SequenceTest
from helpers._core.messages import Message
from helpers.examples.training_study import TrainingStudy
from helpers.explorers import (
    central_limit,
    folds,
)
from helpers.explorers.toolkit.base import Explorer
from helpers.explorers.toolkit.readout import Formatted, Readout
from helpers.sequences.rate_curves import rate_curve
from tests.explorers.known_scores import (
    IMAGES,
    LABELS,
    SCORES,
    Pixels,
    coin,
)
from tests.explorers.reading import is_shown, shows
from tests.lessons.in_kernel import stations

COINS = coin(20), coin(70)
# An explorer that takes arguments needs an entry here.
SMALL_INPUTS = {
    "averaging_explorer": lambda: COINS,
    "band_coverage_explorer": lambda: (bands(), np.square),
    "bent_score_explorer": lambda: [SequenceTest(coin(20, -1, 1), coin(80, -1, 1))],
    "bootstrap_explorer": lambda: [LabelledScores(LABELS.astype(int), SCORES)],
    "confusion_explorer": lambda: (LABELS, SCORES),
    "cost_explorer": lambda: (LABELS, SCORES),
    "dice_explorer": lambda: ([1 / 6] * 6, [0.1] * 5 + [0.5]),
    "error_explorer": lambda: (SequenceTest(*COINS),),
    "gaussian_tail_explorer": lambda: [SCORES],
    "groups_explorer": lambda: [grouped()],
    "plan_explorer": lambda: (SequenceTest(*COINS), [0.1, 0.001]),
    "ranking_explorer": lambda: [LABELS[:20]],
    "recalibration_explorer": lambda: (LABELS, SCORES),
    "rival_explorer": lambda: (np.array([1, 3]), pairwise(), np.array([[90, 9], [0, 0]]), 1000),
    "score_explorer": lambda: (Pixels(), IMAGES, np.arange(200) % 5),
    "shift_explorer": lambda: (Pixels(), IMAGES),
    "tail_weight_explorer": lambda: (IMAGES, SCORES),
    "threshold_margin_explorer": lambda: (SCORES, SCORES + 1),
    "training_explorer": lambda: [study()],
    "vote_explorer": lambda: [SequenceTest(*COINS)],
}


def bands():
    gammas = np.array([1.0, 2.0])
    ends = {"low": gammas, "high": gammas + 1}
    return [SimpleNamespace(gamma=gammas, ess=gammas, confidence_level=0.9, **ends)]


def grouped():
    groups = np.repeat(np.arange(12), 6)
    scores = np.where((groups == 4) | (groups >= 10), 1.0, -1.0)
    return GroupedTest(LabelledScores(groups >= 10, scores, groups=groups))


def pairwise():
    return np.array([[[0, 0], [0.1, 0.01]], [[0, 0], [0, 0]]])


def study():
    snapshot = COINS, rate_curve(SequenceTest(*COINS))
    keys = product((1, 2), (3, 7), ("held-out", "training"))
    return TrainingStudy((1, 2), (3, 7), dict.fromkeys(keys, snapshot))


def every_maker():
    modules = pkgutil.iter_modules(helpers.explorers.__path__, "helpers.explorers.")
    return {
        name: one
        for module in modules
        for name, one in vars(importlib.import_module(module.name)).items()
        if inspect.isfunction(one)
        and not name.startswith("_")
        and (name.endswith("_explorer") or one.__annotations__.get("return") is Explorer)
    }


def test_every_explorer_has_a_test():
    makers = every_maker()
    assert len(makers) >= 24
    tests = {}
    for path in Path(__file__).parent.glob("test_readouts*.py"):
        tests |= vars(importlib.import_module(f"{__package__}.{path.stem}"))
    for name in makers:
        assert f"test_{name}" in tests, f"{name} needs a test of its readout"
        source = inspect.getsource(tests[f"test_{name}"])
        assert f"{name}(" in source and ".readout" in source


def check_names(readout):
    assert sorted(readout.named.values()) == sorted([*readout.lines, *readout.warnings])
    numbers, printed = readout.numbers, readout.printed
    for sentence in readout.named.values():
        assert escape(sentence) in readout.html()
        for name in Readout([sentence]).numbers:
            assert re.search(rf"(?<![\d.]){re.escape(printed[name])}(?!\.?\d)", sentence)
            if printed[name] in ("∞", "inf"):
                assert numbers[name] == np.inf
            else:
                assert is_shown(printed[name], numbers[name]), sentence


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(every_maker()))
def test_every_sentence_is_named_and_every_named_number_is_shown(name, monkeypatch):
    monkeypatch.setattr(central_limit, "TAIL_TRIALS", 1000)
    monkeypatch.setattr(folds, "DATA_SETS", 4)
    explorer = every_maker()[name](*SMALL_INPUTS.get(name, tuple)())
    # Switches stay on, since each only adds to the readout.
    states = {
        key: dict.fromkeys([control.value, *stations(control)])
        for key, control in explorer.controls.items()
        if not isinstance(control, ipywidgets.Checkbox)
    }
    for values in product(*states.values()):
        check_names(explorer.draw(**explorer.values | dict(zip(states, values, strict=True))))


@pytest.mark.parametrize(
    "sentence", ["It has no name.", Message("wrong", "It is {x}.", x=Formatted(0.5, "0.7"))]
)
def test_a_sentence_with_no_name_or_with_another_number_is_noticed(sentence):
    with pytest.raises(AssertionError):
        check_names(Readout([sentence]))


def test_a_number_that_is_wrong_in_its_last_digit_or_left_unchecked_is_noticed():
    line = Message("found", "H0: {n:,}, {p:.1e}, {share:.1%}", n=1200, p=0.0015, share=0.025)
    right = {"n": 1200, "p": 0.00154, "share": 0.0254}
    shows(Readout([line]), **right)
    for wrong in right | {"p": 0.00156}, right | {"share": 0.0256}, {"n": 1200, "p": 0.0015}:
        with pytest.raises(AssertionError):
            shows(Readout([line]), **wrong)
