"""The course as a static web site, with its slides and recordings of its explorers."""

from helpers.course.site.pages import build_site, site_sources

__all__ = ["build_site", "site_sources"]
