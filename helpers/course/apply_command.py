"""`vanishing-errors apply`: its options, and the files that it may write."""

from argparse import ArgumentParser, Namespace

from helpers.course.output_files import free_path


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="a rule that `report --rule` saved")
    parser.add_argument("file", metavar="FILE", help="one new case a row; labels are optional")
    parser.add_argument("-o", "--output", default="decisions.csv", help="default: %(default)s")
    for name, meaning in {
        "score": "the column of scores (default: the one that the rule was made from)",
        "label": "the column of true classes, if there is one and it is not obvious",
    }.items():
        parser.add_argument(f"--{name}", metavar="COLUMN", help=meaning)
    groups = parser.add_mutually_exclusive_group()
    meaning = "the column of patients or accounts (default: the rule's own, if it has one)"
    groups.add_argument("--group", metavar="COLUMN", help=meaning)
    meaning = "make groups of this many consecutive rows, for a rule that was made so"
    groups.add_argument("--block", type=int, metavar="ROWS", help=meaning)
    sequences = parser.add_mutually_exclusive_group()
    meaning = "for a rule that averages n: the column that says which rows make one decision"
    sequences.add_argument("--sequence", metavar="COLUMN", help=meaning)
    meaning = "for a rule that averages n: take the rows, or the groups, n at a time"
    sequences.add_argument("--consecutive", action="store_true", help=meaning)
    parser.add_argument("--positive", help="the positive class, if the labels rename the rule's")
    parser.add_argument("--encoding", default="utf-8", help="the file's (default: %(default)s)")
    parser.add_argument("--force", action="store_true", help="replace the output if it exists")


def apply(options: Namespace) -> None:
    from helpers._core.saving import save_text
    from helpers.course.applied_rule import AppliedRule
    from helpers.course.spreadsheet import as_csv
    from helpers.scores.rule_files import load_rule

    inputs = {"the file of scores": options.file, "the rule": options.rule}
    output = free_path(options.output, "-o", inputs, force=options.force)
    if output.suffix.lower() in (".xlsx", ".parquet", ".json", ".jsonl", ".gz", ".zip"):
        raise ValueError(f"The decisions are plain CSV, not {output.suffix}. End -o with .csv.")
    applied = AppliedRule(load_rule(options.rule), options)
    account = applied.account()
    save_text(output, as_csv(applied.table()))
    print(account, f"\nWrote {output}", sep="\n")
