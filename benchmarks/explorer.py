"""One move of the error explorer, against the same figure made anew."""

import io
import statistics
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from benchmarks.timing import held_out_scores, report, seconds
from helpers import SequenceTest
from helpers.explorers.error_picture import CURVES, ErrorPicture
from helpers.explorers.error_survey import RESAMPLED, ErrorSurvey
from helpers.explorers.errors import FLOORS, error_explorer, error_readout
from helpers.explorers.toolkit.base import new_figure
from helpers.plots import use_style


def main() -> None:
    use_style()
    scores = held_out_scores()
    explorer = error_explorer(SequenceTest(*scores))
    opening = explorer.values
    gammas = [gamma for _, gamma in explorer.controls["gamma"].options]
    # The baseline keeps its simulations and caches too, and remakes only the figure.
    survey = ErrorSurvey(SequenceTest(*scores), 30, np.array(gammas), 100_000)

    def anew(gamma: float = opening["gamma"], n: int = opening["n"]) -> None:
        figure, state = new_figure(3.9), (survey, gamma, n, RESAMPLED, ("empirical", *CURVES))
        ErrorPicture(figure, [survey], FLOORS).draw(*state, FLOORS[0])
        error_readout(*state).html()
        figure.savefig(io.BytesIO(), format="png")

    def median(move: Callable[..., object], name: str, values: Sequence[float]) -> float:
        return statistics.median(seconds(partial(move, **{name: v}), repeats=1) for v in values)

    for name, values in ("gamma", gammas[10:-10:4]), ("n", range(1, 31)):
        lasting = median(explorer.set, name, values)
        explorer.set(**opening)
        report(f"a new figure / one move of {name}", median(anew, name, values), lasting)


if __name__ == "__main__":
    main()
