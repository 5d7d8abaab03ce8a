"""Sliders bound to a figure. Import each explorer from its subject's module."""
