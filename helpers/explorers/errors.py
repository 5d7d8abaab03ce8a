"""The headline explorer: γ and n against every way of getting α_n and β_n."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from helpers._core.inputs import Floats, finite_number, open_probability, whole_number
from helpers._core.messages import Message
from helpers._core.results import format_gap, format_probability
from helpers.explorers.error_picture import CURVES, ErrorPicture
from helpers.explorers.error_survey import BLOCKS, IMPORTANCE, RESAMPLED, ErrorSurvey
from helpers.explorers.remarks import exact_notes, tail_warnings, under
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.controls import choice, round_steps, slider, switch, threshold
from helpers.explorers.toolkit.readout import Formatted, Readout
from helpers.plots.style import METHOD_NAMES
from helpers.sequences.cautions import SIDES, missing_notes, roughness_notes
from helpers.sequences.sequence import SequenceTest
from helpers.sequences.simulation import MAX_DRAWS, MAX_TRIALS

MAX_LONGEST = 500
FLOORS = (1e-8, 1e-20)  # a little below what can be counted, and far below it
_CLOSE = math.log(1.1)  # a formula this near to exact needs no excuse


def error_explorer(
    tests: SequenceTest | Mapping[str, SequenceTest],
    *,
    gamma: float | None = None,
    n: int | None = None,
    longest: int = 30,
    floor: float = FLOORS[0],
    trials: int = 100_000,
) -> Explorer:
    """Sliders for γ and n, with α and β by counting, by the CLT, by the LDP and exactly.

    Parameters
    ----------
    tests : one test, or several by name. Several share the γ slider, so give them scores of a
        similar range.
    gamma : the threshold that the explorer opens at. The slider gains a stop exactly there. By
        default, it opens at a round number about midway between the first test's two means.
    n : the sequence length that the explorer opens at. By default 5, or `longest` if less.
    longest : the end of the slider for n, from 2 to 500. It stretches to reach `n`.
    floor : the smallest error drawn. A menu also offers 1e-8 and 1e-20.
    trials : how many resampled sequences the errors are counted in. They are made when it opens,
        in a time that grows with `trials` × `longest`.

    Returns
    -------
    An `Explorer`: end a cell on it to show it. Its controls are `gamma`, `n`, `sampling`, `floor`,
    the switches `empirical`, `clt`, `ldp` and `exact`, and `scores` if there are several tests.

    >>> test = SequenceTest([0] * 900 + [1] * 100, [0] * 100 + [1] * 900)
    >>> explorer = error_explorer(test, gamma=0.5, longest=11, trials=1000)
    >>> explorer.set(n=11).readout.cell("exact", "α")
    '2.96e-4'
    """
    named = {"": tests} if isinstance(tests, SequenceTest) else dict(tests)
    if not named:
        raise ValueError("There is no test to explore. Give a SequenceTest, or a dict of them.")
    longest = whole_number(longest, "longest", least=2, most=MAX_LONGEST)
    n = min(5, longest) if n is None else whole_number(n, "n", most=MAX_LONGEST)
    longest, first = max(longest, n), next(iter(named.values()))
    if gamma is None:
        gamma = (first.h0.mean + first.h1.mean) / 2
        gammas = _thresholds(named.values(), gamma)
    else:
        gamma = finite_number(gamma, "gamma")
        gammas = _with_stop(_thresholds(named.values(), gamma), gamma)
    floors = {_short(one): one for one in (open_probability(floor, "floor"), *FLOORS)}
    trials = whole_number(trials, "trials", most=min(MAX_TRIALS, MAX_DRAWS // longest))
    surveys = {name: ErrorSurvey(test, longest, gammas, trials) for name, test in named.items()}
    figure = new_figure(3.9)
    picture = ErrorPicture(figure, list(surveys.values()), floors.values())

    def draw(
        gamma: float,
        n: int,
        sampling: str,
        floor: str,
        scores: str = next(iter(named)),
        **switches: bool,
    ) -> Readout:
        state = surveys[scores], gamma, n, sampling, [name for name, on in switches.items() if on]
        picture.draw(*state, floors[floor])
        return error_readout(*state)

    controls = {"gamma": threshold(gamma, gammas), "n": slider("length n", n, 1, longest)}
    if len(named) > 1:
        controls["scores"] = choice("scores", named)
    controls["sampling"] = choice("sequences", [RESAMPLED, BLOCKS, IMPORTANCE])
    controls["floor"] = choice("down to", floors)
    controls |= {method: switch(METHOD_NAMES[method]) for method in ("empirical", *CURVES)}
    alt = (
        "Four panels: the distributions of T with the threshold, the two rate functions, and each "
        "error against n on a log scale, by counting, the CLT, large deviations and exactly."
    )
    return Explorer(figure, draw, alt=alt, **controls)


def _short(floor: float) -> str:
    return np.format_float_scientific(floor, trim="-", exp_digits=1)


def _thresholds(tests: Collection[SequenceTest], gamma: float) -> Floats:
    """Round numbers from a little below the lower mean to a little above the higher, or `gamma`."""
    sides = [side for test in tests for side in (test.h0, test.h1)]
    low, high = min(s.mean - s.std for s in sides), max(s.mean + s.std for s in sides)
    margin = (high - low) / 50 or abs(high) or 1
    return round_steps(min(low - margin, gamma), max(high + margin, gamma), 140)


def _with_stop(gammas: Floats, gamma: float) -> Floats:
    """Add `gamma`, in place of any stop so near to it that the two would share a label."""
    return np.union1d(gammas[~np.isclose(gammas, gamma, rtol=1e-11, atol=0)], gamma)


def error_readout(
    survey: ErrorSurvey, gamma: float, n: int, sampling: str, methods: Collection[str]
) -> Readout:
    """Each method's errors at one γ and n, and how far each is from exact."""
    exact = survey.test.errors(gamma, n, rtol=0.01)
    tails = survey.tails(gamma)
    i0, i1 = (Formatted(tail.rate, f"{tail.rate:.3g}".replace("inf", "∞")) for tail in tails)
    exponents = "Error exponents at γ = {gamma:.12g}: {i0} for α, {i1} for β."
    lines = [Message("exponents", exponents, gamma=gamma, i0=i0, i1=i1)]
    notes = exact_notes(exact.notes)
    table = [[f"n = {n}", "α", "against exact", "β", "against exact"]]
    for method in filter(methods.__contains__, CURVES):
        logs = exact.logs if method == "exact" else survey.logs(gamma, n, method)
        name = METHOD_NAMES[method]
        row = [name]
        sides = zip(tails, SIDES, logs, exact.logs, strict=True)
        for tail, side, log_value, log_exact in sides:
            gap = "" if method == "exact" else format_gap(log_value, log_exact)
            row += [format_probability(log_value), gap]
            case = tail, side, method, np.array([n]), np.array([log_value])
            notes += under(f"{name} does not apply to {side.error}", missing_notes(*case))
            if gap and abs(log_value - log_exact) > _CLOSE:
                notes += under(f"{name} unreliable for {side.error}", roughness_notes(*case))
        table.append(row)
    if "empirical" in methods:
        row, intervals, counts = ["empirical"], ["95% interval"], []
        for place, log_exact in enumerate(exact.logs):
            found = survey.empirical(gamma, np.array([n]), sampling, place)
            ends = found.log_value[0], found.log_low[0], found.log_high[0]
            value, low, high = map(format_probability, ends)
            value = value if found.count[0] else "none seen" if found.trials[0] else "no sequences"
            row += [value, format_gap(ends[0], log_exact)]
            intervals += [f"{low} to {high}", ""]
            counts.append((found.count[0], found.trials[0]))
        table += [row, intervals]
        if sampling != IMPORTANCE:  # whose counts are of tilted sequences, not of errors
            lines += _counted(*counts)
    return Readout([*lines, *notes], table, tail_warnings(tails))


def _counted(h0: tuple[int, int], h1: tuple[int, int]) -> list[Message]:
    """From each hypothesis's errors and sequences."""
    return [
        Message(
            "false alarms",
            "False alarms counted: {false_alarms:,} of {h0_sequences:,}.",
            false_alarms=h0[0],
            h0_sequences=h0[1],
        ),
        Message(
            "misses",
            "Misses counted: {misses:,} of {h1_sequences:,}.",
            misses=h1[0],
            h1_sequences=h1[1],
        ),
    ]
