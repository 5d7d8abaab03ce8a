"""What all result objects share: they print as readable text."""

import codecs
import io
import math
import sys
import textwrap
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, Context, Decimal
from typing import Any

import numpy as np

Numbers = Any  # a number or an array, as the argument was
_SPELT = {"α": "alpha", "β": "beta", "γ": "gamma", "μ": "mu", "−": "-", "≤": "<=", "≥": ">="}


def spell_out_what_stdout_lacks() -> None:
    """On Windows, redirected output is often cp1252, where printing γ would raise an error."""

    def spell(error: Any) -> tuple[str, int]:
        sign = error.object[error.start]
        return _SPELT.get(sign, ascii(sign)[1:-1]), error.start + 1

    if isinstance(sys.stdout, io.TextIOWrapper) and "utf" not in sys.stdout.encoding.lower():
        codecs.register_error("spell_out", spell)
        if sys.stdout.errors in ("strict", "surrogateescape"):
            sys.stdout.reconfigure(errors="spell_out")


class Readable:
    """A result that a notebook shows as its `str`, not as a dump of its fields."""

    def __init_subclass__(cls) -> None:
        # Set on each subclass, since @dataclass would override an inherited one.
        cls.__repr__ = cls.__str__  # type: ignore[method-assign]


class ErrorPair(Readable):
    """α and β, kept as natural logs because they can be too small for a float."""

    log_alpha: Numbers
    log_beta: Numbers

    @property
    def alpha(self) -> Numbers:
        return np.exp(self.log_alpha)

    @property
    def beta(self) -> Numbers:
        return np.exp(self.log_beta)

    @property
    def logs(self) -> tuple[Numbers, Numbers]:
        """Indexed by hypothesis: log α, then log β."""
        return self.log_alpha, self.log_beta

    def _table(self, n: Numbers, header: Sequence[str]) -> str:
        columns = zip(*map(np.ravel, (n, *self.logs)), strict=True)
        rows = [[f"{length:,}", *map(format_probability, logs)] for length, *logs in columns]
        return text_table([header, *rows])


def with_remarks(text: str, warnings: Sequence[str], notes: Sequence[str] = ()) -> str:
    return "\n".join([text, *(f"Note: {n}" for n in notes), *(f"Caution: {w}" for w in warnings)])


def headed_paragraphs(parts: Iterable[tuple[str, str]]) -> str:
    """Paragraphs for a terminal, each with its heading in the margin. No number is broken."""
    wrapper = textwrap.TextWrapper(96, break_long_words=False, break_on_hyphens=False)
    margin = " " * 11
    wrapper.initial_indent = wrapper.subsequent_indent = margin
    return "\n".join(
        heading.ljust(len(margin)) + wrapper.fill(text).removeprefix(margin)
        for heading, text in parts
    )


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


def format_bound(bound: float) -> str:
    """An upper bound on a probability, rounded up to three digits so that it is still one."""
    written = Decimal(f"{bound:.12g}")  # without the error of arithmetic, as in 1 − 0.95
    rounded = float(Context(prec=3, rounding=ROUND_CEILING).plus(written))
    mantissa, _, exponent = f"{rounded:.3g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def format_gap(log_value: float, log_truth: float) -> str:
    """How far one probability is from another: in per cent when near, as a factor when far."""
    if not (math.isfinite(log_value) and math.isfinite(log_truth)):
        return ""
    gap = log_value - log_truth
    if abs(gap) < math.log(2):
        return f"{math.expm1(gap):+z.0%}"
    decades = abs(gap) / math.log(10)
    if decades < 5:
        factor = f"{float(f'{10**decades:.3g}'):,g}"
    else:  # the factor itself may overflow, and its leading digits may round up to 10
        digits, carry = f"{10 ** (decades % 1):.1e}".split("e")
        factor = f"{digits}e{int(decades) + int(carry)}"
    return f"{factor}× too {'high' if gap > 0 else 'low'}"


def text_table(rows: Iterable[Sequence[str]], most_rows: int = 20) -> str:
    """Right-aligned columns, with the middle of a long table left out."""
    shown = list(rows)
    if len(shown) > most_rows + 1:
        half = most_rows // 2
        shown = [*shown[: half + 1], ["…"] * len(shown[0]), *shown[-half:]]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    return "\n".join("   ".join(map(str.rjust, row, widths)) for row in shown)
