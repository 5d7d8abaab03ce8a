"""A report's numbers as JSON, for a pipeline."""

import json
import math
from importlib.metadata import version
from typing import Any

import numpy as np

from helpers._core.messages import Argument, Message, as_command
from helpers.reports.blocks import Report
from helpers.scores.rule import Rule
from helpers.scores.rule_files import rule_record

FORMAT, FORMAT_VERSION = "vanishing-errors report", 1


def json_of(report: Report) -> str:
    record = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "made_by": version("vanishing-errors"),
    }
    for section in report.sections:
        record |= section.numbers
    return json.dumps(_plain(record | {"rule": report.rule}), indent=2, allow_nan=False) + "\n"


def _plain(value: Any) -> Any:
    """What JSON can hold. It has no NaN or infinity, so an undefined number is null."""
    match value:
        case Message():
            return {"kind": value.kind, "text": as_command(value), "facts": _plain(value.facts)}
        case Argument():
            return value.as_option()
        case Rule():
            return rule_record(value)
        case dict():
            return {name: _plain(one) for name, one in value.items()}
        case list() | tuple():
            return [_plain(one) for one in value]
        case np.generic():
            return _plain(value.item())
        case float() if not math.isfinite(value):
            return None
    return value
