"""Sliders bound to a figure. Import each explorer from its subject's module."""

from helpers._compat.old_paths import old_attributes

__getattr__ = old_attributes(__name__)
