from functools import partial
from unittest.mock import patch

import numpy as np
from pytest import approx
from scipy import stats
from sklearn.metrics import roc_auc_score

from helpers import LabelledScores, SequenceTest, auc_interval, to_log_odds, trust_verdict
from helpers._core.messages import kind_of
from helpers.explorers import investigation
from helpers.sequences.cautions import SMALL_ESS
from helpers.sequences.trust import LARGE_FACTOR, TINY_ESS


def claims(lesson):
    about_the_file(lesson)
    about_the_arithmetic(lesson)
    about_luck(lesson)
    about_outliers(lesson)
    about_the_order(lesson)
    about_deploying(lesson)
    about_the_levels(lesson)
    about_the_known_population(lesson)
    about_groups(lesson)
    about_tumours(lesson)


def about_the_file(lesson):
    mail, spam = lesson.mail, lesson.spam
    lesson.quotes("wrong about one message in {}", 1 / np.mean((mail.scores >= 0.5) != mail.labels))
    lesson.quotes("choose finite log-odds for {} scores", np.sum(mail.scores % 1 == 0))
    lesson.quotes("All {} scores of 0 belong to honest messages", np.sum(mail.scores0 == 0))
    with lesson.says("The error hardly moves"), lesson.says("the choice hardly matters here"):
        for lowest in (-7, -30, -100):
            moved = SequenceTest(np.where(mail.scores0 == 0, lowest, spam.scores0), spam.scores1)
            assert moved.errors(-0.3, 12).alpha == approx(lesson.claimed.alpha, rel=0.02)
    near, far = (
        SequenceTest(spam.scores0, np.append(spam.scores1, lowest)).errors(-0.3, 12).beta
        for lowest in (-7, -100)
    )
    with lesson.says("could have caused a miss, and our choice would have mattered a great deal"):
        assert far > 1000 * near

    sample = lesson.my_verdict
    with lesson.says("test this claim: 5 messages give α ≤ 0.0001 and β ≤ 0.01"):
        assert sample.plan.n == 5 < sample.guarantee.n
    with lesson.says("in the shuffled sample it still finds no dependence"):
        assert not sample.rows_depend
    with patch.object(investigation, "display") as display:
        investigation._show_explorer(mail, sample)
    opened = display.call_args.args[0].values
    with lesson.says("the explorer opens on that plan"):
        assert (opened["gamma"], opened["n"]) == (sample.plan.gamma, sample.plan.n)


def about_the_arithmetic(lesson):
    spam, test, claimed = lesson.spam, lesson.test, lesson.claimed
    worst = {n: max((e := test.errors(-0.3, n)).alpha, e.beta) for n in range(1, 13)}
    with lesson.says(
        "At γ = −0.3, both exact errors first fall below one in a million at $n = 12$"
    ):
        assert [n for n, error in worst.items() if error < 1e-6] == [12]
    with lesson.says("the CLT's α is too *high*, by more than ten times at $n = 12$"):
        assert test.errors(-0.3, 12, "clt").alpha > 1e-5 > 10 * claimed.alpha
    counted = np.mean(np.random.default_rng(0).choice(spam.scores0, (400_000, 5)).mean(1) >= -0.3)
    with lesson.says("The counted α follows the exact curve, and so does the large-deviations"):
        assert counted == approx(test.errors(-0.3, 5).alpha, rel=0.2)
        assert test.errors(-0.3, 12, "ldp").alpha == approx(claimed.alpha, rel=0.15)
    with lesson.says("On the spam scores its α is too high"):
        assert test.errors(-0.3, 5, "clt").alpha > 3 * counted
    with lesson.says("score very low, which inflates the standard deviation $σ_0$"):
        assert stats.skew(spam.scores0) < -0.5


def about_luck(lesson):
    verdict = trust_verdict(lesson.spam, alpha=1e-6, beta=1e-6)
    errors = lesson.test.errors(-0.3, [12, 13, 14])
    factors = np.exp(2 * np.outer(lesson.standard_errors, errors.n))
    is_safe = np.max(factors * [errors.alpha, errors.beta], axis=0) < 1e-6
    with lesson.says("the errors of 12 messages could be over the target"):
        assert is_safe.tolist() == [False, False, True] and verdict.plan.n == 12
    lesson.quotes("a **margin** of {} more", verdict.n_with_margin - verdict.plan.n)
    lesson.quotes("cured by {} messages", verdict.n_with_margin)


