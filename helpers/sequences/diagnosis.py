"""What held-out scores show against taking them as a clean sample of independent cases."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers._core.inputs import Floats
from helpers._core.messages import Argument, Message
from helpers._core.results import Readable, headed_paragraphs
from helpers.scores.labelled import LabelledScores, labelled_scores
from helpers.scores.text import quoted
from helpers.sequences import symptoms
from helpers.sequences.distribution import LARGEST_SCORE
from helpers.sequences.observations import ClassScores, by_class
from helpers.sequences.row_order import block_length, looks_sorted

# The kinds of finding, from the gravest down.
KINDS = (
    "unused counts",
    "classes swapped",
    "unused groups",
    "dependence in order",
    "scores of the predicted class",
    "outlier",
    "order unknown",
    "unnamed groups",
    "heavy tail",
    "dependence in groups",
    "long tail",
    "groups tried",
)
VOIDING_KINDS = ("unused counts", "unused groups", "dependence in order")
_ENOUGH_BLOCKS = 50  # of each class: with fewer, a rule is very long, if there is one at all


@dataclass(frozen=True, eq=False)
class Diagnosis(Readable):
    """`findings` are `Message`s, the gravest first. Finding nothing proves nothing.

    `could_check_order` is False if the rows are sorted by score, or have no order.

    >>> diagnose(LabelledScores([0, 1], [-1, 1]))
    Nothing was found against these scores, which does not prove that they are sound.
    """

    findings: tuple[Message, ...]
    could_check_order: bool

    @property
    def voids_intervals(self) -> bool:
        """Whether the rows, or the named groups, are demonstrably not the independent units."""
        return bool(self.of_kind(*VOIDING_KINDS))

    def of_kind(self, *kinds: str) -> list[Message]:
        """Pick out some of the findings.

        Parameters
        ----------
        kinds : such as "outlier" or "classes swapped".

        Returns
        -------
        The findings of those kinds, the gravest first.

        >>> diagnose(LabelledScores([0, 1], [-1, 1])).of_kind("outlier")
        []
        """
        return [finding for finding in self.findings if finding.kind in kinds]

    def __str__(self) -> str:
        if not self.findings:
            return (
                "Nothing was found against these scores, which does not prove that they are sound."
            )
        return headed_paragraphs(("Finding", finding) for finding in self.findings)


def diagnose(cases: LabelledScores) -> Diagnosis:
    """Look for dependence, swapped classes, outliers, long tails and unused columns.

    Parameters
    ----------
    cases : held-out scores and their labels, in the order in which they came, with any groups.

    Returns
    -------
    A `Diagnosis`, each of whose `findings` says what to do.

    >>> cases = LabelledScores([0] * 5 + [1] * 5, [7, 9, 6, 8, 5, 1, 3, 0, 4, 2])
    >>> diagnose(cases).findings[0].kind
    'classes swapped'
    """
    require_both_classes(cases)
    if float(np.abs(cases.scores).max()) > LARGEST_SCORE:
        raise ValueError(f"A score is past the limit of ±{LARGEST_SCORE:g}. Rescale the scores.")
    classes = by_class(cases)
    observations = [one.observations for one in classes]
    findings = _from_notes(cases)
    findings += symptoms.swapped_classes(observations[0], observations[1], cases.classes)
    findings += _from_possible_groups(cases, classes)

    is_hidden = [True, True]
    if cases.has_order and not cases.is_sorted:
        is_hidden = [_order_is_hidden(one) for one in classes]
    if any(is_hidden):
        findings.append(_order_unknown(cases))
    in_order = _dependence_in_order(cases, classes, is_hidden)
    if in_order:
        cure = _cure_for_dependence(cases, findings, [observations[k] for k in in_order])
        first, *others = in_order.values()
        findings += [_with_cure(first, cure), *others]

    for label, one in enumerate(classes):
        if one.codes is not None:
            findings += symptoms.dependence_in_groups(one.scores, one.codes, f"H{label}")
    if not cases.could_be_probabilities:  # which are bounded, so that none can outweigh the rest
        findings += symptoms.stray_scores(cases) + symptoms.heavy_tails(*observations)
    findings.sort(key=lambda finding: KINDS.index(finding.kind))
    return Diagnosis(tuple(findings), could_check_order=not any(is_hidden))


def require_both_classes(cases: LabelledScores) -> None:
    if not isinstance(cases, LabelledScores):
        raise ValueError(
            "Give what load_scores or classifier_scores returns, or LabelledScores(labels, "
            f"scores), not a {type(cases).__name__}."
        )
    if np.ptp(cases.labels) == 0:
        labelled_scores(cases.labels, cases.scores)  # for its refusal


def _from_notes(cases: LabelledScores) -> list[Message]:
    kinds = {"unused counts", "scores of the predicted class"}
    if not cases.possible_groups:  # or else the columns themselves are tried
        kinds.add("unnamed groups")
    return [note for note in cases.notes if isinstance(note, Message) and note.kind in kinds]


def _from_possible_groups(cases: LabelledScores, classes: list[ClassScores]) -> list[Message]:
    """Try each unused column as groups. If groups are named, ask whether it joins some of them."""
    findings = []
    for name, column in cases.possible_groups.items():
        alike, could_try = [], False
        for label, one in enumerate(classes):
            codes = pd.factorize(np.asarray(column)[cases.labels == label])[0]
            if one.codes is not None:
                codes = codes[np.unique(one.codes, return_index=True)[1]]
            is_named = codes >= 0
            scores, codes = one.observations[is_named], codes[is_named]
            could_try |= 1 < len(np.unique(codes)) < len(codes)
            alike += symptoms.dependence_in_groups(scores, codes, f"H{label}")
        findings.append(_about_column(name, alike, could_try))
    return findings


def _about_column(name: str, alike: list[Message], could_try: bool) -> Message:
    facts = {"column": quoted(name), "group": Argument("group", name)}
    if alike:
        return Message(
            "unused groups",
            "The rows are not independent: scores with the same value in column {column} are alike "
            "(intraclass correlation {share:.2f}). To count those groups instead, give {group}.",
            share=max(one.facts["share"] for one in alike),
            **facts,
        )
    if could_try:
        return Message(
            "groups tried",
            "Column {column} looks like groups, so it was tried, and scores of one group were not "
            "found to be alike. Weak dependence could still be there: to allow for it, give "
            "{group}.",
            **facts,
        )
    return Message(
        "unnamed groups",
        "Column {column} looks like groups, but too few of them repeat within a class to test "
        "whether their scores are alike. If they may be, give {group}.",
        **facts,
    )


def _order_is_hidden(one: ClassScores) -> bool:
    return looks_sorted(one.scores) or (one.codes is not None and looks_sorted(one.observations))


def _order_unknown(cases: LabelledScores) -> Message:
    cause = "The rows are sorted by score, wholly or in part"
    if not cases.has_order:
        cause = "The rows are not in the order in which the cases came"
    return Message(
        "order unknown",
        "{cause}, so dependence between cases could not be looked for. If cases are dependent, "
        "the true errors can be many times those stated. Give one row for each case, in the order "
        "in which the cases came.",
        cause=cause,
    )


def _dependence_in_order(
    cases: LabelledScores, classes: list[ClassScores], is_hidden: list[bool]
) -> dict[int, Message]:
    """The finding for each class that has one, by its label."""
    found = {}
    for label, one in enumerate(classes):
        # Sorting within each group leaves the order of the groups as it was.
        groups_keep_order = (
            one.codes is not None
            and cases.has_order
            and np.all(np.diff(one.codes) >= 0)
            and not looks_sorted(one.observations)
        )
        if groups_keep_order or not is_hidden[label]:
            unit = "scores" if one.codes is None else "groups"
            for finding in symptoms.dependence_in_order(one.observations, f"H{label}", unit):
                found[label] = finding
    return found


def _with_cure(finding: Message, cure: Message) -> Message:
    template = f"{finding.template} {cure.template}"
    return Message(finding.kind, template, **finding.facts, **cure.facts)


def _cure_for_dependence(
    cases: LabelledScores, findings: list[Message], streams: list[Floats]
) -> Message:
    for finding in findings:
        if finding.kind == "unused groups":
            return Message("cure", "First give {group}.", group=finding.facts["group"])
    length = max(block_length(stream) for stream in streams)
    if cases.groups is not None:
        return Message(
            "cure",
            "Make the groups larger, by joining about {length:,} neighbouring ones into one.",
            length=length,
        )
    advice = (
        "If the rows come from patients, speakers or bursts, name that column with {group}. If "
        "they are one stream, give {block}, to count each {length:,} consecutive rows of a class "
        "as one observation."
    )
    facts = {"group": Argument("group"), "block": Argument("block", length), "length": length}
    sizes = np.bincount(cases.labels)
    if more := int(np.maximum(_ENOUGH_BLOCKS * length - sizes, 0).sum()):
        advice += (
            " A useful rule takes about {enough} such blocks of each class, which is {more:,} more "
            "rows. If the scores drift, and never settle, no length of block will do."
        )
        facts |= {"enough": _ENOUGH_BLOCKS, "more": more}
    return Message("cure", advice, **facts)
