"""An exercise's key: the working code from which its stored cases are written, and tested."""

import importlib
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Key:
    calls: list  # tuples of arguments
    right: list  # functions. The first gives the stored answers, and the rest are unusual
    mistakes: dict  # a diagnosis, and a function that makes the mistake
    near_misses: list  # wrong functions that no diagnosis describes
    rtol: float | tuple = 1e-4
    atol: float | tuple = 0.0
    harmless: list = field(default_factory=list)  # mutants of the solution that are still right


def keys_of(lesson_name):
    return importlib.import_module(f"tests.exercises.keys.lesson_{lesson_name[:2]}").KEYS


def retired_keys_of(lesson_name):
    """The keys of released exercises that the lesson has since dropped."""
    module = importlib.import_module(f"tests.exercises.keys.lesson_{lesson_name[:2]}")
    return getattr(module, "RETIRED_KEYS", {})
