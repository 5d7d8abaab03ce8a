"""An explorer lives while a variable holds it or a cell shows it, and no longer."""

import gc
import weakref

import ipywidgets
import nbformat
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets
from jupyter_client.manager import start_new_kernel

from helpers import SequenceTest
from helpers._compat.upload import ScoreUpload
from helpers.explorers.bells import bell_explorer
from helpers.explorers.error_survey import ErrorSurvey
from helpers.explorers.errors import error_explorer
from helpers.explorers.toolkit.base import Explorer, new_figure
from helpers.explorers.toolkit.readout import Readout
from tests import browser

SET_UP = """
import weakref, ipywidgets
from helpers.explorers.bells import bell_explorer
from helpers._compat.upload import ScoreUpload
made = []
def new(make=bell_explorer):
    made.append(weakref.ref(one := make()))
    return one
def alive():
    return [place for place, one in enumerate(made) if one()]
def moves(one):
    before = one.readout
    one.controls["n"].value += 1
    return one.readout != before and one._view.comm is not None
"""


@pytest.fixture
def no_collector():
    """Memory must come back at once: a full collection can be many explorers away."""
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.mark.slow
@pytest.mark.parametrize("make", [bell_explorer, ScoreUpload])
def test_in_a_script_it_goes_with_its_last_variable_and_closes_its_widgets(make, no_collector):
    before, one = set(open_widgets), make()
    one._repr_mimebundle_()
    gone = weakref.ref(one)
    del one
    assert gone() is None and set(open_widgets) == before


@pytest.mark.slow
def test_the_error_explorers_simulations_go_with_it(no_collector):
    def surveys():
        return sum(type(one) is ErrorSurvey for one in gc.get_objects())

    before = surveys()
    error_explorer(SequenceTest([0, 0, 1], [0, 1, 1])).set(sampling="importance sampling")
    assert surveys() == before


@pytest.mark.slow
def test_a_widget_of_the_users_own_stays_open_for_the_next_explorer():
    own = ipywidgets.IntSlider()
    for _ in range(2):
        explorer = Explorer(new_figure(0.5), lambda n: Readout([str(n)]), alt="Nothing.", n=own)
    own.value = 3
    assert own.comm and explorer.readout.lines == ["3"]


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def run(kernel):
    def run(code, cell=None, **metadata):
        content = {"code": code, "silent": False, "store_history": True}
        metadata |= {"cellId": cell} if cell else {}
        kernel.shell_channel.send(kernel.session.msg("execute_request", content, metadata=metadata))
        reply = kernel.get_shell_msg(timeout=300)["content"]
        assert reply["status"] == "ok", reply

    run(SET_UP)
    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    "code", ["new()", "new(ScoreUpload)", "x = new(); x", "y = new()", "display(new())"]
)
def test_running_a_cell_again_frees_what_it_made_before(run, code):
    for _ in range(3):
        run(code, cell=code)
    run("assert alive() == [2], alive()")


@pytest.mark.slow
def test_all_that_are_on_the_page_stay_live_until_their_cell_is_deleted(run):
    run("new()", "one")
    run("new()", "twin")
    for _ in range(2):
        run("display(new()); ipywidgets.HBox([new().widget])", "two")
    run("assert alive() == [0, 1, 4, 5] and all(moves(made[k]()) for k in alive())")
    run("assert alive() == [1], alive()", "last", deletedCells=["one", "two"])


@pytest.mark.slow
def test_a_variable_or_another_cell_keeps_it_working(run):
    run("kept = new(); kept", "first")
    run("pass", "first")
    run("assert moves(kept)")
    run("kept", "second")
    run("kept", "third")
    run("del kept", "second")
    run("assert moves(made[0]())")


@pytest.mark.slow
def test_without_cell_ids_all_that_were_shown_stay_live(run):
    for _ in range(2):
        run("display(new())")
    run("assert all(moves(one()) for one in made)")


@browser.needs_chromium
def test_in_jupyterlab_a_second_run_frees_the_first_and_leaves_both_on_the_page_live(tmp_path):
    sources = [SET_UP, "new()  # upper", "new()  # lower", "print('alive:', alive())"]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [*map(nbformat.v4.new_code_cell, sources)]
    (course := tmp_path / "course").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), course / "twice.ipynb")
    with (
        browser.running_lab(course, tmp_path / "state") as lab,
        browser.browser_page(height=2000) as page,
    ):
        browser.open_notebook(page, lab, "twice.ipynb")
        browser.run_all(page)
        for text in "# lower", "# lower", "'alive:'":
            browser.go_to_cell(page, text)
            browser.command(page, "notebook:run-cell")
        browser.expect(page.locator(".jp-OutputArea").last).to_have_text("alive: [0, 3]")
        for place in 0, 1:
            browser.nudge(page.locator(".explorer").nth(place), 0)
