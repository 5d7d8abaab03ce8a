"""Which lessons must have every part, and which may be as short as the template."""

import ast
from functools import cache

from helpers.course.content import lesson_scripts
from helpers.course.copies.editions import exercises_in
from helpers.course.notebooks import read_lesson
from tests.released.lists import listed_in


@cache
def lesson_in(script):
    """Read once and shared, so it is only for tests that do not change it."""
    return read_lesson(script)


def uses_stored_cases(exercise):
    call = ast.parse(exercise.blank.source).body[-1].value
    return not call.keywords


@cache
def is_full_lesson(name):
    """Whether the lesson needs the whole anatomy, an explorer, keys, a companion and notes."""
    if name[:2] in listed_in("lessons.txt"):
        return True
    (script,) = lesson_scripts((name,))
    return any(map(uses_stored_cases, exercises_in(lesson_in(script))))


def full_lessons():
    return [script for script in lesson_scripts() if is_full_lesson(script.stem)]
