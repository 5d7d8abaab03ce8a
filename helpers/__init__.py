"""The numerics behind the Vanishing Errors course.

Figures are in `helpers.plots` and sliders in `helpers.explorers`; importing this loads neither.
"""

from helpers.auc import auc_interval, compare_auc
from helpers.classifiers import classifier_scores, to_log_odds
from helpers.confusion import confusion_counts
from helpers.d3f import D3F, train_d3f
from helpers.labelled import LabelledScores
from helpers.little_bootstraps import bag_of_little_bootstraps
from helpers.mnist import Mnist, load_mnist
from helpers.out_of_bag import out_of_bag_errors
from helpers.rate_bands import rate_band
from helpers.resampled_t import corrected_t_interval, corrected_t_test, five_by_two_t_test
from helpers.score_files import load_scores, sample_scores_path
from helpers.sequence import SequenceTest
from helpers.trust import trust_verdict
from helpers.votes import vote_bound

__all__ = [
    "D3F",
    "LabelledScores",
    "Mnist",
    "SequenceTest",
    "auc_interval",
    "bag_of_little_bootstraps",
    "classifier_scores",
    "compare_auc",
    "confusion_counts",
    "corrected_t_interval",
    "corrected_t_test",
    "five_by_two_t_test",
    "load_mnist",
    "load_scores",
    "out_of_bag_errors",
    "rate_band",
    "sample_scores_path",
    "to_log_odds",
    "train_d3f",
    "trust_verdict",
    "vote_bound",
]