def about_outliers(lesson):
    verdict, rule = lesson.verdict, lesson.rule
    true_error = partial(lesson.true_error, lesson.log_odds)
    honest = len(lesson.spam.scores0)
    lesson.quotes("A typical honest message scores {} in log-odds", lesson.test.h0.mean)
    lesson.quotes("We have {}.", honest)
    lesson.quotes("$(60 - 44)/12 = {}$", np.mean([60] + 11 * [-4]))
    lesson.quotes("α is about $12/5000$, or {}%", 100 * 12 / 5000)
    lesson.quotes("$q$ must be below one in {} million", 12 / 1e-6 / 1e6)
    lesson.quotes(r"$3/m \le 1/{}$ takes {} million messages", 12 / 1e-6, 3 * 12)
    lesson.quotes("Our {} show only that $q$ is below one in {}", honest, honest / 3)

    with lesson.says('after suspect 4, when the verdict says "supported"'):
        assert verdict.level == "supported"
    lesson.quotes("The rule takes {} messages", rule.n)
    lesson.quotes("sign now, for {} messages", rule.n)
    lesson.quotes("made harmless by {} clipped scores", rule.n)
    with lesson.says("the bug added to about one honest message in 5,000"):
        assert round(len(lesson.log_odds[0]), -3) == 5000
    with lesson.says("nearly every account that triggers the bug is closed"):
        assert true_error(-0.3, 12) == approx(12 / len(lesson.log_odds[0]), rel=0.05)
    with lesson.says("misses its target over a thousandfold, and the margin is no help"):
        assert true_error(-0.3, 14) >= true_error(-0.3, 12) > 1e-3
    with lesson.says("The rule meets the target, although"):
        assert lesson.true_error(lesson.probabilities, rule.gamma, rule.n, rule.clip) < 1e-7


def about_the_order(lesson):
    honest, rule, second = lesson.unshuffled.scores0, lesson.rule, lesson.second_verdict
    with lesson.says("looks for neighbouring rows that are alike, and found none"):
        assert not lesson.verdict.rows_depend
    shuffled, ordered = (row[:1764].reshape(-1, 12) for row in (lesson.spam.scores0, honest))
    reach = 2 * honest.std() / np.sqrt(12)
    with lesson.says("About 95% of the means then lie within"), lesson.says("nearly all inside it"):
        assert np.mean(abs(shuffled.mean(axis=1) - honest.mean()) < reach) == approx(0.95, abs=0.03)
    last = ordered.mean(axis=1)[-25:] - honest.mean()
    with lesson.says("the last few hundred honest messages lean towards spam"):
        assert np.mean(last > 0) > 0.9
    with lesson.says("the last sixth lie high, many above the band"):
        assert np.sum(last > reach) >= 8
    with lesson.says("twice the variance that independence allows"):
        assert lesson.variance_inflation(ordered) == approx(2, abs=0.1)

    rng = np.random.default_rng(0)
    with lesson.says("no shuffle comes near"):
        assert lesson.order_on_trial(honest, 12, rng) == (0, True)
    with lesson.says("The file's order passes"):
        assert lesson.order_on_trial(lesson.spam.scores0, 12, rng)[0] > 0.05
    with lesson.says("The spam passes too"):
        assert lesson.order_on_trial(lesson.unshuffled.scores1, 12, rng)[0] > 0.05
    with lesson.says("so the verdict now gives no rule"):
        assert second.level == "unsupported" and second.rule is None
        reason = second.reasons[0]
        assert (reason.kind, reason.facts["hypothesis"]) == ("dependence in order", "H0")
    with lesson.says("the rule's α is over the target"):
        assert lesson.late.errors(rule.gamma, rule.n).alpha > 1.5e-6


