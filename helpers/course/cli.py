import sys

from helpers.course.content import lesson_scripts
from helpers.course.notebooks import build


def main() -> int:
    for script in lesson_scripts(tuple(sys.argv[2:])):
        print(build(script))
    return 0
