"""`python -m tests.exercises.write_cases 07` stores the values that lesson 07's keys give."""

import json
import sys
from numbers import Integral, Real

import numpy as np

from helpers.exercises.case import CASES_FOLDER, Case
from tests.exercises.key import keys_of, retired_keys_of


def plain(value, digits=17):
    """`value` in the form that `read_cases` revives."""
    if isinstance(value, np.random.Generator):
        return {"seed": value.bit_generator.seed_seq.entropy}
    if isinstance(value, Exception):
        built_in = next(kind for kind in type(value).mro() if kind.__module__ == "builtins")
        return {"raises": built_in.__name__}
    if isinstance(value, np.generic):
        value = value.item()
    if hasattr(value, "__array__"):
        value = np.asarray(value)
        return {"array": plain(value.tolist(), digits), "dtype": str(value.dtype)}
    if isinstance(value, list | tuple):
        items = [plain(item, digits) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, Real) and not isinstance(value, Integral):
        return float(f"{float(value):.{digits}g}")
    return value


def line(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def case_line(key, arguments):
    case = Case(arguments, None)
    right = case.answer_of(key.right[0])
    if isinstance(right, Exception):
        raise right
    mistaken = [case.answer_of(function) for function in key.mistakes.values()]
    answers = {"right": plain(right, 12), "mistaken": plain(mistaken, 12)}
    return line({"arguments": plain(list(arguments)), **answers})


def write(name, key):
    diagnoses = ",\n".join(map(line, key.mistakes))
    cases = ",\n".join(case_line(key, arguments) for arguments in key.calls)
    tolerances = f'"rtol":{line(plain(key.rtol))},"atol":{line(plain(key.atol))}'
    text = f'{{{tolerances},\n"diagnoses":[\n{diagnoses}\n],\n"cases":[\n{cases}\n]}}\n'
    # Renamed into place, so that a running kernel never reads half a file.
    draft = CASES_FOLDER / f"{name}.draft"
    draft.write_bytes(text.encode())
    draft.replace(draft.with_suffix(".json"))


if __name__ == "__main__":
    for lesson in sys.argv[1:]:
        for name, key in (keys_of(lesson) | retired_keys_of(lesson)).items():
            write(name, key)
