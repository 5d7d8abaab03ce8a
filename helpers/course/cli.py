"""The command line."""

import argparse
import io
import os
import re
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile
from typing import NoReturn

from helpers.course.content import IN_CLONE, lesson_scripts
from helpers.course.copies.copying import add_missing

NAME = "vanishing-errors"
FIRST_LESSON = "notebooks/00_start_here.ipynb"
_LARGEST_UPLOAD = 101 * 2**20
_FOLDER_COMMANDS = {
    "lab": (".", "put the course in DIR and open JupyterLab; later options go to JupyterLab"),
    "copy": (".", "put the course in DIR, adding only what is missing"),
    "reset": (".", "put a clean copy of lesson NN in DIR, and keep yours in old-copies/"),
    "solutions": ("solutions", "write the notebooks with worked solutions filled in"),
    "handout": ("handout", "write the notebooks with no solutions"),
    "site": ("site", "build the course as a static web site, with its slides"),
}
_FILE_OPTIONS = {
    "label": "the column of true classes, if it is not obvious",
    "score": "the column of scores, if it is not obvious",
    "positive": "the positive class, unless the labels are 0/1, -1/1, true/false or yes/no",
    "group": "the column of writers, patients or bursts, if cases come in groups",
    "encoding": "the file's encoding (default: utf-8)",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{NAME}: {message}. See `{NAME} --help`.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog=NAME, description="How good is my classifier, and how sure can I be?")
    parser.add_argument("--version", action="version", version=f"{NAME} {version(NAME)}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (default, purpose) in _FOLDER_COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name == "reset":
            command.add_argument("lesson", metavar="NN", help="the lesson's number, such as 07")
        command.add_argument(
            "folder", nargs="?", default=default, metavar="DIR", help=f"default: {default}"
        )
        if name == "site":
            meaning = "record only these lessons' explorers (default: all)"
            command.add_argument("lessons", nargs="*", metavar="NN", help=meaning)
            command.add_argument("--stills", action="store_true", help="record none")
    commands.add_parser("check", help="say whether the kernel, the widgets and the data work")
    purpose = "write one page on a file of scores, and print its verdict"
    report = commands.add_parser("report", help=purpose, description=purpose)
    report.add_argument("file", metavar="FILE", help="one held-out case a row")
    report.add_argument("-o", "--output", default="report.html", help="default: %(default)s")
    for name, meaning in _FILE_OPTIONS.items():
        report.add_argument(f"--{name}", help=meaning)
    for name, error in ("alpha", "false alarms"), ("beta", "misses"):
        meaning = f"the target for {error} (default: %(default)s)"
        report.add_argument(f"--{name}", type=float, default=1e-6, help=meaning)
    report.add_argument("--force", action="store_true", help="replace the page if it exists")
    meaning = "only these lessons; a later call adds more (default: all)"
    commands.choices["handout"].add_argument("lessons", nargs="*", metavar="NN", help=meaning)
    purpose = "write the problem sets into DIR, as a course for nbgrader"
    homework = commands.add_parser("homework", help=purpose, description=purpose)
    homework.add_argument("folder", metavar="DIR", help="a folder that students cannot read")
    homework.add_argument("--seed", metavar="N", help="required: a large, secret whole number")
    homework.add_argument("--sets", metavar="FOLDER", help="default: the clone's homework/")
    build = commands.add_parser("build", help="in a clone, remake notebooks/ from lessons/")
    build.add_argument("lessons", nargs="*", metavar="NN", help="default: all")
    return parser


def _split_off_jupyter_options(arguments: list[str]) -> tuple[list[str], list[str]]:
    if arguments[:1] == ["lab"]:
        for place, word in enumerate(arguments):
            if word.startswith("-") and word not in ("-h", "--help"):
                return arguments[:place], arguments[place + (word == "--") :]
    return arguments, []


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows code page lacks γ, and many names
        sys.stdout.reconfigure(errors="backslashreplace")
    ours, jupyter_options = _split_off_jupyter_options(
        sys.argv[1:] if arguments is None else arguments
    )
    options = _parser().parse_args(ours)
    try:
        return _run(options, jupyter_options)
    except ValueError as error:
        print(f"{NAME}: {error}", file=sys.stderr)
    except OSError as error:
        print(
            f"{NAME}: cannot use {error.filename or 'a file'}: {error.strerror}.", file=sys.stderr
        )
    except KeyboardInterrupt:
        print(f"{NAME}: interrupted. Run it again to finish.", file=sys.stderr)
        return 130
    return 1


def _run(options: argparse.Namespace, jupyter_options: list[str]) -> int:
    # Imports wait until they are needed, so that `check` can report on one that is broken.
    if options.command == "check":
        from helpers.course.health import check_installation

        print(health := check_installation())
        return 0 if health.ok else 1
    if options.command == "report":
        _report(options)
        return 0
    if options.command == "build":
        from helpers.course.notebooks import build

        if not IN_CLONE:
            raise ValueError("build works in a clone of the repository, not in an installed copy.")
        for script in lesson_scripts(tuple(options.lessons)):
            print(build(script), flush=True)
        return 0

    folder = Path(os.path.expanduser(options.folder))
    if options.folder.startswith("~") and str(folder).startswith("~"):
        raise ValueError(f"{folder} names no user. For a folder in your home, write ~/NAME.")
    folder = folder.absolute()
    if options.command == "reset":
        from helpers.course.copies.resetting import reset

        for line in reset(options.lesson, folder):
            print(line)
        return 0

    if options.command == "homework":
        from helpers.course.homework.marking_folder import write_course

        sets = None if options.sets is None else Path(os.path.expanduser(options.sets))
        for line in write_course(folder, options.seed, sets):
            print(line, flush=True)
        return 0

    if options.command == "handout" and options.lessons:
        if re.fullmatch(r"\d\d?", options.folder):
            raise ValueError("Give the folder before the lessons: handout DIR NN.")
        lesson_scripts(tuple(options.lessons))  # a wrong number makes no folder
    if options.command == "lab":
        _refuse_unknown(jupyter_options)
    _make_writable(folder)
    if options.command == "site":
        from helpers.course.site.pages import build_site

        if options.stills and options.lessons:
            raise ValueError("--stills records no lesson. Leave out either it or the numbers.")
        recorded = [] if options.stills else lesson_scripts(tuple(options.lessons))
        print(f"Open {build_site(folder, recorded)}")
        return 0
    from helpers.course.copies.editions import TEACHING_NOTES, release, released_files, solved_files

    if options.command == "handout":
        release(options.lessons, folder)
        if (folder / TEACHING_NOTES).exists():
            print(f"Delete {folder / TEACHING_NOTES}: it answers the lessons' Predict votes.")
    files = solved_files(folder) if options.command == "solutions" else released_files(folder)
    print(add_missing(files, folder), flush=True)
    if options.command == "lab":
        _open_jupyterlab(folder, jupyter_options)
    return 0


def _report(options: argparse.Namespace) -> None:
    from helpers.reports.page import report_page
    from helpers.scores.files import load_scores
    from helpers.sequences.trust import trust_verdict

    source, page = (Path(os.path.expanduser(name)) for name in (options.file, options.output))
    if page.exists() and source.exists() and page.samefile(source):
        raise ValueError(f"{page} is the file of scores. Give -o another name.")
    if os.path.lexists(page) and not options.force:
        raise ValueError(f"{page} exists. Give -o another name, or add --force to replace it.")
    given = {name: text for name in _FILE_OPTIONS if (text := getattr(options, name)) is not None}
    try:
        cases = load_scores(source, **given)
    except ValueError as error:  # its advice is in Python's spelling
        raise ValueError(
            re.sub(rf"\b({'|'.join(_FILE_OPTIONS)})=", _as_option, str(error))
        ) from None
    verdict = trust_verdict(cases, alpha=options.alpha, beta=options.beta)
    html = report_page(cases, verdict, options.alpha, options.beta)
    with page.open("w" if options.force else "x", encoding="utf-8", errors="replace") as stream:
        stream.write(html)
    print(*cases.notes, "", verdict, f"\nWrote {page}", sep="\n")


def _as_option(keyword: re.Match[str]) -> str:
    has_value = keyword.string[keyword.end() :][:1] not in ("", " ", ".", ",")
    return f"--{keyword[1]}{' ' if has_value else ''}"


def _make_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise ValueError(f"cannot write to {folder}: {cause}. Choose another folder.") from None


def _refuse_unknown(jupyter_options: list[str]) -> None:
    """JupyterLab would only warn of a mistyped option, among many other lines, and start."""
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    known = {"help-all"}
    for names in (*serverapp.aliases, *serverapp.flags, *LabApp.aliases, *LabApp.flags):
        known.update([names] if isinstance(names, str) else names)
    for word in jupyter_options:
        name = word.lstrip("-").split("=")[0]
        if word.startswith("--") and "." not in name and name not in known:
            raise ValueError(f"JupyterLab has no option {word}. See `jupyter lab --help`.")


def _open_jupyterlab(folder: Path, jupyter_options: list[str]) -> None:
    from jupyter_server.serverapp import ServerApp
    from jupyterlab.labapp import LabApp

    from helpers.course.notebooks import keep_pictures_on_save

    class CourseServer(ServerApp):
        def start(self) -> None:
            # Added to the user's settings once those are loaded: an option would replace them.
            self.web_app.settings.setdefault("websocket_max_message_size", _LARGEST_UPLOAD)
            self.contents_manager.register_pre_save_hook(keep_pictures_on_save)
            super().start()

    os.chdir(folder)
    # A hand-out of some lessons may lack the first.
    page = FIRST_LESSON if (folder / FIRST_LESSON).exists() else "notebooks"
    places = {"ServerApp.root_dir": folder, "LabApp.default_url": f"/lab/tree/{page}"}
    given = " ".join(jupyter_options).replace("--notebook-dir", "--ServerApp.root_dir")
    ours = [f"--{name}={value}" for name, value in places.items() if f"--{name}" not in given]
    LabApp.serverapp_class = CourseServer
    LabApp.launch_instance([*jupyter_options, *ours])
