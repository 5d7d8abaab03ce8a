"""Steps added to nbgrader's own.

Instructors' nbgrader_config.py files name them as `helpers.course.marking.NAME`, so both that path
and the names must keep working. Those files are never rewritten, so a cure for folders that are
already in use must go inside a step that they name.
"""

from helpers.course.homework.export import ExportMarks
from helpers.course.homework.feedback import HideTests
from helpers.course.homework.submissions import AcceptPastedCells, CollectAnyName

__all__ = ["AcceptPastedCells", "CollectAnyName", "ExportMarks", "HideTests"]
