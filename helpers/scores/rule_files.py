"""A `Rule` as a JSON file.

The file has a format version, and a checksum of the rule. A promise belongs to the numbers that it
was computed for, so a file in which one has changed is refused.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from helpers._core.messages import InputError
from helpers._core.saving import save_text
from helpers.scores.log_odds import LogOddsMapping
from helpers.scores.rule import GroupSizes, Rule

FORMAT, FORMAT_VERSION = "vanishing-errors rule", 1
_MOST_BYTES = 1_000_000


def save_rule(rule: Rule, path: str | os.PathLike[str]) -> None:
    save_text(path, json.dumps(rule_record(rule), indent=2, allow_nan=False) + "\n")


def rule_record(rule: Rule) -> dict[str, Any]:
    """The content of a rule's file."""
    fields = _fields_of(rule)
    checksum = hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()
    return {"format": FORMAT, "format_version": FORMAT_VERSION, **fields, "checksum": checksum}


def load_rule(path: str | os.PathLike[str]) -> Rule:
    """Read a rule that `Rule.save` or `vanishing-errors report --rule` wrote.

    Parameters
    ----------
    path : the rule's file. One that is damaged, edited or from a later release is refused.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     Rule(threshold=0.5).save(f"{folder}/rule.json")
    ...     load_rule(f"{folder}/rule.json").decide([0.2, 0.7])
    array([False,  True])
    """
    record = _read_record(path)
    version = record.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            "newer rule file",
            "{path} has format version {version}, and this release reads up to version {known}. "
            "Install a newer vanishing-errors.",
            path=os.fspath(path),
            version=version,
            known=FORMAT_VERSION,
        )
    if version != FORMAT_VERSION:
        raise _damaged(path, "it has no format version that any release wrote")
    try:
        rule = _rule_of(record)
        is_unchanged = record["checksum"] == rule_record(rule)["checksum"]
    except KeyError as missing:
        raise _damaged(path, f"it has no {missing}") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise _damaged(
            path, f"a value is not of the right kind ({str(error).rstrip('.')})"
        ) from None
    if not is_unchanged:
        raise _damaged(path, "it has changed since it was saved, so its promise may be false")
    return rule


def _read_record(path: str | os.PathLike[str]) -> dict[str, Any]:
    try:
        with Path(path).expanduser().open("rb") as stream:
            record = json.loads(stream.read(_MOST_BYTES))
    except OSError as error:
        raise ValueError(f"Cannot read {os.fspath(path)}: {error.strerror}.") from None
    except (ValueError, RecursionError):
        raise _damaged(path, "it is not valid JSON") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise _damaged(path, "it does not say that it is a rule")
    return record


def _damaged(path: str | os.PathLike[str], cause: str) -> InputError:
    return InputError(
        "damaged rule file",
        "{path} is damaged, or is not a rule file: {cause}. Save the rule again.",
        path=os.fspath(path),
        cause=cause,
    )


def _fields_of(rule: Rule) -> dict[str, Any]:
    """Plain floats and whole numbers, so that equal rules have equal checksums."""
    mapping, sizes = rule.mapping, rule.group_sizes
    return {
        "threshold": float(rule.threshold),
        "n": int(rule.n),
        "clip": rule.clip and [float(end) for end in rule.clip],
        "scale": rule.scale,
        "log_odds": mapping and _ends_of(mapping),
        "group_sizes": sizes and {name: int(size) for name, size in sizes._asdict().items()},
        "positive": str(rule.positive),
        "negative": str(rule.negative),
        "promise": {
            "alpha": _optional_float(rule.alpha),
            "beta": _optional_float(rule.beta),
            "confidence_level": float(rule.confidence_level),
        },
        "conditions": [str(sentence) for sentence in rule.conditions],
        "columns": {role: str(name) for role, name in rule.columns.items()},
        "source": str(rule.source),
    }


def _ends_of(mapping: LogOddsMapping) -> dict[str, Any]:
    return {
        "low": float(mapping.low),
        "high": float(mapping.high),
        "takes_probabilities": bool(mapping.takes_probabilities),
    }


def _rule_of(record: dict[str, Any]) -> Rule:
    promise, clip, ends, sizes = (
        record[name] for name in ("promise", "clip", "log_odds", "group_sizes")
    )
    mapping = None
    if ends is not None:
        low, high = float(ends["low"]), float(ends["high"])
        mapping = LogOddsMapping(low, high, ends["takes_probabilities"])
    return Rule(
        threshold=float(record["threshold"]),
        n=_whole(record["n"]),
        clip=None if clip is None else _pair(*clip),
        scale=record["scale"],
        mapping=mapping,
        group_sizes=None if sizes is None else GroupSizes(**sizes),
        positive=record["positive"],
        negative=record["negative"],
        alpha=_optional_float(promise["alpha"]),
        beta=_optional_float(promise["beta"]),
        confidence_level=float(promise["confidence_level"]),
        conditions=tuple(record["conditions"]),
        columns=dict(record["columns"]),
        source=record["source"],
    )


def _whole(number: Any) -> int:
    if number != int(number):
        raise ValueError(f"{number!r} is not a whole number")
    return int(number)


def _pair(low: Any, high: Any) -> tuple[float, float]:
    return float(low), float(high)


def _optional_float(number: Any) -> float | None:
    return None if number is None else float(number)
