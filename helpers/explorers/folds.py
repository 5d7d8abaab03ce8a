"""The folds of a cross-validation, beside its estimates over many simulated data sets."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from sklearn.model_selection import PredefinedSplit

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Message
from helpers.examples.clinic import PATIENTS, SCANS_EACH, simulate_studies
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import choice, stops
from helpers.explorers.toolkit.readout import Readout
from helpers.plots.folds import TEST_COLOUR, TRAIN_COLOUR
from helpers.plots.style import AMBER, GREEN, INK

ROWS = PATIENTS * SCANS_EACH
DATA_SETS = 400
FOLD_COUNTS = (2, 5, 10, 20, 40, ROWS)
DEPENDENCES = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
BY_SCAN, BY_PATIENT = "single scans", "whole patients"
_ROLES = {"test": TEST_COLOUR, "train": TRAIN_COLOUR, "train, same patient": AMBER}
_PATIENT_OF_ROW = np.arange(ROWS) // SCANS_EACH
# An estimate is a multiple of 1/ROWS, so every bin holds two possible values.
_BINS = np.arange(-0.5, ROWS + 2, 2) / ROWS


def _fold_of_row(folds: int, deal: str) -> Integers:
    """Assign to each fold in turn. The rows are sorted by class, so the folds are stratified."""
    if deal == BY_PATIENT:
        return _PATIENT_OF_ROW % folds
    shuffled_in_class = np.random.default_rng(0).permuted(np.arange(ROWS).reshape(2, -1), axis=1)
    return shuffled_in_class.ravel() % folds


def _fold_picture(fold_of_row: Integers, dependence: float) -> Floats:
    """A colour for each split and row. Amber marks training scans of a tested patient."""
    tested = fold_of_row == np.unique(fold_of_row)[:, None]
    tested = tested[tested.argmax(axis=1).argsort()]  # so that leave-one-out is a diagonal
    same_patient = tested.reshape(-1, PATIENTS, SCANS_EACH).any(axis=2)[:, _PATIENT_OF_ROW]
    test, train, leak = np.array([to_rgb(colour) for colour in _ROLES.values()])
    picture = train + dependence * same_patient[..., None] * (leak - train)
    picture[tested] = test
    return picture


def _simulate() -> tuple[dict[float, float], dict[tuple[float, int, str], Floats]]:
    """The mean true errors, and every estimate that the controls can ask for."""
    designs = [(folds, BY_SCAN) for folds in FOLD_COUNTS]
    designs += [(folds, BY_PATIENT) for folds in FOLD_COUNTS if folds <= PATIENTS]
    truths, estimates = {}, {}
    for dependence in DEPENDENCES:
        studies = simulate_studies(DATA_SETS, dependence=dependence, rng=0)
        truths[dependence] = float(studies.true_errors().mean())
        for folds, deal in designs:
            errors = studies.fold_errors(PredefinedSplit(_fold_of_row(folds, deal)))
            estimates[dependence, folds, deal] = errors.mean(axis=1)
    return truths, estimates


def fold_explorer() -> Explorer:
    truths, estimates = _simulate()
    shares = {key: np.histogram(found, _BINS)[0] / DATA_SETS for key, found in estimates.items()}
    figure = new_figure(3.3)
    left, right = figure.subplots(1, 2)
    left.set(xlim=(0, ROWS), ylim=(1, 0), xticks=[], yticks=[], ylabel="the K splits")
    left.set_xlabel(f"{ROWS} scans: {PATIENTS} patients side by side, {SCANS_EACH} scans each")
    tallest = np.max(list(shares.values()), axis=0)
    reach = _BINS[np.flatnonzero(tallest)[-1] + 1]
    right.set(xlim=(_BINS[0], reach), ylim=(0, 1.05 * tallest.max()), yticks=[])
    right.set(xlabel="cross-validated error", ylabel=f"{DATA_SETS} data sets")
    right.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    left_key = [Patch(color=colour, label=name) for name, colour in _ROLES.items()]
    right_key = [
        Patch(color=GREEN, alpha=0.5, label="estimates"),
        Line2D([], [], color=INK, label="true error"),
    ]
    for ax, key in (left, left_key), (right, right_key):
        place = {"loc": "lower center", "bbox_to_anchor": (0.5, 0.98)}
        ax.legend(handles=key, ncols=3, handlelength=1, columnspacing=1, **place)

    def draw(folds: int, dependence: float, deal: str) -> Readout:
        warnings = []
        if deal == BY_PATIENT and folds > PATIENTS:
            too_many = (
                "{patients} patients cannot fill {folds} folds. The figure shows K = {patients}."
            )
            warnings = [Message("too many folds", too_many, patients=PATIENTS, folds=folds)]
            folds = PATIENTS
        picture = _fold_picture(_fold_of_row(folds, deal), dependence)
        left.imshow(picture, extent=(0, ROWS, 1, 0), aspect="auto", interpolation="none")
        left.vlines(np.arange(SCANS_EACH, ROWS, SCANS_EACH), 0, 1, color="white", linewidth=1.5)
        right.stairs(shares[dependence, folds, deal], _BINS, fill=True, color=GREEN, alpha=0.5)
        found, truth = estimates[dependence, folds, deal], truths[dependence]
        right.axvline(truth, color=INK)
        lines = [
            Message(
                "errors",
                "True error on new patients: {true_error:.1%}. Mean estimate: {mean_estimate:.1%}.",
                true_error=truth,
                mean_estimate=found.mean(),
            ),
            Message(
                "bias and spread",
                "In percentage points, the bias is {bias_in_points:+.1f} "
                "and the standard deviation {std_in_points:.1f}.",
                bias_in_points=100 * (found.mean() - truth),
                std_in_points=100 * found.std(),
            ),
        ]
        return Readout(lines, warnings=warnings)

    return Explorer(
        figure,
        draw,
        alt="Left: the test scans of five splits, each beside training scans of the same patient. "
        "Right: a histogram of cross-validated errors, nearly all below the true error.",
        folds=stops("folds K", 5, FOLD_COUNTS),
        dependence=stops("dependence", 0.6, DEPENDENCES),
        deal=choice("assign to folds", [BY_SCAN, BY_PATIENT]),
    )