def about_deploying(lesson):
    loaded, accounts = lesson.loaded, lesson.new_accounts
    lesson.quotes("the {} scores of one decision", loaded.n)
    with lesson.says("`load_rule` reads it back"):
        assert loaded == lesson.rule_to_deploy == lesson.my_verdict.rule
    with lesson.says("The first account stays open, although one of its messages scored 1"):
        assert loaded.decide(accounts).tolist() == [False, True] and max(accounts[0]) == 1
    with lesson.says("For probabilities of 0 and 1, the rule always uses the finite log-odds"):
        for batch in [0.0, 0.5], [0.0, 1e-30]:
            assert lesson.log_odds_rule.rescale(batch)[0] == lesson.spam.scores.min()
    with lesson.says("the same message could get a different score in tomorrow's batch"):
        today, tomorrow = (
            to_log_odds(LabelledScores([0, 0, 1], [0.0, other, 0.9])) for other in (0.1, 0.001)
        )
        assert today.scores[0] != tomorrow.scores[0]
    with lesson.says("Then the rule is just a threshold"):
        rule = lesson.one_message_rule
        assert (rule.n, rule.clip, rule.alpha, rule.confidence_level) == (1, None, 0.01, 0.95)
        assert np.mean(rule.decide(lesson.mail.scores0)) < 0.01


def about_the_levels(lesson):
    lesson.quotes("Each ESS is {} or more, and neither factor is over {}", SMALL_ESS, LARGE_FACTOR)
    lesson.quotes("Each ESS is {} or more, but", TINY_ESS)
    lesson.quotes("An ESS is below {}, or no margin", TINY_ESS)


def about_the_known_population(lesson):
    trials, verdicts = lesson.trials, lesson.verdicts
    true_error = partial(lesson.true_error, lesson.log_odds)
    lesson.quotes("We draw {} held-out files", len(trials))
    outliers = [
        [why.facts["score"] for why in said.reasons if kind_of(why) == "outlier"]
        for said in verdicts
    ]
    named = np.array([60 in scores for scores in outliers])
    rng, holds_one = np.random.default_rng(0), []
    for size in (100, 100, 400, 400, 1500, 1500, 1500, 1500):
        holds_one.append(60 in rng.choice(lesson.log_odds[0], size))
        rng.choice(lesson.log_odds[1], size)
    with lesson.says("If a file does hold a score of 60, the verdict names that outlier"):
        assert named.tolist() == holds_one
    with lesson.says("Most files hold no score of 60"):
        assert 0 < named.sum() < 4
    with lesson.says("Their estimates miss the target over a thousandfold"):
        assert np.all(trials["the estimate"][~named] > 1e-3)
    with lesson.says("All eight rules meet the target"):
        assert np.all(trials["the rule"] < 1e-7)
    supported = [said for said in verdicts if said.level == "supported"]
    with lesson.says('even when "supported"'), lesson.says("each ESS is 100 or more"):
        assert supported and all(min(said.plan.ess0, said.plan.ess1) > 100 for said in supported)
    with lesson.says("a margin does not mend that"):
        for said in verdicts:
            if said.n_with_margin:
                assert true_error(said.plan.gamma, said.n_with_margin) > 1e-3


def about_groups(lesson):
    with lesson.says("There is a rule, but it counts *groups*"):
        assert lesson.by_account.counts_groups and lesson.by_account.guarantee
    with lesson.says("whose further copies of one message add little evidence"):
        for label in (0, 1):
            accounts = lesson.scores[lesson.labels == label].reshape(-1, 4)
            assert lesson.variance_inflation(accounts) > 3.4


def about_tumours(lesson):
    tumours, judged, spam = lesson.tumours, lesson.tumour_verdict, lesson.spam
    lesson.quotes("{} cases say little about a tail", len(tumours.scores))
    lesson.quotes("it has {} cases", len(tumours.scores))
    with lesson.says("This AUC is higher than the spam filter's"):
        ours, theirs = (roc_auc_score(cases.labels, cases.scores) for cases in (tumours, spam))
        assert ours > theirs
    with lesson.says("The plug-in plan needs fewer observations for tumours than for spam"):
        assert judged.plan.n < lesson.verdict.plan.n
    with lesson.says("But the rule needs more"):
        assert judged.level == "unsupported" and judged.guarantee.n > lesson.rule.n
    usual = auc_interval(tumours.labels, tumours.scores)
    with lesson.says("The usual interval warns that it tends to be too narrow"):
        assert [warning.kind for warning in usual.warnings] == ["extreme AUC"]
        assert auc_interval(tumours.labels, tumours.scores, method="combined").low < usual.low
