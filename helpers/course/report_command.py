"""`vanishing-errors report`: its options, and the files that it writes.

Imports wait until they are needed, so that `check` can report on one that is broken.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from helpers._core.messages import Argument, InputError
from helpers._core.saving import save_text
from helpers.course.output_files import free_path
from helpers.reports.request import Request

if TYPE_CHECKING:
    from helpers.reports.blocks import Report

_COLUMNS = {
    "label": "the column of true classes, if it is not obvious",
    "score": "the column of scores or decisions, if it is not obvious",
    "baseline": "the column of an older model, to compare with",
    "group": "the column of patients, speakers or bursts, if cases come in groups",
    "count": "the column that says how many cases each row stands for",
}
_QUESTIONS = {
    "threshold": "judge this threshold (default: 0.5 for probabilities, and else 0)",
    "max_fpr": "choose a threshold whose false-alarm rate on new cases is at most this",
    "min_recall": "choose a threshold whose recall on new cases is at least this",
    "prevalence": "the share of positives in use, for precision (default: the file's)",
    "margin": "with --baseline: the largest loss that still counts as no worse, such as 0.01",
    "baseline_threshold": "with --baseline: the old model's threshold, if it differs",
    "alpha": "ask for a rule that averages scores, with this target for false alarms",
    "beta": "the same, for misses. If only one of the two is given, the other is 1e-6",
}
_OUTPUTS = {
    "output": ("-o", "the page"),
    "rule": ("--rule", "the rule"),
    "json": ("--json", "JSON"),
}


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="one held-out case a row")

    reading = parser.add_argument_group("reading the file")
    for name, meaning in _COLUMNS.items():
        reading.add_argument(f"--{name}", metavar="COLUMN", help=meaning)
    meaning = "the positive class, unless the labels are 0/1, -1/1, true/false or yes/no"
    reading.add_argument("--positive", metavar="CLASS", help=meaning)
    meaning = "take every class but the positive one as negative"
    reading.add_argument("--one-vs-rest", action="store_true", help=meaning)
    meaning = "for a dependent stream: make groups of this many consecutive rows of a class"
    reading.add_argument("--block", type=int, metavar="ROWS", help=meaning)
    reading.add_argument("--encoding", default="utf-8", help="the file's (default: %(default)s)")

    asking = parser.add_argument_group("questions")
    for name, meaning in _QUESTIONS.items():
        asking.add_argument(Argument(name).as_option(), type=float, metavar="X", help=meaning)

    writing = parser.add_argument_group("what to write")
    meaning = "the page (default: %(default)s)"
    writing.add_argument("-o", "--output", default="report.html", metavar="PAGE", help=meaning)
    writing.add_argument("--rule", metavar="FILE", help="save the rule, for `apply`")
    writing.add_argument("--json", metavar="FILE", help="save the page's numbers")
    writing.add_argument("--force", action="store_true", help="replace files that exist")


def report(options: Namespace) -> None:
    from helpers.reports.page import page_of
    from helpers.reports.record import json_of
    from helpers.reports.terminal import text_of

    request = Request(**{name: getattr(options, name) for name in _QUESTIONS})
    _refuse_idle_options(options, request)
    paths = _output_paths(options)
    found = _report_on_file(options, request)
    texts = {"output": page_of(found)} | ({"json": json_of(found)} if "json" in paths else {})
    print(text_of(found))
    for name, text in texts.items():
        save_text(paths[name], text)
        print(f"Wrote {paths[name]}")
    if "rule" in paths:
        if found.rule and not (request.asks_for_a_threshold or request.targets):
            print(f"\n{found.rule}")  # the rule of the usual threshold, which the page leaves out
        _save_rule(found, paths["rule"])


def _refuse_idle_options(options: Namespace, request: Request) -> None:
    """An option that would do nothing, or two that ask for different things, is a mistake."""
    for name in "margin", "baseline_threshold":
        if getattr(options, name) is not None and options.baseline is None:
            option = Argument(name).as_option()
            raise ValueError(f"{option} is for comparing two models. Give --baseline too.")
    if options.rule is not None and request.targets and request.sets_a_limit:
        raise ValueError(
            "--rule saves one rule, but you ask for two: a threshold for one score, and a rule for "
            "an average. Leave out either --max-fpr and --min-recall, or --alpha and --beta."
        )


def _output_paths(options: Namespace) -> dict[str, Path]:
    taken, paths = {"the file of scores": options.file}, {}
    for name, (option, content) in _OUTPUTS.items():
        if (given := getattr(options, name)) is not None:
            paths[name] = free_path(given, option, taken, force=options.force)
            taken[f"the file for {content}"] = given
    return paths


def _report_on_file(options: Namespace, request: Request) -> "Report":
    from helpers.reports.on_outcomes import report_on_outcomes
    from helpers.reports.on_scores import report_on_scores
    from helpers.scores.files import load_scores
    from helpers.scores.outcomes import load_outcomes

    def given(*names: str) -> dict[str, Any]:
        return {name: getattr(options, name) for name in names}

    columns = given("score", "baseline", "group", "count", "encoding")
    try:
        cases = load_scores(
            options.file, **columns, **given("label", "positive", "one_vs_rest", "block")
        )
    except InputError as error:
        has_no_labels = error.kind == "no column found" and error.facts["role"] == "label"
        if not has_no_labels or options.positive is not None or options.block is not None:
            raise
        try:
            outcomes = load_outcomes(options.file, **columns)
        except ValueError:
            raise error from None  # it is no file of results either, and labels are likelier
        return report_on_outcomes(outcomes, request)
    return report_on_scores(cases, request)


def _save_rule(found: "Report", path: Path) -> None:
    if found.rule is None:
        left = " The file that was there before is unchanged." if path.exists() else ""
        raise InputError(
            "no rule",
            "{path} was not written, because there is no rule. {why}{left}",
            path=path,
            why=found.why_no_rule,
            left=left,
        )
    found.rule.save(path)
    print(f"Wrote {path}")
