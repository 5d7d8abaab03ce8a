"""What the tests of the built site share. Their fixtures are in `conftest.py`."""

import pytest
from playwright.sync_api import expect

# One group runs on one worker, so the site is built once.
ON_SITE = [pytest.mark.ci, pytest.mark.xdist_group("site")]
START, HEADLINE = "00_start_here", "10_error_explorer"  # the lessons whose explorers move


def moving_explorer(page):
    explorer = page.locator(".explorer").first
    explorer.scroll_into_view_if_needed()
    expect(explorer).to_have_class("explorer moves")
    return explorer


def shown_controls(explorer):
    return explorer.locator("input, select").evaluate_all(
        """all => all.map(one => one.type === 'checkbox' ? (one.checked ? 'on' : 'off')
            : one.ariaValueText ?? one.value)"""
    )


def explorers_slide(page):
    return page.evaluate(
        "Reveal.getIndices(document.querySelector('.explorer').closest('section')).h"
    )
