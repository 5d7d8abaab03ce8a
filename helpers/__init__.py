"""The numerics behind the Vanishing Errors course.

Figures are in `helpers.plots` and sliders in `helpers.explorers`; importing this loads neither.
"""

from helpers.auc import auc_interval, compare_auc
from helpers.confusion import confusion_counts
from helpers.d3f import D3F, train_d3f
from helpers.labelled import LabelledScores
from helpers.mnist import Mnist, load_mnist
from helpers.score_files import load_scores
from helpers.sequence import SequenceTest

__all__ = [
    "D3F",
    "LabelledScores",
    "Mnist",
    "SequenceTest",
    "auc_interval",
    "compare_auc",
    "confusion_counts",
    "load_mnist",
    "load_scores",
    "train_d3f",
]
