"""The CSV file of marks."""

from pathlib import Path
from typing import Any

import pandas as pd
from nbgrader.api import Assignment, Gradebook, SubmittedAssignment
from nbgrader.plugins import ExportPlugin

from helpers.course.spreadsheet import as_csv

# nbgrader's own columns, in its order, and then ours.
_COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status"),
]


class ExportMarks(ExportPlugin):
    """As nbgrader's CSV, but with quoted fields, and no score where nothing has been marked."""

    def export(self, gradebook: Gradebook) -> None:
        assignments, students = set(map(str, self.assignment)), set(map(str, self.student))
        rows = [
            row
            for assignment in gradebook.assignments
            if not assignments or assignment.name in assignments
            for row in self._rows(gradebook, assignment)
            if not students or row["student_id"] in students
        ]
        path = Path(self.to or "grades.csv")
        path.write_bytes(as_csv(pd.DataFrame(rows, columns=_COLUMNS, dtype=object)).encode())
        self.log.info("Wrote %d rows to %s", len(rows), path)
        for row in rows:
            if row["status"] == "not marked":
                self.log.warning("Not marked: %s of %s", row["assignment"], row["student_id"])

    def _rows(self, gradebook: Gradebook, assignment: Assignment) -> list[dict[str, Any]]:
        course = self.parent.coursedir
        folders = Path(course.root, course.submitted_directory).glob("*")
        handed_in = {folder.name for folder in folders if (folder / assignment.name).is_dir()}
        known = {student.id: student for student in gradebook.students}
        submissions = {submission.student.id: submission for submission in assignment.submissions}
        rows = []
        for student_id in sorted(handed_in | known.keys()):
            row = {
                "assignment": assignment.name,
                "duedate": assignment.duedate,
                "student_id": student_id,
                "max_score": assignment.max_score,
                "status": "not marked" if student_id in handed_in else "not submitted",
            }
            for field in ("last_name", "first_name", "email"):
                row[field] = getattr(known.get(student_id), field, None)
            if student_id in submissions:
                row |= _marks_of(submissions[student_id])
            rows.append(row)
        return rows


def _marks_of(submission: SubmittedAssignment) -> dict[str, Any]:
    grades = [grade for notebook in submission.notebooks for grade in notebook.grades]
    by_hand = any(grade.manual_score is not None for grade in grades)
    by_tests = any(grade.cell_type == "code" and grade.auto_score is not None for grade in grades)
    waiting = any(grade.auto_score is None and grade.manual_score is None for grade in grades)
    if waiting and not (by_hand or by_tests):
        return {"timestamp": submission.timestamp, "status": "not marked"}
    penalty = submission.late_submission_penalty
    return {
        "timestamp": submission.timestamp,
        "raw_score": submission.score,
        "late_submission_penalty": penalty,
        "score": max(0.0, submission.score - penalty),
        "status": "partly marked" if waiting else "marked",
    }
