"""The numerics behind the Vanishing Errors course.

Figures are in `helpers.plots` and sliders in `helpers.explorers`; importing this loads neither.
"""

import sys

from helpers._compat.old_paths import OldPaths, old_attributes
from helpers._core.results import spell_out_what_stdout_lacks
from helpers.evaluation.at_threshold import OperatingPoint, operating_point
from helpers.evaluation.auc import AucComparison, AucInterval, auc_interval, compare_auc
from helpers.evaluation.average_precision import AveragePrecision, average_precision_interval
from helpers.evaluation.comparison import ModelComparison, compare_models, compare_outcomes
from helpers.evaluation.comparison_measures import MeasureComparison
from helpers.evaluation.confidence_sequences import ConfidenceSequence, confidence_sequence
from helpers.evaluation.confusion import Confusion, confusion_counts
from helpers.evaluation.estimates import IntervalEstimate
from helpers.evaluation.judges import CorrectedProportion, corrected_proportion
from helpers.evaluation.little_bootstraps import BagInterval, bag_of_little_bootstraps
from helpers.evaluation.out_of_bag import OutOfBagErrors, out_of_bag_errors
from helpers.evaluation.paired import paired_difference, paired_sample_size
from helpers.evaluation.promise_check import ErrorCheck, PromiseCheck, check_promise
from helpers.evaluation.resampled_t import (
    TInterval,
    TTest,
    corrected_t_interval,
    corrected_t_test,
    five_by_two_t_test,
)
from helpers.evaluation.thresholds import choose_threshold, rule_at_threshold
from helpers.examples.d3f import D3F, train_d3f
from helpers.examples.mnist import Mnist, load_mnist
from helpers.examples.phrases import load_phrases
from helpers.examples.voices import load_voices
from helpers.examples.writers import load_writers
from helpers.scores.classifiers import classifier_scores, to_log_odds
from helpers.scores.files import load_scores, sample_scores_path
from helpers.scores.labelled import LabelledScores
from helpers.scores.outcomes import load_outcomes
from helpers.scores.rule import Rule
from helpers.scores.rule_files import load_rule
from helpers.sequences._tails.tilting import Tilt
from helpers.sequences.alarms import Cusum
from helpers.sequences.diagnosis import Diagnosis, diagnose
from helpers.sequences.distribution import ScoreDistribution
from helpers.sequences.groups import GroupedTest, GroupErrors, GroupEstimate
from helpers.sequences.guarantee import Bounds, Guarantee
from helpers.sequences.planning import GuaranteedPlan, Plan
from helpers.sequences.rate_bands import RateBand, rate_band
from helpers.sequences.results import Errors, Estimate, Rates, Simulation
from helpers.sequences.sequence import SequenceTest
from helpers.sequences.stopping import Sequential
from helpers.sequences.trust import TrustVerdict, trust_verdict
from helpers.sequences.votes import VoteBound, vote_bound
from helpers.sequences.worst_case import WorstCaseDistribution

# fmt: off
__all__ = [
    # scores and rules
    "LabelledScores", "Rule", "classifier_scores", "load_outcomes", "load_rule", "load_scores",
    "sample_scores_path", "to_log_odds",
    # one observation
    "auc_interval", "average_precision_interval", "check_promise", "choose_threshold",
    "confidence_sequence", "confusion_counts", "corrected_proportion", "operating_point",
    "rule_at_threshold",
    # resampling
    "bag_of_little_bootstraps", "corrected_t_interval", "out_of_bag_errors",
    # two models
    "compare_auc", "compare_models", "compare_outcomes", "corrected_t_test", "five_by_two_t_test",
    "paired_difference", "paired_sample_size",
    # many observations
    "GroupedTest", "SequenceTest", "diagnose", "rate_band", "trust_verdict", "vote_bound",
    # examples
    "D3F", "Mnist", "load_mnist", "load_phrases", "load_voices", "load_writers", "train_d3f",
    # results
    "AucComparison", "AucInterval", "AveragePrecision", "BagInterval", "Bounds", "Confusion",
    "Diagnosis", "ErrorCheck", "Errors", "Estimate", "GroupErrors", "GroupEstimate", "Guarantee",
    "GuaranteedPlan", "IntervalEstimate", "MeasureComparison", "ModelComparison", "OperatingPoint",
    "OutOfBagErrors", "Plan", "PromiseCheck", "RateBand", "Rates", "ScoreDistribution",
    "Sequential", "Simulation", "TInterval", "TTest", "Tilt", "TrustVerdict", "VoteBound",
    "ConfidenceSequence", "CorrectedProportion", "Cusum", "WorstCaseDistribution",
]
# fmt: on

# First, so that Python does not load a second copy of a module from an old package's new folder.
sys.meta_path.insert(0, OldPaths())
__getattr__ = old_attributes(__name__)
spell_out_what_stdout_lacks()
