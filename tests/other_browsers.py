"""Firefox and WebKit, driven with Selenium. Playwright drives only its own builds of them."""

import contextlib
import os
import shutil
import subprocess

from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service as WebKitService


def program(*names):
    """Selenium would download a driver that it is not given, so a missing one fails here."""
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"{names[0]} is not on PATH. See docs/contributing.md."
    return path


@contextlib.contextmanager
def firefox(home):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    # With no proxy and no look-up of names, Firefox cannot call its own services.
    options.set_preference("network.proxy.type", 0)
    options.set_preference("network.dns.disabled", True)
    service = webdriver.FirefoxService(program("geckodriver"), env=os.environ | {"HOME": str(home)})
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextlib.contextmanager
def virtual_display():
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen([*command, "-nolisten", "tcp"], stdout=subprocess.PIPE) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextlib.contextmanager
def webkit(home):
    """WebKitGTK has no headless mode."""
    path = program("WebKitWebDriver")
    with virtual_display() as display:
        private = {"HOME": str(home), "DISPLAY": display, "GDK_BACKEND": "x11"}
        service = WebKitService(path, env=os.environ | private)
        with webdriver.WebKitGTK(service=service) as driver:
            yield driver
