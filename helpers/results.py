"""What all result objects share: they print as readable text."""

import math
from collections.abc import Iterable, Sequence


class Readable:
    """A result that a notebook shows as its `str`, not as a dump of its fields."""

    def __init_subclass__(cls) -> None:
        # Set on each subclass, since @dataclass would override an inherited one.
        cls.__repr__ = cls.__str__  # type: ignore[method-assign]


def format_probability(log_value: float) -> str:
    """A probability from its natural log, so that 1e-400 does not print as 0."""
    if math.isnan(log_value):
        return "does not apply"
    if log_value == -math.inf:
        return "0"
    if log_value >= math.log(1e-3):
        return f"{math.exp(log_value):.3g}"
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa, carry = f"{10**fraction:.2e}".split("e")
    return f"{mantissa}e{int(exponent) + int(carry)}"


def format_gap(log_value: float, log_truth: float) -> str:
    """How far one probability is from another: in per cent when near, as a factor when far."""
    if not (math.isfinite(log_value) and math.isfinite(log_truth)):
        return ""
    gap = log_value - log_truth
    if abs(gap) < math.log(2):
        return f"{math.expm1(gap):+z.0%}"
    factor = f"{math.exp(abs(gap)):.3g}" if abs(gap) < 6.9 else f"1e{abs(gap) / math.log(10):.0f}"
    return f"{factor}× too {'high' if gap > 0 else 'low'}"


def text_table(rows: Iterable[Sequence[str]], most_rows: int = 20) -> str:
    """Right-aligned columns, with the middle of a long table left out."""
    shown = list(rows)
    if len(shown) > most_rows + 1:
        half = most_rows // 2
        shown = [*shown[: half + 1], ["…"] * len(shown[0]), *shown[-half:]]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    return "\n".join("   ".join(map(str.rjust, row, widths)) for row in shown)
