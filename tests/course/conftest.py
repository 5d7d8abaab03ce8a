"""The built site, and a browser to visit it. A module that uses these has the marks `ON_SITE`."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from helpers.course.cli import main
from tests import browser


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a site")
    assert main(["site", str(folder), "00", "10"]) == 0
    return folder


@pytest.fixture(scope="session")
def served(site):
    """The site's address on a loopback server."""
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def chromium():
    with browser.browser_page() as page:
        yield page.context.browser


@pytest.fixture
def visit(site, chromium):
    """Opens a page, and fails on a script's error, a missing file, or a call to the network."""
    faults, pages = [], []

    def visit(path, width=1280, height=720, **options):
        page = chromium.new_page(viewport={"width": width, "height": height}, **options)
        page.on("pageerror", faults.append)
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.route(re.compile("^http"), lambda route: route.abort())
        page.goto(f"{site.as_uri()}/{path}")
        if path.startswith("slides"):
            page.wait_for_function("Reveal.isReady()")
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.context.close()
    assert faults == []
