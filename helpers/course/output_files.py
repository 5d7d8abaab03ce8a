"""Checks on the files that a command is about to write, made before any work is done."""

import os
from collections.abc import Mapping
from pathlib import Path


def free_path(name: str, option: str, inputs: Mapping[str, str], *, force: bool) -> Path:
    """The path that `option` names. `inputs` are the files to spare, by what each one is."""
    output = Path(os.path.expanduser(name))
    real = Path(os.path.realpath(output))  # Path.resolve raises RuntimeError on a loop of links
    for role, other in inputs.items():
        source = Path(os.path.expanduser(other))
        both_exist = output.exists() and source.exists()
        if output.samefile(source) if both_exist else real == Path(os.path.realpath(source)):
            raise ValueError(f"{output} is {role}. Give {option} another name.")
    if output.is_dir():
        raise ValueError(f"{output} is a folder. Give {option} the name of a file.")
    if not output.parent.is_dir():
        raise ValueError(f"cannot use {output}: there is no folder {output.parent}.")
    if not real.parent.is_dir():
        raise ValueError(f"{output} is a broken link, to {real}. Give {option} another name.")
    if os.path.lexists(output) and not force:
        raise ValueError(
            f"{output} exists. Give {option} another name, or add --force to replace it."
        )
    return output
