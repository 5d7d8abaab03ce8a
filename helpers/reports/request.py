"""The questions that a user puts to a report."""

from dataclasses import dataclass

from helpers._core.inputs import finite_number, open_probability
from helpers._core.messages import Argument, InputError

USUAL_TARGET = 1e-6  # for whichever of alpha and beta is left out


@dataclass(frozen=True, kw_only=True)
class Request:
    """Each field is an option of `vanishing-errors report`, and None if it was not given."""

    threshold: float | None = None
    baseline_threshold: float | None = None
    max_fpr: float | None = None
    min_recall: float | None = None
    prevalence: float | None = None
    margin: float | None = None
    alpha: float | None = None
    beta: float | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None:
                check = finite_number if name.endswith("threshold") else open_probability
                check(value, Argument(name).as_option())
        if self.threshold is not None and self.sets_a_limit:
            raise InputError(
                "threshold and limit",
                "{threshold} fixes the threshold, and {fpr} or {recall} chooses one. Give only "
                "one or the other.",
                threshold=Argument("threshold"),
                fpr=Argument("max_fpr"),
                recall=Argument("min_recall"),
            )

    @property
    def sets_a_limit(self) -> bool:
        return self.max_fpr is not None or self.min_recall is not None

    @property
    def asks_for_a_threshold(self) -> bool:
        return self.threshold is not None or self.sets_a_limit

    @property
    def targets(self) -> tuple[float, float] | None:
        """α and β for a rule on a sequence, or None if nobody asked for such a rule."""
        if self.alpha is None and self.beta is None:
            return None
        return self.alpha or USUAL_TARGET, self.beta or USUAL_TARGET
