"""What a tail estimate has to say about itself, in words."""

from dataclasses import dataclass

import numpy as np

from helpers._core.inputs import Floats, Integers
from helpers._core.messages import Message
from helpers.sequences._tails.tail import SampleTail, Tail

# Below this, a nominal 95% bootstrap band on the rate covers well under 95%: see lesson 12.
SMALL_ESS = 100
_FORMULAS = {"ldp": "LDP", "saddlepoint": "saddlepoint formula"}


@dataclass(frozen=True)
class Side:
    """The words for one of the two errors."""

    error: str
    hypothesis: str
    mean: str
    last: str
    past: str
    ess: str  # the name that results give to its effective sample size


SIDES = (
    Side("α", "H0", "μ0", "largest", "above", "ess0"),
    Side("β", "H1", "μ1", "smallest", "below", "ess1"),
)


def data_warnings(tail: SampleTail, side: Side) -> list[Message]:
    """Why the sample may say little about new data."""
    return few_scores(tail.effective_sample_size, side)


def few_scores(ess: float, side: Side) -> list[Message]:
    if not ess:
        return [
            Message(
                f"data ran out for {side.error}",
                f"The data ran out: no {side.hypothesis} score is {side.past} γ. "
                f"{side.error} = 0 holds for these scores only, not for new ones.",
            )
        ]
    if ess < SMALL_ESS:
        return [
            Message(
                f"few scores for {side.error}",
                f"{side.error} rests on few {side.hypothesis} scores (effective sample size "
                f"{{{side.ess}:.3g}}): on new data it may be far off.",
                **{side.ess: ess},
            )
        ]
    return []


def rate_notes(tail: Tail, side: Side) -> list[Message]:
    if tail.is_rare:
        return []
    text = f"γ is not {side.past} {side.mean}: {side.error} does not vanish, and its exponent is 0."
    return [Message(f"{side.error} does not vanish", text)]


def formula_notes(tail: Tail, side: Side, method: str, n: Integers, logs: Floats) -> list[str]:
    """Where and why `ldp` or `saddlepoint` does not apply, or may be far off."""
    case = tail, side, method, n, logs
    return missing_notes(*case) + roughness_notes(*case)


def missing_notes(tail: Tail, side: Side, method: str, n: Integers, logs: Floats) -> list[str]:
    """Why a formula gives no number."""
    if method not in _FORMULAS or not (missing := np.isnan(logs)).any():
        return []
    if method == "ldp" and not tail.is_rare:
        why = f": γ is not {side.past} {side.mean}"
    elif not tail.is_inside:
        why = f": γ equals the last {side.hypothesis} score"
    else:
        why = _too_near(tail, side, n[missing])
    return [f"The {_FORMULAS[method]} does not apply to {side.error}{why}."]


def roughness_notes(tail: Tail, side: Side, method: str, n: Integers, logs: Floats) -> list[str]:
    """Why a formula's number may be far off. Only `exact` can tell whether it is, and which way."""
    given = ~np.isnan(logs)
    if method not in _FORMULAS or not given.any() or not tail.is_inside:
        return []
    notes, tilt, lattice = [], tail.tilt, tail.distribution.lattice
    rough = given & (tilt.s * tilt.std * np.sqrt(n) < 1)
    if method == "ldp" and rough.any():
        notes.append(f"The LDP is unreliable for {side.error}{_too_near(tail, side, n[rough])}.")
    if lattice and lattice.step * (abs(tilt.s) + 1 / (tilt.std * np.sqrt(n.min()))) > 0.02:
        notes.append(
            f"The {_FORMULAS[method]} is unreliable for {side.error}: the {side.hypothesis} scores "
            "are evenly spaced (a lattice), so it can be off by a factor at every n. Use exact."
        )
    return notes


def _too_near(tail: Tail, side: Side, n: Integers) -> str:
    is_central = abs(tail.gamma - tail.distribution.mean) < tail.offsets[-1]
    place = side.mean if is_central else f"the {side.last} {side.hypothesis} score"
    return f" {'at' if n.size == 1 else 'up to'} n = {n.max():,}: γ is too near {place}"


def accuracy_notes(side: Side, n: Integers, relative_errors: Floats, rtol: float) -> list[str]:
    if not (loose := relative_errors > rtol * 1.05).any():
        return []
    return [
        f"Sums of {side.hypothesis} scores crowd γ at n = {n[loose].min():,}: exact {side.error} "
        f"is only sure to within {relative_errors.max():.0%}."
    ]
