import numpy as np
from pytest import approx
from scipy import stats

from helpers import SequenceTest, vote_bound


def claims(lesson):
    about_the_frames(lesson)
    about_the_count(lesson)
    about_the_floor(lesson)
    about_what_groups_show(lesson)
    about_more_utterances(lesson)
    about_the_speakers(lesson)
    about_the_vote(lesson)
    about_going_further(lesson)


def about_the_frames(lesson):
    voices = lesson.voices
    lengths = voices.groupby("utterance").size()
    lesson.quotes("recorded {} men", voices.speaker.nunique())
    lesson.quotes(
        "cut into {} to {} short slices of sound, called **frames**", lengths.min(), lengths.max()
    )
    lesson.quotes("in which {} numbers", voices.filter(regex=r"^c\d").shape[1])
    lesson.quotes("has at least {} frames", lengths.min())
    with lesson.says("two by speaker 1 and one by speaker 2"):
        assert voices.groupby("utterance").speaker.first()[[1, 2, 31]].tolist() == [1, 1, 2]
    with lesson.says("a frame is much like the frame before it"):
        before = voices.groupby("utterance")[lesson.features].shift()
        assert voices[lesson.features].corrwith(before).min() > 0.85
    with lesson.says("by the same nine speakers"):
        assert set(lesson.train.speaker) == set(lesson.test.speaker)
        assert not set(lesson.train.utterance) & set(lesson.test.utterance)
    with lesson.says("Five thousand frames"):
        assert round(len(lesson.others), -3) == 5000


def about_the_count(lesson):
    forecast, counted = lesson.forecast, lesson.counted
    lesson.quotes("For seven frames the forecast is ${}$", forecast[6])
    lesson.quotes("At $n = 7$ the count is ${}$", counted.value[6])
    lesson.quotes("about {} million times the forecast", counted.value[6] / forecast[6] / 1e6)
    lesson.quotes("we have $G = {}$ independent values", counted.groups[6])
    with lesson.says("At $n = 1$ the count agrees with the forecast"):
        assert counted.value[0] == approx(forecast[0], rel=0.05)
    with lesson.says("both the forecast and the target lie far below it"):
        assert forecast[6] < 1e-6 < counted.low[6] / 100
    with lesson.says("levels off at a few in a thousand"):
        assert np.all((counted.value[5:] > 2e-3) & (counted.value[5:] < 8e-3))
    with lesson.says("`GroupedTest` makes the same count"):
        assert lesson.shares.mean() == approx(counted.value[6])
    with lesson.says("the one that `GroupedTest` gave"):
        assert lesson.kept[[0, -1]] == approx([counted.low[6], counted.high[6]], rel=1e-3)
    with lesson.says("Beyond $n = 7$, the count uses only the utterances that are long enough"):
        assert counted.groups[0] == counted.groups[6] > counted.groups[-1]


def about_the_floor(lesson):
    with lesson.says("the highest lies around the threshold"):
        assert len(lesson.ranked) == 339 and abs(lesson.ranked[338].mean()) < 1
    effect = 1 + 6 * lesson.rho
    lesson.quotes("With our $ρ = {}$, seven frames have a design effect of {}", lesson.rho, effect)
    lesson.quotes("only $7/{} = {}$ independent frames", effect, 7 / effect)
    model = lesson.others.score.mean(), lesson.between**0.5, lesson.within**0.5, 0.0
    at_seven = lesson.group_alpha(*model, 7)
    lesson.quotes("The model gives $α_7 = {}$", at_seven)
    lesson.quotes("the model's floor is ${}$", lesson.group_alpha(*model, 10**9))
    with lesson.says("lies inside the count's interval"):
        assert lesson.counted.low[6] < at_seven < lesson.counted.high[6]
    with lesson.says("it is not independent from frame to frame"):
        noises = [scores - scores.mean() for scores in lesson.by_utterance]
        neighbours = np.hstack([[noise[:-1], noise[1:]] for noise in noises])
        assert np.corrcoef(neighbours)[0, 1] > 0.5


def about_what_groups_show(lesson):
    lucky = lesson.lucky.errors(0.0, 7).h0
    lesson.quotes("What can {} utterances show?", lesson.counted.groups[6])
    lesson.quotes("come from just {} utterances", lesson.counted.erring[6])
    lesson.quotes("down to 2.5% at $p = {}/G$", lucky.high * lucky.groups)
    lesson.quotes(
        "{} utterances without an error show only that α is below about {}%",
        lucky.groups,
        100 * lucky.high,
    )
    with lesson.says("had recorded none like them"):
        assert lucky.erring == 0
    with lesson.says("The interval does better"):
        assert lesson.held >= 98
        assert np.mean([trial.value for trial in lesson.trials]) == approx(lesson.truth, rel=0.15)
    lesson.quotes("about {} million utterances", lesson.groups_needed(1e-6, 0.95) / 1e6)
    lesson.quotes("the error is below about {}%, since", 100 * (1 - 0.025 ** (1 / 20)))


