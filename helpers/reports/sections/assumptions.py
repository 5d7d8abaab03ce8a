"""What no file can show, and how the numbers were computed."""

from helpers._core.messages import Argument, Message
from helpers.reports.blocks import Headed, Section

_ON_SEQUENCES = Message(
    "sequences",
    "If you can score one subject several times, an average can make errors far rarer. {alpha} and "
    "{beta} set targets for false alarms and misses, and ask for such a rule.",
    alpha=Argument("alpha"),
    beta=Argument("beta"),
)


def assumptions_section(*, grouped: bool, methods: list[str], offer_sequences: bool) -> Section:
    units = "groups" if grouped else "cases"
    parts = [
        (
            "Assumed",
            f"Every interval and promise assumes three things. The cases were held out from "
            f"training and tuning. The {units} are independent. And new {units} will be like "
            "these. No file can prove any of the three: dependence that is weak, or hidden by "
            "shuffling the rows, goes unseen.",
        ),
        (
            "Confidence",
            "A 95% interval or promise comes from a procedure that is right for 95 of every 100 "
            "test sets, on those assumptions.",
        ),
        ("Methods", " ".join(methods)),
    ]
    if offer_sequences:
        parts.append(("Several scores for one decision", _ON_SEQUENCES))
    return Section("Assumptions and methods", [Headed(parts)])


def methods_for_one_model(*, grouped: bool, has_scores: bool) -> list[str]:
    if grouped:
        methods = ["Rates are means over groups, with Chernoff-Hoeffding intervals and limits."]
    else:
        methods = ["Rates have Clopper-Pearson intervals."]
        if has_scores:
            methods.append("A threshold's limit is a tolerance limit, from an order statistic.")
    if has_scores:
        variance = "Obuchowski's" if grouped else "DeLong's"
        methods.append(
            f"The AUC's interval holds both Newcombe's and {variance} on the logit scale. Average "
            "precision has a bootstrap interval."
        )
    return methods


METHODS_FOR_TWO_MODELS = (
    "The models are compared on the same cases: rates by Tango's interval (with groups, by "
    "Student's t on the groups' sums), and the AUC by DeLong's paired variance."
)
METHODS_FOR_SEQUENCES = (
    "The bounds for an average are the errors of the worst-case distribution in a 95% confidence "
    "band. They assume nothing about the tails, and allow for choosing the rule from these scores."
)
