"""Scores with their true classes."""

from dataclasses import dataclass

from helpers.inputs import Floats, Integers


@dataclass(frozen=True, eq=False, repr=False)
class LabelledScores:
    """`labels` is 1 for the positive class (H1) and 0 for the negative class (H0).

    `notes` says where the scores came from, and what was done to them.
    """

    labels: Integers
    scores: Floats
    notes: tuple[str, ...] = ()

    @property
    def scores0(self) -> Floats:
        return self.scores[self.labels == 0]

    @property
    def scores1(self) -> Floats:
        return self.scores[self.labels == 1]

    @property
    def could_be_probabilities(self) -> bool:
        return bool(self.scores.min() >= 0 and self.scores.max() <= 1)

    def __repr__(self) -> str:
        positives = int(self.labels.sum())
        negatives = len(self.labels) - positives
        counts = f"{len(self.labels):,} scores: {positives:,} positive, {negatives:,} negative"
        return "\n".join([counts, *self.notes])
