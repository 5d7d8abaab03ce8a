"""Figures, one function each, drawing on `ax=`. Import them from their subject's module."""

from helpers.plots.style import H0_COLOUR, H1_COLOUR, use_style

__all__ = ["H0_COLOUR", "H1_COLOUR", "use_style"]
