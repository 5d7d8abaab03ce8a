"""The `vanishing-errors` command: installing, opening and rebuilding the course."""

from helpers._compat.old_paths import old_attributes

__getattr__ = old_attributes(__name__)
