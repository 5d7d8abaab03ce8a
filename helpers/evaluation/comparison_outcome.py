"""One outcome from several measures of two models.

A claim about *every* measure needs no correction for their number (an intersection-union test).
A claim that *some* measure is better, or worse, is made with Bonferroni's correction.
"""

from helpers._core.messages import Argument, Message
from helpers.evaluation.comparison_measures import (
    ASK_FOR_MARGIN,
    TITLES,
    Measurement,
    in_sequence,
    outcome_of,
    what_would_decide,
)

_RATES = ("recall", "fpr")


def overall_outcome(
    measurements: list[Measurement], margin: float, level: float
) -> tuple[str, Message]:
    """The outcome, and the sentences that give it. A margin of 0 is no margin."""
    strict_level = 1 - (1 - level) / len(measurements)

    def those(outcome: str, margin: float, level: float) -> list[Measurement]:
        return [each for each in measurements if outcome_of(each, margin, level) == outcome]

    gains, losses = those("better", 0, level), those("worse", 0, level)
    worse, undecided = those("worse", margin, level), those("undecided", margin, level)
    clear_gains, clearly_worse = (
        those("better", 0, strict_level),
        those("worse", margin, strict_level),
    )
    details = _details(measurements, margin, level)

    def concluded(outcome: str, kind: str, opening: str, *ending: Message) -> tuple[str, Message]:
        facts = ending[0].facts if ending else {}
        sentences = [Message(kind, opening), *details, *ending]
        counts = {name: facts.get(name) for name in ("needed", "more", "unit")}
        return outcome, in_sequence(kind, sentences, **counts)

    if not worse and not undecided:
        if not losses and (clear_gains or len(gains) == len(measurements)):
            return concluded("better", "better", "The new model is better.")
        ending = [_BY_CHANCE] if gains and not clear_gains else []
        return concluded(
            "no worse", "no worse", "The new model is no worse than the margin.", *ending
        )
    if gains and worse:
        return concluded("undecided", "trade-off", "Neither model is better in every way.", _TRADE)
    offsets = _possible_offsets(measurements, clearly_worse, margin, level)
    if len(worse) == len(measurements) or (clearly_worse and not offsets):
        return concluded("worse", "worse", "The new model is worse.")

    if clearly_worse:
        # What is open is whether the loss buys a gain, so that gain is what more cases must show.
        opening, remedies = _PERHAPS_A_TRADE, [what_would_decide(offsets[0], 0, level)]
    elif worse:
        opening = _UNDECIDED
        remedies = [min((what_would_decide(m, margin, strict_level) for m in worse), key=_growth)]
        remedies.append(_BY_CHANCE)
    else:
        opening = _UNDECIDED
        pressing = [each for each in undecided if each.gain.size == 1] or undecided
        remedies = [max((what_would_decide(m, margin, level) for m in pressing), key=_growth)]
        remedies += [] if margin else [ASK_FOR_MARGIN]
    return concluded("undecided", "undecided", opening, *remedies)


_UNDECIDED = "The comparison as a whole is undecided."
_PERHAPS_A_TRADE = "The new model has a loss, which may be the price of a gain."
_BY_CHANCE = Message(
    "several measures",
    "With several measures, one of them may differ this much by chance.",
)
_TRADE = Message(
    "trade-off",
    "More cases would not remove a trade-off. Choose by what each kind of error costs or, if the "
    "models give scores, compare them at the same false-alarm rate, with {limit}.",
    limit=Argument("max_fpr"),
)


def _possible_offsets(
    measurements: list[Measurement], worse: list[Measurement], margin: float, level: float
) -> list[Measurement]:
    """Rates that seem to have gained. Moving a threshold alone makes one worse and one better."""
    if any(each.name == "auc" for each in worse):
        return []
    rates = [each for each in measurements if each.name in _RATES and each.gain.value > 0]
    return [each for each in rates if each.gain.interval(level).high > margin]


def _growth(remedy: Message) -> float:
    """How many times the present sample a remedy asks for, which compares across units."""
    needed, more = remedy.facts["needed"], remedy.facts["more"]
    return float("inf") if needed is None else needed / (needed - more)


def _details(measurements: list[Measurement], margin: float, level: float) -> list[Message]:
    """A sentence for each state that a measure is in."""
    states = {
        ("better", False): "better",
        ("worse", True): "worse by more than the margin of {margin:g}" if margin else "worse",
        ("no worse", True): "worse, but within the margin of {margin:g}",
        ("undecided", True): "worse, perhaps by more than the margin of {margin:g}",
        ("no worse", False): "no worse than the margin of {margin:g}",
        ("undecided", False): "undecided",
    }
    found: dict[tuple[str, bool], list[str]] = {state: [] for state in states}
    for each in measurements:
        state = outcome_of(each, margin, level), outcome_of(each, 0, level) == "worse"
        found[state].append(TITLES[each.name])
    return [
        Message(
            state[0],
            "The {titles} {verb} " + states[state] + ".",
            titles=" and ".join(filter(None, [", ".join(titles[:-1]), titles[-1]])),
            verb="is" if len(titles) == 1 else "are",
            margin=margin,
        )
        for state, titles in found.items()
        if titles
    ]
