"""`check("name", function)` tries a student's function. Each subject's module lists its cases."""

from helpers.exercises.checking import Case, Verdict, check

__all__ = ["Case", "Verdict", "check"]
