"""The command line: its options, and how a fault is reported."""

import argparse
import io
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NoReturn

from helpers._core.messages import as_command, message_of
from helpers.course import apply_command, commands, report_command

NAME = "vanishing-errors"
_INTERRUPTED = 130  # the shell's own status after Ctrl-C
Command = Callable[[argparse.Namespace], int | None]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{NAME}: {message}. See `{NAME} --help`.\n")


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows code page lacks γ, and many names
        sys.stdout.reconfigure(errors="backslashreplace")
    ours, jupyter_options = _split_off_jupyter_options(
        sys.argv[1:] if arguments is None else arguments
    )
    options = _parser().parse_args(ours)
    options.jupyter_options = jupyter_options
    try:
        return options.run(options) or 0
    except ValueError as error:
        print(f"{NAME}: {as_command(message_of(error))}", file=sys.stderr)
    except OSError as error:
        file = error.filename or "a file"
        print(f"{NAME}: cannot use {file}: {error.strerror}.", file=sys.stderr)
    except KeyboardInterrupt:
        print(f"{NAME}: interrupted. Run it again to finish.", file=sys.stderr)
        return _INTERRUPTED
    return 1


def _split_off_jupyter_options(arguments: list[str]) -> tuple[list[str], list[str]]:
    if arguments[:1] == ["lab"]:
        for place, word in enumerate(arguments):
            if word.startswith("-") and word not in ("-h", "--help"):
                return arguments[:place], arguments[place + (word == "--") :]
    return arguments, []


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog=NAME, description="How good is my classifier, and how sure can I be?")
    parser.add_argument("--version", action="version", version=f"{NAME} {version(NAME)}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    _add_students_commands(subparsers)
    _add_score_commands(subparsers)
    _add_instructors_commands(subparsers)
    return parser


def _add_command(subparsers: Any, run: Command, purpose: str) -> argparse.ArgumentParser:
    """The command has the name of the function that runs it."""
    command = subparsers.add_parser(run.__name__, help=purpose, description=purpose)
    command.set_defaults(run=run)
    return command


def _add_folder(command: argparse.ArgumentParser, default: str) -> None:
    meaning = f"default: {default}"
    command.add_argument("folder", nargs="?", default=default, metavar="DIR", help=meaning)


def _add_lessons(command: argparse.ArgumentParser, meaning: str) -> None:
    command.add_argument("lessons", nargs="*", metavar="NN", help=f"{meaning} (default: all)")


def _add_students_commands(subparsers: Any) -> None:
    purpose = "put the course in DIR and open JupyterLab; later options go to JupyterLab"
    _add_folder(_add_command(subparsers, commands.lab, purpose), ".")

    purpose = "put the course in DIR, adding only what is missing"
    _add_folder(_add_command(subparsers, commands.copy, purpose), ".")

    purpose = "put a clean copy of lesson NN in DIR, and keep yours in old-copies/"
    reset = _add_command(subparsers, commands.reset, purpose)
    reset.add_argument("lesson", metavar="NN", help="the lesson's number, such as 07")
    _add_folder(reset, ".")

    purpose = "say whether the kernel, the widgets and the data work"
    _add_command(subparsers, commands.check, purpose)


def _add_score_commands(subparsers: Any) -> None:
    purpose = "say how good a classifier is, and how sure that is, from a file of its scores"
    report_command.add_options(_add_command(subparsers, report_command.report, purpose))

    purpose = "decide on new cases with a saved rule, and check its promise if they have labels"
    apply_command.add_options(_add_command(subparsers, apply_command.apply, purpose))


def _add_instructors_commands(subparsers: Any) -> None:
    purpose = "write the notebooks with worked solutions filled in"
    _add_folder(_add_command(subparsers, commands.solutions, purpose), "solutions")

    handout = _add_command(subparsers, commands.handout, "write the notebooks with no solutions")
    _add_folder(handout, "handout")
    _add_lessons(handout, "only these lessons; a later call adds more")

    purpose = "build the course as a static web site, with its slides"
    site = _add_command(subparsers, commands.site, purpose)
    _add_folder(site, "site")
    _add_lessons(site, "record only these lessons' explorers")
    site.add_argument("--stills", action="store_true", help="record none")

    purpose = "write the problem sets into DIR, as a course for nbgrader"
    homework = _add_command(subparsers, commands.homework, purpose)
    homework.add_argument("folder", metavar="DIR", help="a folder that students cannot read")
    homework.add_argument("--seed", metavar="N", help="required: a large, secret whole number")
    homework.add_argument("--sets", metavar="FOLDER", help="default: the clone's homework/")

    purpose = "write a problem set's worked solutions, to release after the deadline"
    sheet = _add_command(subparsers, commands.sheet, purpose)
    sheet.add_argument("folder", metavar="DIR", help="the folder that `homework` wrote")
    sheet.add_argument("set", metavar="SET", help="the set's name, such as set1_thresholds")
    sheet.add_argument("--sets", metavar="FOLDER", help="default: the clone's homework/")
    sheet.add_argument("--force", action="store_true", help="replace an earlier sheet")

    purpose = "in a clone, check lessons/, and remake notebooks/ and the lists of lessons"
    build = _add_command(subparsers, commands.build, purpose)
    _add_lessons(build, "the lessons' numbers")