def about_more_utterances(lesson):
    tests = {k: lesson.grouped.across(k) for k in (6, 3, 2, 1)}
    errors = [test.errors(0.0, 6 // k) for k, test in tests.items()]
    alphas = np.array([one.alpha for one in errors])
    with lesson.says("`grouped.across(per_group=k)` builds that `SequenceTest`"):
        assert tests[2].h0.scores == approx(lesson.means_of_two)
    lesson.quotes("from one utterance, the error is near {}%", 100 * alphas[0])
    with lesson.says("the error falls by over four orders of magnitude"):
        assert np.all(np.diff(alphas) < 0) and alphas[-1] < alphas[0] / 1e4
    with lesson.says(
        "hardly narrow the explorer's histogram. Most of its spread comes from the random"
    ):
        assert 0.85 < tests[6].h0.std / tests[1].h0.std < 1
        assert lesson.between > tests[1].h0.std ** 2 / 2
    with lesson.says("The error falls by a further factor with each added utterance"):
        for k, test in tests.items():
            assert np.all(np.diff(test.errors(0.0, np.arange(1, 18 // k + 1)).log_alpha) < -1)
    with lesson.says("first frames are more spread out"):
        assert tests[1].h0.std > 1.05 * lesson.pooled.h0.std
    with lesson.says("now counts utterances, and it is tiny"):
        assert all(one.ess0 < 20 for one in errors)

    # A mean's variance is the mean of the covariances.
    groups = [np.arange(8) // each for each in (8, 2)]
    one, four = (np.mean((g[:, None] == g) + 2 * np.eye(8)) for g in groups)
    lesson.quotes("the variance $1 + 2/8 = {}$", one)
    lesson.quotes("a quarter of that, {}", four)
    lesson.quotes("worth $3/1.25 = {}$ and $3/0.5 = {}$", 3 / one, 3 / four)


def about_the_speakers(lesson):
    means = {who: lesson.utterance_means(rows) for who, rows in lesson.others.groupby("speaker")}
    with lesson.says("All eight speakers' means lie well below γ"):
        assert len(means) == 8
        assert all(own.mean() + 5 * own.sem() < 0 for own in means.values())
    at_six = {who: SequenceTest(own, [1.0]).errors(0.0, 6).alpha for who, own in means.items()}
    lesson.quotes("most slowly for speaker {}", max(at_six, key=at_six.get))
    with lesson.says("whose mean is the nearest to γ"):
        assert max(means, key=lambda who: means[who].mean()) == 9
    lesson.quotes("the floor is below {}%", 100 * stats.binomtest(0, 8).proportion_ci().high)
    visits = lesson.visits
    lesson.quotes("each of the {} pairs", len(visits))
    lesson.quotes("about one pair in {} its mean is above γ", 1 / np.mean(visits.unheard > 0))
    with lesson.says("Most points lie above the diagonal, and over a dozen lie above"):
        assert np.mean(visits.unheard > visits.heard) > 0.7 and np.sum(visits.unheard > 0) > 12
    with lesson.says("in about half of the pairs above γ, the owner is speaker 8"):
        assert np.mean(visits.owner[visits.unheard > 0] == 8) == approx(0.5, abs=0.1)
    unheard = visits.set_index(["owner", "visitor"]).unheard
    with lesson.says("keep out every visitor, but speaker 2's lock opens for an unheard speaker 4"):
        assert unheard[1].max() < 0 < unheard[2, 4]
    with lesson.says("The error *rises* towards 1"):
        alphas = lesson.intruder.errors(0.0, [1, 3, 6, 60]).alpha
        assert np.all(np.diff(alphas) > 0) and alphas[-1] > 0.99


def about_the_vote(lesson):
    def bound(rows):
        return lesson.group_vote_bound(rows.score.to_numpy(), rows.utterance.to_numpy(), 7, 11)

    others = lesson.others
    lesson.quotes("On all the utterances the bound is ${}$", bound(others))
    lesson.quotes("for speaker 9 the bound is as high as {}", bound(others[others.speaker == 9]))
    with lesson.says("let utterances vote, as images did in lesson 12"):
        assert bound(others) == approx(vote_bound(lesson.grouped.across(7), 0.0, 11).alpha)


def about_going_further(lesson):
    """The writers' result needs their labels, so tests/examples/test_writers.py holds it."""
    with lesson.says("This interval is narrower than Hoeffding's"):
        assert lesson.counted.low[6] < lesson.low < lesson.high < lesson.counted.high[6]
    lesson.quotes("The design effect levels off at {}", np.sum(lesson.r ** abs(np.r_[-99:100])))
    lengths = np.array([10, 20, 40])
    counted = lesson.fading.errors(0.0, lengths).h0
    lags = [np.abs(np.subtract.outer(np.arange(n), np.arange(n))) for n in lengths]
    truth = stats.norm.sf([np.mean(lesson.r**lag) ** -0.5 for lag in lags])
    with lesson.says("The error keeps falling, roughly as if there were $n/9$ independent frames"):
        assert np.all((counted.low < truth) & (truth < counted.high))
        assert np.all(np.diff(counted.value) < 0)
        assert np.log(counted.value) == approx(stats.norm.logsf(np.sqrt(lengths / 9)), rel=0.3)
    with lesson.says("we average them within each group first"):
        assert lesson.by_hand**2 == approx(lesson.with_groups.variance)
    with lesson.says("misses more often than not"):
        assert lesson.coverage["without groups"] < 0.5
    with lesson.says("close to 95%, within the sampling noise of 200 trials"):
        assert lesson.coverage["with groups"] == approx(0.95, abs=0.03)
