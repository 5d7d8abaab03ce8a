"""Members that classes keep only for released programs. Today's code and manual use none of them.

Each class here is mixed into the class that it is named for.
"""

from typing import Any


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
