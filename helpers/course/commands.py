"""What each command does with the course, once its options are parsed.

Imports wait until they are needed, so that `check` can report on one that is broken.
"""

import os
import re
from argparse import Namespace
from pathlib import Path

from helpers._core.saving import try_writing
from helpers.course.content import IN_CLONE, lesson_scripts
from helpers.course.copies.copying import add_missing, make_folder


def check(options: Namespace) -> int:
    from helpers.course.health import check_installation

    print(health := check_installation())
    return 0 if health.ok else 1


def build(options: Namespace) -> None:
    from helpers.course import notebooks
    from helpers.course.faults.fault import refuse
    from helpers.course.faults.script import faults_in
    from helpers.course.listings import refresh_lists

    if not IN_CLONE:
        raise ValueError("build works in a clone of the repository, not in an installed copy.")
    scripts = lesson_scripts(tuple(options.lessons))
    refuse([fault for script in scripts for fault in faults_in(script)])
    for script in scripts:
        print(notebooks.build(script), flush=True)
        for path in refresh_lists():
            print(f"Updated the links to lessons in {path}.", flush=True)


def copy(options: Namespace) -> None:
    from helpers.course.copies.editions import released_files, update_links

    folder = _writable(_folder(options))
    files = released_files(folder)
    if updated := update_links(files, folder):
        print(f"Updated the links to lessons in {len(updated)} files that no one had changed.")
    print(add_missing(files, folder), flush=True)


def lab(options: Namespace) -> None:
    from helpers.course.lab import open_jupyterlab, refuse_unknown_options

    folder = _folder(options)
    refuse_unknown_options(options.jupyter_options)
    copy(options)
    open_jupyterlab(folder, options.jupyter_options)


def solutions(options: Namespace) -> None:
    from helpers.course.copies.editions import solved_files

    folder = _writable(_folder(options))
    print(add_missing(solved_files(folder), folder), flush=True)


def handout(options: Namespace) -> None:
    from helpers.course.copies.editions import left_for_instructors, release

    if options.lessons and re.fullmatch(r"\d\d?", options.folder):
        raise ValueError("Give the folder before the lessons: handout DIR NN.")
    lesson_scripts(tuple(options.lessons))  # refuses a wrong number before any folder is made
    folder = _writable(_folder(options))
    release(options.lessons, folder)
    for page in left_for_instructors(folder):
        print(f"Delete {page}: it is for instructors, and may give answers away.")
    copy(options)


def reset(options: Namespace) -> None:
    from helpers.course.copies import resetting

    for line in resetting.reset(options.lesson, _folder(options)):
        print(line)


def site(options: Namespace) -> None:
    from helpers.course.site import build_site

    if options.stills and options.lessons:
        raise ValueError("--stills records no lesson. Leave out either it or the numbers.")
    recorded = [] if options.stills else lesson_scripts(tuple(options.lessons))
    print(f"Open {build_site(_writable(_folder(options)), recorded)}")


def homework(options: Namespace) -> None:
    from helpers.course.homework import write_course

    sets = None if options.sets is None else Path(os.path.expanduser(options.sets))
    for line in write_course(_folder(options), options.seed, sets):
        print(line, flush=True)


def sheet(options: Namespace) -> None:
    from helpers.course.homework.solution_sheet import write_sheet

    sets = None if options.sets is None else Path(os.path.expanduser(options.sets))
    for line in write_sheet(_folder(options), options.set, sets, force=options.force):
        print(line, flush=True)


def _folder(options: Namespace) -> Path:
    folder = Path(os.path.expanduser(options.folder))
    if options.folder.startswith("~") and str(folder).startswith("~"):
        raise ValueError(f"{folder} names no user. For a folder in your home, write ~/NAME.")
    return folder.absolute()


def _writable(folder: Path) -> Path:
    try:
        make_folder(folder)
        try_writing(folder)
    except OSError as error:
        cause = error.strerror
        raise ValueError(f"cannot write to {folder}: {cause}. Choose another folder.") from None
    return folder
