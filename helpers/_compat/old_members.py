"""Members that classes keep only for released programs. Today's code and manual use none of them.

Each class here is mixed into the class that it is named for.
"""

from functools import cached_property
from typing import Any

import numpy as np


class HidesOldMembers:
    """Leaves this module's members out of `dir`, so that Tab in a notebook does not offer them."""

    def __dir__(self) -> list[str]:
        mixins = [base for base in type(self).__mro__ if base.__module__ == __name__]
        old = {name for mixin in mixins for name in vars(mixin) if not name.startswith("_")}
        return [name for name in super().__dir__() if name not in old]


class OldSequenceTest(HidesOldMembers):
    def tails(self: Any, gamma: float) -> Any:
        """Kept for old programs. `rates(gamma)` gives the rates and effective sample sizes."""
        return self._error_tails(gamma)


class OldWorstCaseDistribution(HidesOldMembers):
    """It was once a `ScoreDistribution`, with each distinct value counted as one score."""

    @cached_property
    def scores(self: Any) -> np.ndarray:
        return self.values.copy()

    @cached_property
    def counts(self: Any) -> np.ndarray:
        return np.ones(len(self.values), dtype=np.intp)

    def effective_sample_size(self: Any, gamma: float) -> float:
        """Kept for old programs. It counts values, and is not the size of any sample."""
        return self._effective_size(gamma, self.counts)


class OldGuaranteedPlan(HidesOldMembers):
    """It was once a `Plan`, with its sample sizes in the fields for effective sample sizes."""

    data_ran_out: bool = False
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @cached_property
    def ess0(self: Any) -> float:
        return float(self.sample_size0)

    @cached_property
    def ess1(self: Any) -> float:
        return float(self.sample_size1)


def convert_if_guaranteed(plan: Any, guaranteed_type: type) -> None:
    """Old programs and pickles make a guaranteed plan as a `Plan` that has a clip."""
    if plan.clip and plan.confidence_level:
        vars(plan).update(sample_size0=plan.ess0, sample_size1=plan.ess1)
        object.__setattr__(plan, "__class__", guaranteed_type)
