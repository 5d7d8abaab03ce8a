"""Problem sets, and the folder in which nbgrader marks them."""

from helpers.course.homework.marking_folder import write_course

__all__ = ["write_course"]
