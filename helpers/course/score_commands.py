"""The commands that work on a user's own file of scores."""

import os
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from helpers._core.messages import as_command

FILE_OPTIONS = {
    "label": "the column of true classes, if it is not obvious",
    "score": "the column of scores, if it is not obvious",
    "positive": "the positive class, unless the labels are 0/1, -1/1, true/false or yes/no",
    "group": "the column of writers, patients or bursts, if cases come in groups",
    "encoding": "the file's encoding (default: utf-8)",
}


def report(options: Namespace) -> None:
    from helpers.reports.page import report_page
    from helpers.scores.files import load_scores
    from helpers.sequences.trust import trust_verdict

    source, page = (Path(os.path.expanduser(name)) for name in (options.file, options.output))
    if page.exists() and source.exists() and page.samefile(source):
        raise ValueError(f"{page} is the file of scores. Give -o another name.")
    if os.path.lexists(page) and not options.force:
        raise ValueError(f"{page} exists. Give -o another name, or add --force to replace it.")
    given = {name: text for name in FILE_OPTIONS if (text := getattr(options, name)) is not None}
    cases = load_scores(source, **given)
    verdict = trust_verdict(cases, alpha=options.alpha, beta=options.beta)
    cases = replace(cases, notes=tuple(map(as_command, cases.notes)))
    verdict = replace(verdict, reasons=tuple(map(as_command, verdict.reasons)))
    html = report_page(cases, verdict, options.alpha, options.beta)
    with page.open("w" if options.force else "x", encoding="utf-8", errors="replace") as stream:
        stream.write(html)
    print(*cases.notes, "", verdict, f"\nWrote {page}", sep="\n")
