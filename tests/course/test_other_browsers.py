"""A page and its slides in Firefox and WebKit. The site's other tests use Chromium."""

from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.course.on_site import HEADLINE, ON_SITE
from tests.other_browsers import firefox, webkit

# Selenium's own WebKit driver sets off this warning.
pytestmark = [*ON_SITE, pytest.mark.filterwarnings("ignore:setting remote_server_addr")]
PATIENCE = 120  # seconds
DESCRIBE = (Path(__file__).parent / "deck_faults.js").read_text("utf-8")


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home")) as driver:
        driver.set_window_size(1280, 800)
        driver.set_script_timeout(PATIENCE)
        yield driver


def value(driver, expression):
    return driver.execute_script(f"return ({expression})")


def wait_for(driver, expression):
    WebDriverWait(driver, PATIENCE, 0.05).until(lambda _: value(driver, expression), expression)


def press(driver, key):
    ActionChains(driver).send_keys(key).perform()


def move_the_explorer(driver):
    """One step of the threshold changes the picture and the numbers."""
    picture = "document.querySelector('.drawing').shadowRoot.innerHTML"
    numbers = "document.querySelector('.explorer .output').textContent"
    wait_for(driver, "document.querySelector('.explorer.moves')")
    before = [value(driver, part) for part in (picture, numbers)]
    driver.find_element(By.CSS_SELECTOR, ".explorer [type=range]").send_keys(Keys.ARROW_RIGHT)
    wait_for(driver, "document.querySelector('.explorer .value').textContent !== '0'")
    assert value(driver, picture) != before[0] and value(driver, numbers) != before[1]
    size = driver.find_element(By.CSS_SELECTOR, ".drawing").size
    assert size["width"] > 600 and size["height"] > 200


def faults_in_the_layout(driver):
    slides = value(driver, f"({DESCRIBE})()")
    return [(one["heading"], one["faults"]) for one in slides if one["faults"]]


def test_a_page_shows_its_mathematics_and_its_explorer_moves(driver, site):
    driver.get(f"{site.as_uri()}/notebooks/{HEADLINE}.html")
    assert value(driver, """document.fonts.load('1em "Course Math"').then(all => all.length)""")
    above, below = value(
        driver,
        """[...document.querySelector('math[display=block] mfrac').children]
            .map(part => part.getBoundingClientRect().toJSON())""",
    )
    assert above["top"] < above["bottom"] <= below["top"] < below["bottom"]
    value(driver, "document.querySelector('.explorer').scrollIntoView({behavior: 'instant'})")
    move_the_explorer(driver)


def test_a_deck_fits_and_turns_and_its_explorer_moves(driver, site):
    driver.get(f"{site.as_uri()}/slides/{HEADLINE}.html")
    wait_for(driver, "Reveal.isReady()")
    first = value(driver, "Reveal.getSlides().findIndex(one => one.querySelector('.explorer'))")
    assert first > 1
    for number in range(1, first + 1):
        press(driver, Keys.PAGE_DOWN if number % 2 else Keys.ARROW_RIGHT)
        wait_for(driver, f"Reveal.getIndices().h === {number}")
    move_the_explorer(driver)
    press(driver, Keys.PAGE_UP)
    wait_for(driver, f"Reveal.getIndices().h === {first - 1}")
    assert faults_in_the_layout(driver) == []


def test_wide_printed_tables_shrink_to_fit_their_slides(driver, site):
    driver.get(f"{site.as_uri()}/slides/13_your_own_classifier.html")
    wait_for(driver, "Reveal.isReady()")
    zooms = value(driver, "[...document.querySelectorAll('.output')].map(one => one.style.zoom)")
    assert any(float(zoom or 1) < 1 for zoom in zooms)
    assert faults_in_the_layout(driver) == []
