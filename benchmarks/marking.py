"""`python -m benchmarks.marking [COUNT]`: marking set 1, against only running its notebooks."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from benchmarks.timing import report, seconds
from helpers.course.homework.marking_folder import write_course
from tests.homework.course import SET, answered, exported_marks, hand_in, nbgrader, read


def main(count: int) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        list(write_course(folder, "987654321"))
        nbgrader(folder, "generate_assignment", SET)
        for student in range(count):
            hand_in(folder, f"s{student}", nbformat.writes(answered(folder)))

        def run_only() -> None:
            resources = {"metadata": {"path": folder / "source" / SET}}
            for _ in range(count):
                NotebookClient(read(folder, "source"), resources=resources).execute()

        running = seconds(run_only, repeats=1)
        marking = seconds(lambda: nbgrader(folder, "autograde", SET), repeats=1)
        feedback = seconds(lambda: nbgrader(folder, "generate_feedback", SET), repeats=1)
        assert list(exported_marks(folder).values()) == [20] * count
    report(f"autograde {count} / run each in a new kernel", marking, running)
    report(f"generate_feedback {count} / the same", feedback, running)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=80, help="default: %(default)s")
    if (count := parser.parse_args().count) < 1:
        parser.error("count must be 1 or more")
    main(count)
